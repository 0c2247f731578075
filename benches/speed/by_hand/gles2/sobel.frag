// Four pixels to a texel.
// reads: in RGBA8 512
// writes: out RGBA8 512
uniform sampler2D in_texture;

const vec2 TEXEL = vec2(1.0 / 512.0, 1.0 / 2048.0);

void column(float x, out vec4 smoothed, out vec4 slope) {
    vec4 up = texture2D(in_texture, uv + vec2(x, -1.0) * TEXEL), down = texture2D(in_texture, uv + vec2(x, 1.0) * TEXEL);
    smoothed = up + 2.0 * texture2D(in_texture, uv + vec2(x, 0.0) * TEXEL) + down;
    slope = down - up;
}

void main() {
    vec4 s0, s1, s2, d0, d1, d2;
    column(-1.0, s0, d0);
    column(0.0, s1, d1);
    column(1.0, s2, d2);
    vec4 gx = vec4(s1.yzw, s2.x) - vec4(s0.w, s1.xyz), gy = vec4(d0.w, d1.xyz) + 2.0 * d1 + vec4(d1.yzw, d2.x);
    vec2 after = step(TEXEL, uv), before = step(uv, 1.0 - TEXEL);
    gl_FragColor = (abs(gx) + abs(gy)) * vec4(after.x, 1.0, 1.0, before.x) * (after.y * before.y);
}

// Fragments: 1048576
