// reads: taps RGBA32F 16
// reads: signal RGBA32F 512
// writes: out RGBA32F 512
uniform sampler2D taps_texture, signal_texture;
out vec4 filtered;
invariant filtered;

void main() {
    ivec2 p = ivec2(uv * 512.0);
    vec4 sum = vec4(0.0), a = texelFetch(signal_texture, p, 0);
    for (int t = 0; t < 16; t++) {
        int x = p.x + t + 1;
        vec4 b = texelFetch(signal_texture, ivec2(x & 511, p.y + (x >> 9)), 0);
        vec4 taps = texelFetch(taps_texture, ivec2(t, 0), 0);
        sum = sum + taps.x * a + taps.y * vec4(a.yzw, b.x) + taps.z * vec4(a.zw, b.xy) + taps.w * vec4(a.w, b.xyz);
        a = b;
    }
    filtered = sum;
}
