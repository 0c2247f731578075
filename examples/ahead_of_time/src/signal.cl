float mean(float a, float b) {
    return 0.5f * (a + b);
}

kernel void ramp(float step, global float *out) {
    size_t i = get_global_id(0);
    out[i] = step * i;
}

kernel void halve_rate(global const float *in, global float *out) {
    size_t i = get_global_id(0);
    out[i] = mean(in[2 * i], in[2 * i + 1]);
}
