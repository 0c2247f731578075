// CRC-32 of each record, four bits at a time from a constant table.

constant uint NIBBLE[16] = {
    0x00000000, 0x1db71064, 0x3b6e20c8, 0x26d930ac, 0x76dc4190, 0x6b6b51f4, 0x4db26158, 0x5005713c,
    0xedb88320, 0xf00f9344, 0xd6d6a3e8, 0xcb61b38c, 0x9b64c2b0, 0x86d3d2d4, 0xa00ae278, 0xbdbdf21c,
};

kernel void crc32(global const uchar *bytes, uint length, global uint *sums) {
    global const uchar *p = bytes + get_global_id(0) * length, *end = p + length;
    uint crc = ~0u;
    while (p != end) {
        crc ^= *p++;
        crc = NIBBLE[crc & 15] ^ crc >> 4;
        crc = NIBBLE[crc & 15] ^ crc >> 4;
    }
    sums[get_global_id(0)] = ~crc;
}

// The standard check value, for the text "123456789".
// case:
// buffer: uchar bytes[] = 49, 50, 51, 52, 53, 54, 55, 56, 57
// buffer: uint sums[1]
// run: crc32[1](bytes, 9, sums)
// expect: sums = 0xcbf43926

// case: n=199
// bench: n=32768
// buffer: uchar bytes[n * 21] = random
// buffer: uint sums[n]
// run: crc32[n](bytes, 21, sums)
