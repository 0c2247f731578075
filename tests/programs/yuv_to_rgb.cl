// NV12 video to uchar3 pixels, in fixed point.

kernel void nv12_to_rgb(global const uchar *frame, int stride, int cols, int rows, global uchar3 *rgb) {
    int x = get_global_id(0), y = get_global_id(1);
    if (x < cols && y < rows) {
        int luma = 298 * (frame[mad24(y, stride, x)] - 16) + 128;
        int2 chroma = convert_int2(vload2(x >> 1, frame + (rows + (y >> 1)) * stride)) - 128;
        int3 colour = (int3)(409 * chroma.y, -100 * chroma.x - 208 * chroma.y, 516 * chroma.x) + luma;
        rgb[mad24(y, cols, x)] = convert_uchar3_sat(colour >> 8);
    }
}

// case: cols=2 rows=2 stride=2 | cols=46 rows=22 stride=50
// bench: cols=1280 rows=720 stride=1280
// buffer: uchar frame[stride * rows * 3 / 2] = random
// buffer: uchar3 rgb[cols * rows]
// run: nv12_to_rgb[(cols + 15) / 16 * 16, (rows + 15) / 16 * 16](frame, stride, cols, rows, rgb)
