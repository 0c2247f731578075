// Video frames to RGBA, in fixed point. Each kernel runs over (width, height), and a frame has no padding.
// The frame is limited-range BT.601. Build with -D BT709 for high-definition video.

uchar4 to_rgba(int y, int u, int v) {
#ifdef BT709
    int3 from_u = (int3)(0, -55, 541), from_v = (int3)(459, -136, 0);
#else
    int3 from_u = (int3)(0, -100, 516), from_v = (int3)(409, -208, 0);
#endif
    int3 colour = 298 * (y - 16) + from_u * (u - 128) + from_v * (v - 128);
    return (uchar4)(convert_uchar3_sat((colour + 128) >> 8), 255);
}

// A plane of Y, then one of U and V in pairs, at half the width and height.
kernel void nv12_to_rgba(global const uchar *frame, global uchar4 *out) {
    int x = get_global_id(0), y = get_global_id(1), width = get_global_size(0), height = get_global_size(1);
    int pair = width * height + 2 * (y / 2 * ((width + 1) / 2) + x / 2);
    out[y * width + x] = to_rgba(frame[y * width + x], frame[pair], frame[pair + 1]);
}

// A plane of Y, then one of U and one of V, at half the width and height: ffmpeg's yuv420p.
kernel void i420_to_rgba(global const uchar *frame, global uchar4 *out) {
    int x = get_global_id(0), y = get_global_id(1), width = get_global_size(0), height = get_global_size(1);
    int columns = (width + 1) / 2, u = width * height + y / 2 * columns + x / 2;
    out[y * width + x] = to_rgba(frame[y * width + x], frame[u], frame[u + columns * ((height + 1) / 2)]);
}

// Y, U, Y, V for each two pixels of a row, as most USB cameras give.
kernel void yuyv_to_rgba(global const uchar4 *frame, global uchar4 *out) {
    int x = get_global_id(0), y = get_global_id(1), width = get_global_size(0);
    uchar4 pair = frame[y * ((width + 1) / 2) + x / 2];
    out[y * width + x] = to_rgba(x % 2 ? pair.z : pair.x, pair.y, pair.w);
}
