// 4,194,304 items, gamma 2.2. Random pixels.
kernel void tone_map(float gamma, global const uchar4 *in, global uchar4 *out) {
    int i = get_global_id(0);
    float4 colour = convert_float4(in[i]) / 255.0f;
    colour.xyz = pow(colour.xyz, (float3)(1.0f / gamma));
    out[i] = convert_uchar4_sat_rte(colour * 255.0f);
}
