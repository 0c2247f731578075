// A list of the pixels at which a picture changes steeply: about one in 16.
// level: extended

kernel void clear(global int *length) {
    *length = 0;
}

kernel void edge_points(global const uchar *in, global ushort2 *points, global int *length, int w) {
    int x = get_global_id(0), y = get_global_id(1);
    if (x > 0 && abs_diff(in[y * w + x], in[y * w + x - 1]) > 192)
        points[atomic_inc(length)] = (ushort2)(x, y);
}

// The list's order is free, so the picture that it makes is compared.
kernel void plot(global const ushort2 *points, global const int *length, global uchar *picture, int w) {
    int i = get_global_id(0);
    if (i < *length)
        picture[points[i].y * w + points[i].x] = 1;
}

// case: w=64 h=37
// bench: w=1280 h=720 | w=3200 h=2880
// buffer: uchar in[w * h]
// buffer: ushort2 points[w * h / 8]
// buffer: int length[1] = 0
// buffer: uchar picture[w * h]
// write: in = random
// run: clear[1](length)
// run: edge_points[w, h](in, points, length, w)
// write: picture = 0
// run: plot[w * h / 8](points, length, picture, w)
// write: points = 0
