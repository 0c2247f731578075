// The bits of floats as sort keys, and the bits of coordinates interleaved.

uint spread(uint v) {
    v = (v | v << 16) & 0x030000ff;
    v = (v | v << 8) & 0x0300f00f;
    v = (v | v << 4) & 0x030c30c3;
    return (v | v << 2) & 0x09249249;
}

kernel void keys(global const float3 *points, global uint *morton, global uint *depth, global uchar *level) {
    int i = get_global_id(0);
    uint3 cell = min(convert_uint3_sat_rtn(points[i] * 512.0f), 1023u);
    morton[i] = spread(cell.x) | spread(cell.y) << 1 | spread(cell.z) << 2;
    int bits = as_int(points[i].z);
    depth[i] = bits ^ (bits >> 31 | INT_MIN);
    level[i] = (32 - clz(morton[i]) + 2) / 3;
}

// case:
// buffer: float3 points[401] = uniform(-0.5, 2.5)
// buffer: uint morton[401]
// buffer: uint depth[401]
// buffer: uchar level[401]
// run: keys[401](points, morton, depth, level)
