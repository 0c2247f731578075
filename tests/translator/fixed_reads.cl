// Reads at fixed places come from the host while it has the buffer, and from a texture once a kernel has written it.

kernel void weigh(constant int *weights, global const int *in, global int *out) {
    int i = get_global_id(0);
    out[i] += weights[0] * in[i] + weights[1] * in[i + 1] + weights[2];
}

kernel void twice(global int *numbers) { numbers[get_global_id(0)] *= 2; }

// case:
// buffer: int weights[] = 3, -70000, 0x1234567
// buffer: int in[10] = uniform(-1000, 1000)
// buffer: int out[9] = 0
// run: 2 times weigh[9](weights, in, out); twice[3](weights)

// The shape of the launch comes from memory too.
kernel void sized_by_data(global const int *size, global int *out) {
    int x = get_global_id(0), y = get_global_id(1);
    if (x < size[0] && y < size[1])
        out[y * size[0] + x] = 100 * y + x;
}

// case:
// buffer: int size[] = 3, 2
// buffer: int out[24] = 0
// run: sized_by_data[8, 8](size, out); twice[2](size); sized_by_data[8, 8](size, out)
