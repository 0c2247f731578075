// 1,048,576 items, count 64. signal holds 64 more values than there are items; all uniform in [0, 1).
kernel void fir(int count, constant float *taps, global const float *signal, global float *out) {
    int i = get_global_id(0);
    float sum = 0.0f;
    for (int t = 0; t < count; t++)
        sum += taps[t] * signal[i + t];
    out[i] = sum;
}
