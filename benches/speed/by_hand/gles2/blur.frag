// reads: in RGBA8 2048
// writes: out RGBA8 2048
uniform sampler2D in_texture;

// The sampler clamps, and a ninth is never near a tie, so the target's own rounding is exact.
void main() {
    vec4 sum = vec4(0.0);
    for (float y = -1.0; y <= 1.0; y++)
        for (float x = -1.0; x <= 1.0; x++)
            sum += texture2D(in_texture, uv + vec2(x, y) / 2048.0);
    gl_FragColor = sum * (1.0 / 9.0);
}

// Fragments: 4194304
// Iterations: 3 3
