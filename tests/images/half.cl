// Colours as halves.
#pragma OPENCL EXTENSION cl_khr_fp16 : enable

// case:
// image: CL_R CL_HALF_FLOAT in[3, 1] = 1.5, -2, 65504
// image: CL_RG CL_HALF_FLOAT out[3, 1]
// run: halves[3, 1](in, out)
// expect: out = 3, 2, -4, 2, inf, 2
kernel void halves(read_only image2d_t in, write_only image2d_t out) {
    const sampler_t edge = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
    int2 at = (int2)(get_global_id(0), get_global_id(1));
    write_imageh(out, at, (read_imageh(in, at) + read_imageh(in, edge, convert_float2(at) + 0.5f)).xwyz);
}
