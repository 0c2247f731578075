// 4,096 items, n 4096. Position in xyz and mass in w, uniform in [0, 1).
kernel void nbody(int n, global const float4 *bodies, global float4 *acceleration) {
    int i = get_global_id(0);
    float3 here = bodies[i].xyz, sum = 0.0f;
    for (int j = 0; j < n; j++) {
        float3 d = bodies[j].xyz - here;
        float inverse = rsqrt(dot(d, d) + 0.01f);
        sum += d * (bodies[j].w * inverse * inverse * inverse);
    }
    acceleration[i] = (float4)(sum, 0.0f);
}
