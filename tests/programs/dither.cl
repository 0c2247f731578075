// Ordered dithering of a window of a picture, in place, placed by the global offset.

__constant uchar BAYER[4][4] = {{0, 8, 2, 10}, {12, 4, 14, 6}, {3, 11, 1, 9}, {15, 7, 13, 5}};

__kernel void dither(__global uchar *picture, int pitch) {
    int x = get_global_id(0), y = get_global_id(1);
    __global uchar *pixel = picture + y * pitch + x;
    *pixel = *pixel > BAYER[(y - get_global_offset(1)) % 4][x & 3] * 16 + 8 ? UCHAR_MAX : 0;
}

// case: x=0 y=0 w=67 h=41 | x=5 y=9 w=50 h=13 | x=66 y=40 w=1 h=1
// buffer: uchar picture[67 * 41] = random
// run: dither[w, h](picture, 67) offset[x, y]
