// A CSR matrix times a vector: the loop's bounds and the gather's index both come from data.

kernel void offsets(global int *starts) {
    int row = get_global_id(0);
    starts[row] = 3 * row + (row * row) % 4;
}

kernel void multiply(int rows, global const int *starts, global const int *columns, global const float *values,
                     global const float *x, global float *y) {
    int row = get_global_id(0);
    if (row < rows) {
        float dot = 0;
        for (int k = starts[row]; k < starts[row + 1]; k++)
            dot += values[k] * x[columns[k]];
        y[row] = dot;
    }
}

// case: rows=1 | rows=997
// buffer: int starts[rows + 1]
// buffer: int columns[3 * rows + 4] = uniform(0, 5003)
// buffer: float values[3 * rows + 4] = uniform(0, 1)
// buffer: float x[5003] = uniform(0, 1)
// buffer: float y[rows]
// run: offsets[rows + 1](starts); multiply[1024](rows, starts, columns, values, x, y)
// tolerance: y 2 ulp: each of up to four positive products may be fused with its add
