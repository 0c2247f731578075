// For FFmpeg's `openclsrc` and `program_opencl`.

kernel void rings(write_only image2d_t out, uint frame) {
    int2 at = (int2)(get_global_id(0), get_global_id(1));
    float radius = distance(convert_float2(at), convert_float2(get_image_dim(out)) / 2);
    write_imagef(out, at, 0.5f + 0.5f * sin(radius / (float4)(3, 4, 5, 6) + frame));
}

kernel void zoom(write_only image2d_t out, uint frame, read_only image2d_t in) {
    const sampler_t smooth = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;
    int2 at = (int2)(get_global_id(0), get_global_id(1));
    write_imagef(out, at, read_imagef(in, smooth, convert_float2(at) / (1.5f + frame) + 4));
}
