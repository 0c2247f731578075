kernel void exchange(uint block, uint distance, global const float *keys, global float *next) {
    uint i = get_global_id(0), partner = i ^ distance;
    bool keep_smaller = ((i & block) == 0) == (i < partner);
    next[i] = keep_smaller ? fmin(keys[i], keys[partner]) : fmax(keys[i], keys[partner]);
}

// case:
// buffer: float a[] = 9, 3, 14, 0, 7, 12, 5, 1, 15, 10, 2, 8, 13, 6, 11, 4
// buffer: float b[16]
// run: exchange[16](2, 1, a, b); exchange[16](4, 2, b, a); exchange[16](4, 1, a, b)
// run: exchange[16](8, 4, b, a); exchange[16](8, 2, a, b); exchange[16](8, 1, b, a)
// run: exchange[16](16, 8, a, b); exchange[16](16, 4, b, a); exchange[16](16, 2, a, b); exchange[16](16, 1, b, a)
// expect: a = index
