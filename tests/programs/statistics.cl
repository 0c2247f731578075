// Eight outputs, each of another type, from a window of samples.

kernel void summarise(int window, global const short *samples, global uchar *crossings, global char *trend,
                      global short *least, global ushort2 *where, global int *sum, global ulong *energy,
                      global float *mean, global float4 *ends) {
    size_t i = get_global_id(0);
    global const short *s = &samples[i * window];
    int total = 0, count = 0;
    ulong squares = 0;
    ushort2 at = 0;
    for (int k = 0; k < window; k++) {
        total += s[k];
        squares += s[k] * s[k];
        count += k > 0 && (s[k] ^ s[k - 1]) < 0;
        if (s[k] < s[at.x]) at.x = k;
        if (s[k] > s[at.y]) at.y = k;
    }
    crossings[i] = count;
    trend[i] = (s[window - 1] > s[0]) - (s[window - 1] < s[0]);
    least[i] = s[at.x];
    where[i] = at;
    sum[i] = total;
    energy[i] = squares;
    mean[i] = (float)total / window;
    ends[i] = (float4)(s[0], s[1], s[window - 2], s[window - 1]);
}

// case: n=1 | n=211
// buffer: short samples[n * 23] = random
// buffer: uchar crossings[n]
// buffer: char trend[n]
// buffer: short least[n]
// buffer: ushort2 where[n]
// buffer: int sum[n]
// buffer: ulong energy[n]
// buffer: float mean[n]
// buffer: float4 ends[n]
// run: summarise[n](23, samples, crossings, trend, least, where, sum, energy, mean, ends)
// tolerance: mean 3 ulp: the bound for division
