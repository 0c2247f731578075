// 4,194,304 items, seed 12345.
kernel void noise(uint seed, global uint *out) {
    uint h = get_global_id(0) ^ seed;
    for (int round = 0; round < 4; round++) {
        h = (h ^ (h >> 15)) * 0x9e3779b1u;
        h += round;
    }
    out[get_global_id(0)] = h;
}
