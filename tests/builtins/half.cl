// Geometric and common functions of half vectors, whose squares may be past the largest half.
#pragma OPENCL EXTENSION cl_khr_fp16 : enable

// case:
// buffer: half4 in[] = 3000, 4000, 0, 0, 1, 2, 3, 4
// buffer: half16 out[1]
// run: vectors[1](in, out)
// expect: out = 5000, 30, 5, 0.6, 0.8, -2, 4, -2, 2, 2, 3, 3, 1.5, 2.5, 0, 1
kernel void vectors(global const half4 *in, global half16 *out) {
    half4 large = in[0], small = in[1];
    out[get_global_id(0)] = (half16)(length(large), dot(small, small), distance(small.xx, small.zw + 1.0h),
                                     normalize(large.xy), cross(small.xyz, small.zwx + (half3)(0.0h, 0.0h, 4.0h)),
                                     clamp(small, 2.0h, 3.0h), mix(small.xy, small.yz, 0.5h), step(2.0h, small.xy));
}
