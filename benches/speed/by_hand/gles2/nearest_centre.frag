// reads: points RGBA8 2048
// reads: centres RGBA8 16
// writes: nearest RGBA8 128
uniform sampler2D points_texture, centres_texture;

void main() {
    float point[16], least = 1e30, best = 0.0;
    for (int d = 0; d < 16; d++)
        point[d] = float_at(points_texture, uv + vec2((float(d) - 7.5) / 2048.0, 0.0));
    for (float c = 0.0; c < 32.0; c++) {
        float sum = 0.0;
        for (int d = 0; d < 16; d++) {
            float delta = point[d] - float_at(centres_texture, vec2((float(d) + 0.5) / 16.0, (c + 0.5) / 32.0));
            sum += delta * delta;
        }
        best = sum < least ? c : best;
        least = min(least, sum);
    }
    gl_FragColor = vec4(best / 255.0, 0.0, 0.0, 0.0);
}

// Fragments: 262144
// Iterations: 32 16
