// reads: a RGBA8 512
// reads: b RGBA8 512
// writes: c RGBA8 512
uniform sampler2D a_texture, b_texture;

void main() {
    float sum = 0.0;
    for (float k = 0.5 / 512.0; k < 1.0; k += 1.0 / 512.0)
        sum += float_at(a_texture, vec2(k, uv.y)) * float_at(b_texture, vec2(uv.x, k));
    gl_FragColor = encoded(sum);
}

// Fragments: 262144
// Iterations: 512
