// source: kernels/mandelbrot.cl

// case: w=1 h=1 | w=97 h=97 | w=128 h=40
// bench: w=1024 h=1024
// buffer: int out[w * h]
// run: mandelbrot[w, h](-2.0, -1.5, 3.0 / w, 256, out)
