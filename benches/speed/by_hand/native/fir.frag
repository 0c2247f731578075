// uniform: taps
// reads: signal RGBA32F 512
// writes: out RGBA32F 512
uniform vec4 taps[16];
uniform sampler2D signal_texture;
out vec4 filtered;
invariant filtered;

vec4 signal(int ahead) {
    float x = uv.x + float(ahead) / 512.0, y = uv.y * (512.0 / 513.0);
    return texture(signal_texture, x < 1.0 ? vec2(x, y) : vec2(x - 1.0, y + 1.0 / 513.0));
}

void main() {
    vec4 sum = vec4(0.0), a = signal(0);
    for (int t = 0; t < 16; t++) {
        vec4 b = signal(t + 1), w = taps[t];
        sum = sum + w.x * a + w.y * vec4(a.yzw, b.x) + w.z * vec4(a.zw, b.xy) + w.w * vec4(a.w, b.xyz);
        a = b;
    }
    filtered = sum;
}

// Fragments: 262144
// Iterations: 16
