// One run reports each statement that is wrong, and nothing that only follows from an earlier error.

#define HALVE(x) ((x) % 2.0f)

int counter; // error: must be `constant`

struct Flags {
    int on : 1; // error: bit-fields
};

int never_called(float4 v) {
    return v; // error: expected `int`, found `float4`
}

kernel void mistakes(global const float *in, global float *out, float *own) { // error: must point to `global`
    int i = get_global_id(0);
    flaot x = in[i]; // error: unknown type `flaot`
    out[i] = x;
    in[i] = 1; // error: `const`
    out[i] = HALVE(i); // error: expected an integer
    out[i] = missing(i); // error: unknown function `missing`
    out[i] = abs(in[i]); // error: `abs` cannot take (float)
    float4 v = (float4)(1, 2, 3); // error: has 4 components, not 3
    int4 w = v; // error: expected `int4`
    v.xx = 1; // error: assigned twice
    out[i] = v.s4; // error: no member `s4`
    own = out; // error: expected `float *`
    float values[i]; // error: positive constant
    if (v) // error: expected a scalar
        break;
    else
        continue;
    break; // error: not inside a loop
    int i = 08; // error: already declared
    out[i] = 1 // error: expected `;`
}
