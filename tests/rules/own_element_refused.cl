// Rule 1, broken in ways that can look right.

#define X get_global_id(0)
#define Y get_global_id(1)

int next(int i) { return i + 1; }

void put(global int *p, int i) {
    p[i] = 1; // error: own element
}

kernel void shifted(global int *out) {
    out[X + 1] = 1; // error: own element
}

kernel void shifted_in_a_helper(global int *out) {
    out[next(X)] = 1; // error: own element
}

kernel void stored_in_a_helper(global int *out) {
    put(out, 2 * X);
}

kernel void moved_pointer(global int *out) {
    out++;
    out[X] = 1; // error: own element
}

kernel void changed_variable(global int *out) {
    int i = X;
    out[i] = 1;
    i++;
    out[i] = 2; // error: own element
}

kernel void changed_through_a_pointer(global int *out) {
    int i = X, *p = &i;
    *p ^= 1;
    out[i] = 1; // error: own element
}

kernel void changed_on_one_path(int n, global int *out) {
    int i = X;
    if (i > n)
        i = 0;
    out[i] = 1; // error: own element
}

kernel void shadowed(global int *out) {
    int i = X;
    {
        int i = 0;
        out[i] = X; // error: own element
    }
}

kernel void halved(global int *out) {
    out[X / 2 * 2] = 1; // error: own element
}

kernel void wrapped(int n, global int *out) {
    out[X % n] = 1; // error: own element
}

kernel void wrong_slice(int w, int h, int d, global int *out) {
    out[(X / (w * d) * h + X / w % h) * w + X % w] = 1; // error: own element
}

kernel void wrong_row(int w, int h, global int *out) {
    out[(X / (w * h) * h + X % (w * h) / h) * w + X % w] = 1; // error: own element
}

kernel void clamped(int n, global int *out) {
    out[min((int)X, n - 1)] = X; // error: own element
}

kernel void narrowed(global int *out) {
    out[(uchar)X] = X; // error: own element
}

kernel void through_a_float(global int *out) {
    out[(int)(float)X] = X; // error: own element
}

kernel void reversed(int n, global int *out) {
    out[n - 1 - X] = 1; // error: own element
}

kernel void transposed(int height, global int *out) {
    out[X * height + Y] = 1; // error: own element
}

kernel void width_varies(global int *out) {
    out[Y * Y + X] = 1; // error: own element
}

kernel void only_the_row(global int *out) {
    out[Y] = X; // error: own element
}

kernel void in_a_loop(int n, global int *out) {
    for (int i = X; i < n; i += get_global_size(0))
        out[i] = 1; // error: own element
}

kernel void after_a_loop(int n, global int *out) {
    int i = X;
    while (i < n)
        i *= 3;
    out[i] = 1; // error: own element
}

kernel void histogram(global const uchar *in, global int *bins) {
    bins[in[X]] = 1; // error: depends on data
}

kernel void offset_from_data(global const int *in, global int *out) {
    int i = X + (in[X] & 1);
    out[i] = 1; // error: depends on data
}

kernel void chosen_by_data(global const float *in, global int *out) {
    global int *p = in[X] > 0.0f ? out + X : out;
    *p = 1; // error: depends on data
}

kernel void const_cast_away(global const int *in) {
    ((global int *)in)[X + 2] = 1; // error: own element
}

kernel void vector_store(global float *out) {
    vstore4((float4)1.0f, 0, out + X); // error: own element
}

kernel void pointer_result(global const float *in, global float *whole, global float *out) {
    out[X] = fract(in[X], whole); // error: own element
}

// A refusal leaves the program's other kernels usable.
kernel void sound(global int *out) {
    out[X] = X;
}

// case:
// buffer: int out[9]
// run: sound[9](out)
// expect: out = index
