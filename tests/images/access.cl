// The queries, samplers that are constants, and reads without a sampler.

// case:
// image: CL_RG CL_UNORM_INT16 in[5, 3] = index
// buffer: int4 out[1]
// run: describe[1](in, out)
// expect: out = 5, 3, 53, 1
kernel void describe(read_only image2d_t in, global int4 *out) {
    bool format = get_image_channel_order(in) == CLK_RG && get_image_channel_data_type(in) == CLK_UNORM_INT16;
    out[get_global_id(0)] = (int4)(get_image_dim(in), 10 * get_image_width(in) + get_image_height(in), format);
}

constant sampler_t edge = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

// case: w=1 h=1 | w=61 h=37
// image: CL_RGBA CL_UNSIGNED_INT8 in[w, h] = random
// image: CL_RGBA CL_UNSIGNED_INT8 out[w, h]
// run: gradient[w, h](in, out)
kernel void gradient(read_only image2d_t in, write_only image2d_t out) {
    int2 at = (int2)(get_global_id(0), get_global_id(1));
    write_imageui(out, at, abs_diff(read_imageui(in, edge, at + (int2)(1, -1)), read_imageui(in, at)));
}
