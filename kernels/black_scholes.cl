float normal_cdf(float d) {
    float k = 1.0f / (1.0f + 0.2316419f * fabs(d));
    float series =
        k * (0.31938153f + k * (-0.356563782f + k * (1.781477937f + k * (-1.821255978f + k * 1.330274429f))));
    float tail = 0.39894228f * exp(-0.5f * d * d) * series;
    return d > 0.0f ? 1.0f - tail : tail;
}

// 4,194,304 items. spot in [5, 30), strike in [1, 100), years in [0.25, 10), rate 0.02, volatility 0.3.
kernel void black_scholes(global const float *spot, global const float *strike, global const float *years,
                          float rate, float volatility, global float *call, global float *put) {
    int i = get_global_id(0);
    float spread = volatility * sqrt(years[i]);
    float d1 = (log(spot[i] / strike[i]) + (rate + 0.5f * volatility * volatility) * years[i]) / spread;
    float n1 = normal_cdf(d1), n2 = normal_cdf(d1 - spread);
    float discounted = strike[i] * exp(-rate * years[i]);
    call[i] = spot[i] * n1 - discounted * n2;
    put[i] = discounted * (1.0f - n2) - spot[i] * (1.0f - n1);
}
