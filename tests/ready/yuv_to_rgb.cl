// source: kernels/yuv_to_rgb.cl

// Black and white, then BT.601's red twice.
// case:
// buffer: uchar4 frame[2] = 16, 128, 235, 128, 81, 90, 81, 240
// buffer: uchar4 out[4]
// run: yuyv_to_rgba[4, 1](frame, out)
// expect: out = 0, 0, 0, 255, 255, 255, 255, 255, 255, 0, 0, 255, 255, 0, 0, 255

// case: w=1 h=1 | w=48 h=20 | w=13 h=7
// buffer: uchar planar[w * h + 2 * ((w + 1) / 2) * ((h + 1) / 2)] = random
// buffer: uchar4 packed[(w + 1) / 2 * h] = random
// buffer: uchar4 nv12[w, h]
// buffer: uchar4 i420[w, h]
// buffer: uchar4 yuyv[w, h]
// run: nv12_to_rgba[w, h](planar, nv12); i420_to_rgba[w, h](planar, i420); yuyv_to_rgba[w, h](packed, yuyv)
