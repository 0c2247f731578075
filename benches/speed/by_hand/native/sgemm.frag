// reads: a RGBA32F 128
// reads: b RGBA32F 128
// writes: c RGBA32F 128
uniform sampler2D a_texture, b_texture;
out vec4 c;
invariant c;

void main() {
    ivec2 p = ivec2(uv * vec2(128.0, 512.0));
    vec4 sum = vec4(0.0);
    for (int k = 0; k < 128; k++) {
        vec4 a = texelFetch(a_texture, ivec2(k, p.y), 0);
        for (int lane = 0; lane < 4; lane++)
            sum += a[lane] * texelFetch(b_texture, ivec2(p.x, 4 * k + lane), 0);
    }
    c = sum;
}
