// A word is four bytes, lowest first.
// writes: out RGBA8 2048

// Bit k of a sum of the shifted operands is the parity of their bits k.
vec2 xor_bytes(vec2 a, vec2 b) {
    vec2 result = vec2(0.0);
    for (int k = 0; k < 8; k++) {
        float weight = exp2(float(k));
        result += 2.0 * weight * fract(0.5 * (floor(a / weight) + floor(b / weight)));
    }
    return result;
}

vec4 carried(vec4 h) {
    h.y += floor(h.x / 256.0);
    h.z += floor(h.y / 256.0);
    h.w += floor(h.z / 256.0);
    return 256.0 * fract(h / 256.0);
}

void main() {
    vec2 p = floor(uv * 2048.0);
    vec4 h = carried(vec4(p.x, p.y * 8.0, 0.0, 0.0));
    h.xy = xor_bytes(h.xy, vec2(57.0, 48.0));
    for (float turn = 0.0; turn < 4.0; turn++) {
        vec3 top = step(128.0, h.yzw);
        h.xy = xor_bytes(h.xy, top.xy + 2.0 * h.zw - 256.0 * top.yz);
        h.z += top.z * (1.0 - 4.0 * fract(0.5 * h.z));
        h = carried(177.0 * h + vec4(turn, 121.0 * h.xyz) + vec4(0.0, 0.0, 55.0 * h.xy) + vec4(0.0, 0.0, 0.0, 158.0 * h.x));
    }
    gl_FragColor = h / 255.0;
}

// Fragments: 4194304
// Iterations: 4
