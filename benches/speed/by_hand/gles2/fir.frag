// reads: taps RGBA8 64
// reads: signal RGBA8 1024
// writes: out RGBA8 1024
uniform sampler2D taps_texture, signal_texture;

void main() {
    float sum = 0.0, row = uv.y * 1024.0;
    for (float t = 0.0; t < 64.0; t++) {
        float x = uv.x + t / 1024.0, carry = floor(x);
        sum += float_at(taps_texture, vec2((t + 0.5) / 64.0, 0.5)) *
               float_at(signal_texture, vec2(x - carry, (row + carry) * (1.0 / 1025.0)));
    }
    gl_FragColor = encoded(sum);
}

// Fragments: 1048576
// Iterations: 64
