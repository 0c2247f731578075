// More clamped taps than varyings, along a side whose texels fp16 can only just tell apart.

kernel void dilate(int width, int height, global const uchar4 *in, global uchar4 *out) {
    int x = get_global_id(0), y = get_global_id(1);
    uchar most = 0;
    for (int tap = 5; tap >= -5; tap--)
        most = max(most, in[clamp(y + tap, 0, height - 1) * width + x].x);
    out[y * width + x] = (uchar4)(most, 0, 0, 0);
}

// case: w=16 h=1024
// buffer: uchar4 in[w * h] = random
// buffer: uchar4 out[w * h]
// run: dilate[w, h](w, h, in, out)
