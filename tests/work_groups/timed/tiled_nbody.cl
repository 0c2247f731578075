// The pull of `count` bodies at each probe. A body has its position in xyz and its mass in w.
// level: extended

float3 pull(float4 body, float3 here) {
    float3 d = body.xyz - here;
    float inverse = rsqrt(dot(d, d) + 0.01f);
    return d * (body.w * inverse * inverse * inverse);
}

kernel void tiled(global const float4 *bodies, global const float4 *probes, global float4 *out, int count) {
    local float4 tile[128];
    float3 here = probes[get_global_id(0)].xyz, sum = 0;
    for (int first = 0; first < count; first += 128) {
        tile[get_local_id(0)] = bodies[first + get_local_id(0)];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int k = 0; k < 128; k++)
            sum += pull(tile[k], here);
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    out[get_global_id(0)] = (float4)(sum, 0);
}

kernel void untiled(global const float4 *bodies, global const float4 *probes, global float4 *out, int count) {
    float3 here = probes[get_global_id(0)].xyz, sum = 0;
    for (int k = 0; k < count; k++)
        sum += pull(bodies[k], here);
    out[get_global_id(0)] = (float4)(sum, 0);
}

// case: n=384 count=256
// bench: n=2048 count=2048 | n=20480 count=2048
// buffer: float4 bodies[count] = uniform(0, 1)
// buffer: float4 probes[n] = uniform(0, 1)
// buffer: float4 out[n]
// run: tiled[n](bodies, probes, out, count) local[128]
// tolerance: out (count * 2e-6): terms of about 1 and of both signs, each with three factors of a 4 ulp rsqrt
