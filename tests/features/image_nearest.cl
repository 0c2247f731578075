// Five pixels through a sampler that clamps.

kernel void sharpen(read_only image2d_t in, write_only image2d_t out) {
    const sampler_t edge = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
    int2 at = (int2)(get_global_id(0), get_global_id(1)), right = (int2)(1, 0);
    float4 around = read_imagef(in, edge, at - right) + read_imagef(in, edge, at + right) +
                    read_imagef(in, edge, at - right.yx) + read_imagef(in, edge, at + right.yx);
    write_imagef(out, at, 5.0f * read_imagef(in, edge, at) - around);
}

// case: w=19 h=7
// bench: w=32 h=32 | w=1024 h=1024 | w=1023 h=1025
// image: CL_RGBA CL_UNORM_INT8 in[w, h] = random
// image: CL_RGBA CL_UNORM_INT8 out[w, h]
// run: sharpen[w, h](in, out)
