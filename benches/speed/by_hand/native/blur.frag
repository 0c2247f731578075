// Four pixels to a texel, with two channels in the halves of each word.
// reads: in RGBA32UI 512
// writes: out RGBA32UI 512
uniform usampler2D in_texture;
out uvec4 blurred;

const vec2 TEXEL = vec2(1.0 / 512.0, 1.0 / 2048.0);

void column(float x, out uvec4 even, out uvec4 odd) {
    even = odd = uvec4(0);
    for (int y = -1; y <= 1; y++) {
        uvec4 pixels = texture(in_texture, uv + vec2(x, y) * TEXEL);
        even += pixels & 0xff00ffu;
        odd += pixels >> 8 & 0xff00ffu;
    }
}

uvec4 mean(uint left, uvec4 own, uint right) {
    uvec4 sum = uvec4(uv.x < TEXEL.x ? own.x : left, own.xyz) + own +
                uvec4(own.yzw, uv.x > 1.0 - TEXEL.x ? own.w : right) + 0x40004u;
    return (sum & 0xffffu) * 7282u >> 16 | (sum >> 16) * 7282u & 0xff0000u;
}

void main() {
    uvec4 e0, e1, e2, o0, o1, o2;
    column(-1.0, e0, o0);
    column(0.0, e1, o1);
    column(1.0, e2, o2);
    blurred = mean(e0.w, e1, e2.x) | mean(o0.w, o1, o2.x) << 8;
}

// Fragments: 1048576
