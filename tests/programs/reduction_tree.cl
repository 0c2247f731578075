// One buffer seen with several shapes and element types by successive kernels.

kernel void shrink(int width, global const uchar *picture, global uint *sums) {
    int x = get_global_id(0), y = get_global_id(1);
    global const uchar2 *pairs = (global const uchar2 *)(picture + 2 * y * width) + x;
    uint2 both = convert_uint2(pairs[0]) + convert_uint2(pairs[width / 2]);
    sums[y * get_global_size(0) + x] = both.x + both.y;
}

kernel void fold(int count, global const uint4 *in, global uint *out) {
    uint4 total = 0;
    for (int k = get_global_id(0); k < count; k += get_global_size(0))
        total += in[k];
    out[get_global_id(0)] = total.x + total.y + total.z + total.w;
}

// case:
// buffer: uchar picture[92 * 52] = random
// buffer: uint sums[46 * 26]
// buffer: uint partial[20]
// buffer: uint total[1]
// run: shrink[46, 26](92, picture, sums); fold[20](299, sums, partial); fold[1](5, partial, total)
// run: fold[3](299, picture, sums)
