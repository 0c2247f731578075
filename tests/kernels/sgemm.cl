// source: kernels/sgemm.cl

// case: n=1 rows=1 | n=37 rows=37 | n=64 rows=24
// bench: n=512 rows=512
// buffer: float a[rows * n] = uniform(0, 1)
// buffer: float b[n * n] = uniform(0, 1)
// buffer: float c[rows * n]
// run: sgemm[n, rows](n, a, b, c)
// tolerance: c 4 ulp: each multiply may be fused with its add; the terms are positive, so nothing cancels
