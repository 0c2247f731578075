// A seven-point Poisson step, on a range rounded up past the grid.

#define AT(i, j, k) ((i) + nx * ((j) + ny * (k)))

kernel void jacobi(global const float *restrict u, global const float *restrict f, global float *restrict v,
                   int nx, int ny, int nz) {
    int i = get_global_id(0), j = get_global_id(1), k = get_global_id(2);
    if (i < 1 || j < 1 || k < 1 || i >= nx - 1 || j >= ny - 1 || k >= nz - 1)
        return;
    v[AT(i, j, k)] = (u[AT(i - 1, j, k)] + u[AT(i + 1, j, k)] + u[AT(i, j - 1, k)] + u[AT(i, j + 1, k)] +
                      u[AT(i, j, k - 1)] + u[AT(i, j, k + 1)] + f[AT(i, j, k)]) * (1.0f / 6.0f);
}

// case: nx=3 ny=3 nz=3 side=16 | nx=13 ny=7 nz=11 side=16 | nx=16 ny=16 nz=16 side=16
// bench: nx=96 ny=96 nz=96 side=96
// buffer: float u[nx * ny * nz] = uniform(0, 1)
// buffer: float f[nx * ny * nz] = uniform(0, 1)
// buffer: float v[nx * ny * nz] = 0
// run: 2 times jacobi[side, side, side](u, f, v, nx, ny, nz); jacobi[side, side, side](v, f, u, nx, ny, nz)
