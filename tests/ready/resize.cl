// source: kernels/resize.cl

// case:
// buffer: uchar4 in[2] = 0, 0, 8, 255, 100, 200, 8, 255
// buffer: uchar4 wide[4]
// buffer: uchar4 narrow[1]
// run: resize_bilinear[4, 1](2, 1, in, wide); resize_box[1, 1](2, 1, in, narrow)
// expect: wide = 0, 0, 8, 255, 25, 50, 8, 255, 75, 150, 8, 255, 100, 200, 8, 255
// expect: narrow = 50, 100, 8, 255

// case: w=53 h=31 | w=7 h=5
// buffer: uchar4 in[23, 17] = random
// buffer: uchar4 smooth[w, h]
// buffer: uchar4 boxed[w, h]
// run: resize_bilinear[w, h](23, 17, in, smooth); resize_box[w, h](23, 17, in, boxed)
// tolerance: smooth 1: division is not exact, so a value near a half may round either way
// tolerance: boxed 1: as for smooth
