// source: tests/programs/timestamps.cl

// case: n=7
// bench: n=1024 | n=65536 | n=65535
// buffer: long nanoseconds[n] = random
// buffer: {short, uchar, uchar, int} dates[n]
// run: civil[n](nanoseconds, dates)
