// A radix-2 Stockham FFT of rows of n complex numbers, where n is a power of two. It needs no bit reversal.
//
// Run fft_twiddles once over n / 2 items. Then run fft_stage over (n, rows) for span = 1, 2, 4 ... n / 2, swapping two
// buffers. `sign` is -1 for the forward transform and 1 for the inverse, which is not divided by n.

kernel void fft_twiddles(global float2 *twiddles) {
    int k = get_global_id(0);
    float half_turns = (float)k / get_global_size(0);
    twiddles[k] = (float2)(cospi(half_turns), sinpi(half_turns));
}

// Joins transforms of `span` points into ones of twice that.
kernel void fft_stage(int span, float sign, global const float2 *twiddles, global const float2 *in,
                      global float2 *out) {
    int n = get_global_size(0), i = get_global_id(0), row = get_global_id(1) * n;
    int k = i % span, even = i / (2 * span) * span + k;
    float2 w = twiddles[k * (n / 2 / span)] * (float2)(1.0f, sign), odd = in[row + even + n / 2];
    float2 turned = (float2)(odd.x * w.x - odd.y * w.y, odd.x * w.y + odd.y * w.x);
    // Under this guard `span` is a constant of each launch, which makes the divisions cheap.
    if (span < n)
        out[row + i] = in[row + even] + (i / span % 2 ? -turned : turned);
}
