// source: tests/programs/packed_rgb.cl

// case: n=131
// bench: n=1024 | n=1048576 | n=1048575
// buffer: uchar in[3 * n] = random
// buffer: uchar out[3 * n]
// run: sepia[n](in, out)
