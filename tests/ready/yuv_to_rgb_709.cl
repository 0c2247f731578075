// source: kernels/yuv_to_rgb.cl
// options: -D BT709

// BT.709's red, green and blue.
// case:
// buffer: uchar4 frame[3] = 63, 102, 0, 240, 173, 42, 0, 26, 32, 240, 0, 118
// buffer: uchar4 out[3]
// run: yuyv_to_rgba[1, 3](frame, out)
// expect: out = 255, 0, 0, 255, 0, 255, 0, 255, 0, 0, 255, 255
// tolerance: out 1: the standard's values are themselves rounded to bytes
