// 64-bit random numbers, whose state stays on the GPU between launches.

inline ulong mix64(ulong z) {
    z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9UL;
    z = (z ^ (z >> 27)) * 0x94d049bb133111ebUL;
    return z ^ (z >> 31);
}

kernel void draw(global ulong *state, ulong bound, global ulong *below, global float *unit) {
    size_t i = get_global_id(0);
    ulong bits = mix64(state[i] += 0x9e3779b97f4a7c15UL);
    below[i] = mul_hi(bits, bound);
    unit[i] = (bits >> 40) * 0x1p-24f;
}

// case:
// buffer: ulong state[307] = random
// buffer: ulong below[307]
// buffer: float unit[307]
// run: 3 times draw[307](state, ulong(1000000000000), below, unit)
