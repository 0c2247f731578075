// Weights and samples stored as half, which needs no extension, and 16-bit stereo mixed with saturation.

kernel void apply_gain(global const half *gains, global const short2 *voice, global short2 *mixed, global half *meter) {
    size_t i = get_global_id(0);
    float2 scaled = convert_float2(voice[i]) * vload_half(i / 64, gains);
    mixed[i] = add_sat(mixed[i], convert_short2_sat_rte(scaled));
    vstore_half(fabs(scaled.x) * 0x1p-15f, i, meter);
}

// case: n=1 | n=1021
// buffer: half gains[16] = uniform(0, 2)
// buffer: short2 voice[n] = random
// buffer: short2 mixed[n] = random
// buffer: half meter[n]
// run: apply_gain[n](gains, voice, mixed, meter)
