// A D2Q9 step that pulls from its neighbours, with one plane of the range for each direction.

constant int2 DIRECTION[9] = {(int2)(0, 0), (int2)(1, 0), (int2)(0, 1), (int2)(-1, 0), (int2)(0, -1),
                              (int2)(1, 1), (int2)(-1, 1), (int2)(-1, -1), (int2)(1, -1)};
constant float WEIGHT[] = {4.f / 9, 1.f / 9, 1.f / 9, 1.f / 9, 1.f / 9, 1.f / 36, 1.f / 36, 1.f / 36, 1.f / 36};

kernel void collide(global const float *f, global float *next, float omega) {
    int2 size = (int2)(get_global_size(0), get_global_size(1)), p = (int2)(get_global_id(0), get_global_id(1));
    int q = get_global_id(2), plane = size.x * size.y;
    float pulled[9], density = 0;
    float2 momentum = 0;
#pragma unroll
    for (int k = 0; k < sizeof WEIGHT / sizeof *WEIGHT; k++) {
        int2 from = (p - DIRECTION[k] + size) % size;
        density += pulled[k] = f[k * plane + from.y * size.x + from.x];
        momentum += pulled[k] * convert_float2(DIRECTION[k]);
    }
    float2 u = momentum / density;
    float along = dot(u, convert_float2(DIRECTION[q]));
    float balance = WEIGHT[q] * density * (1 + 3 * along + 4.5f * along * along - 1.5f * dot(u, u));
    next[q * plane + p.y * size.x + p.x] = pulled[q] + omega * (balance - pulled[q]);
}

// case:
// buffer: float f[17 * 11 * 9] = uniform(0.1, 0.12)
// buffer: float next[17 * 11 * 9]
// run: collide[17, 11, 9](f, next, 0.9)
// tolerance: next 1.2e-7: a few roundings of values below 0.5, and a 3 ulp division in a small term
