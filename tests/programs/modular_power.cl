// Square and multiply, with products of 64 bits.

kernel void power(global const uint *base, global const uint *exponent, uint modulus, global uint *out) {
    int i = get_global_id(0);
    ulong b = base[i] % modulus, result = 1;
    for (uint e = exponent[i]; e; e >>= 1) {
        if (e & 1)
            result = result * b % modulus;
        b = b * b % modulus;
    }
    out[i] = (uint)result;
}

// case: modulus=65521 | modulus=4294967291
// buffer: uint base[67] = random
// buffer: uint exponent[67] = uniform(0, 5000)
// buffer: uint out[67]
// run: power[67](base, exponent, modulus, out)
