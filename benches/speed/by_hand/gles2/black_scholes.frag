// reads: spot RGBA8 2048
// reads: strike RGBA8 2048
// reads: years RGBA8 2048
// writes: call RGBA8 2048
// writes: put RGBA8 2048
uniform sampler2D spot_texture, strike_texture, years_texture;

vec2 normal_cdf(vec2 d) {
    vec2 k = 1.0 / (1.0 + 0.2316419 * abs(d));
    vec2 series = k * (0.31938153 + k * (-0.356563782 + k * (1.781477937 + k * (-1.821255978 + k * 1.330274429))));
    vec2 tail = 0.39894228 * exp(-0.5 * d * d) * series;
    return abs(step(0.0, d) - tail);
}

void main() {
    float spot = float_at(spot_texture, uv), strike = float_at(strike_texture, uv), years = float_at(years_texture, uv);
    float spread = 0.3 * sqrt(years);
    float d1 = (log(spot / strike) + 0.065 * years) / spread;
    vec2 n = normal_cdf(vec2(d1, d1 - spread)) - float(OUTPUT);
    gl_FragColor = encoded(spot * n.x - strike * exp(-0.02 * years) * n.y);
}

// Fragments: 4194304
