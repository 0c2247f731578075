// The ChaCha block function, on vectors of 4 and 16.

void quarter_rounds(uint4 *a, uint4 *b, uint4 *c, uint4 *d) {
    *a += *b; *d = rotate(*d ^ *a, (uint4)16);
    *c += *d; *b = rotate(*b ^ *c, (uint4)12);
    *a += *b; *d = rotate(*d ^ *a, (uint4)8);
    *c += *d; *b = rotate(*b ^ *c, (uint4)7);
}

kernel void keystream(uint8 key, int rounds, global uint16 *blocks) {
    const uint4 sigma = (uint4)(0x61707865, 0x3320646e, 0x79622d32, 0x6b206574);
    uint16 start = (uint16)(sigma, key, (uint)get_global_id(0), (uint3)0);
    uint4 a = start.lo.lo, b = start.s4567, c = start.hi.lo, d = start.sCDEF;
    for (int r = 0; r < 2 * rounds; r += 2) {
        quarter_rounds(&a, &b, &c, &d);
        if (r & 2)
            b = b.wxyz, c = c.zwxy, d = d.yzwx;
        else
            b = b.yzwx, c = c.zwxy, d = d.wxyz;
    }
    blocks[get_global_id(0)] = start + (uint16)(a, b, c, d);
}

// case:
// buffer: uint16 blocks[5]
// run: keystream[5](uint8(1, 0xfedcba98, 3, 0x80000000, 5, 6, 0x12345678, 8), 8, blocks)
