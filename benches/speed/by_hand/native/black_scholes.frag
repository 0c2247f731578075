// reads: spot RGBA32F 1024
// reads: strike RGBA32F 1024
// reads: years RGBA32F 1024
// writes: call RGBA32F 1024
// writes: put RGBA32F 1024
uniform sampler2D spot_texture, strike_texture, years_texture;
layout(location = 0) out vec4 call;
layout(location = 1) out vec4 put;

vec4 normal_cdf(vec4 d) {
    vec4 k = 1.0 / (1.0 + 0.2316419 * abs(d));
    vec4 series = k * (0.31938153 + k * (-0.356563782 + k * (1.781477937 + k * (-1.821255978 + k * 1.330274429))));
    vec4 tail = 0.39894228 * exp(-0.5 * d * d) * series;
    return mix(tail, 1.0 - tail, greaterThan(d, vec4(0.0)));
}

void main() {
    vec4 spot = texture(spot_texture, uv), strike = texture(strike_texture, uv), years = texture(years_texture, uv);
    vec4 spread = 0.3 * sqrt(years);
    vec4 d1 = (log(spot / strike) + 0.065 * years) / spread;
    vec4 discounted = strike * exp(-0.02 * years);
    call = spot * normal_cdf(d1) - discounted * normal_cdf(d1 - spread);
    put = call + discounted - spot;
}

// Fragments: 1048576
