// A picture turned and enlarged through a sampler that interpolates.

kernel void turn(read_only image2d_t in, float2 step, write_only image2d_t out) {
    const sampler_t smooth = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;
    int2 at = (int2)(get_global_id(0), get_global_id(1));
    write_imagef(out, at, read_imagef(in, smooth, at.x * step + at.y * (float2)(-step.y, step.x)));
}

// case: w=19 h=7
// bench: w=32 h=32 | w=1024 h=1024 | w=1023 h=1025
// image: CL_RGBA CL_UNORM_INT8 in[w, h] = random
// image: CL_RGBA CL_UNORM_INT8 out[w, h]
// run: turn[w, h](in, float2(0.875, 0.125), out)
// tolerance: out 1: a value near a half may round either way
