// Rule 3: an output may be read only at the work-item's own element.

#define X get_global_id(0)
#define Y get_global_id(1)

float left_of(global const float *p) {
    return p[-1]; // error: reads another work-item's element
}

kernel void neighbour(global float *y) {
    y[X] += y[X + 1]; // error: reads another work-item's element
}

kernel void in_a_helper(global float *y) {
    y[X] = left_of(y + X);
}

kernel void through_a_const_alias(global float *y) {
    global const float *old = y;
    float first = old[0]; // error: reads another work-item's element
    y[X] /= first;
}

kernel void in_a_condition(global float *y) {
    if (y[X ^ 1] > 0.0f) // error: reads another work-item's element
        y[X] = 0.0f;
}

kernel void in_a_loop(global float *y) {
    float sum = 0.0f;
    for (int k = 0; k <= X; k++)
        sum += y[k]; // error: reads another work-item's element
    y[X] = sum;
}

kernel void transposed(int n, global float *m) {
    float mirrored = m[X * n + Y]; // error: reads another work-item's element
    m[Y * n + X] = mirrored;
}

kernel void wider_load(global float *y) {
    float2 pair = vload2(0, y + X); // error: reads another work-item's element
    y[X] = pair.x + pair.y;
}

kernel void at_its_own_value(global int *next) {
    int hop = next[X];
    next[X] = next[hop]; // error: reads another work-item's element
}
