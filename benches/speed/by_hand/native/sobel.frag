// Sixteen pixels to a texel, two at a time in the halves of a word. Sums have a bias that keeps them positive.
// reads: in RGBA32UI 128
// writes: out RGBA32UI 128
uniform usampler2D in_texture;
out uvec4 edges;

const vec2 TEXEL = vec2(1.0 / 128.0, 1.0 / 2048.0);
const uint BOTH = 0x10001u, BYTES = 255u * BOTH;

struct Pairs { uvec4 smoothed, slope; };

Pairs column(float x, int shift) {
    uvec4 up = texture(in_texture, uv + vec2(x, -1.0) * TEXEL) >> shift & BYTES;
    uvec4 own = texture(in_texture, uv + vec2(x, 0.0) * TEXEL) >> shift & BYTES;
    uvec4 down = texture(in_texture, uv + vec2(x, 1.0) * TEXEL) >> shift & BYTES;
    return Pairs(up + 2u * own + down, down + 256u * BOTH - up);
}

uvec4 joined(uvec4 first, uvec4 second) {
    return first >> 16 | second << 16;
}

// |v - 1024|
uvec4 size(uvec4 v) {
    uvec4 below = ~v >> 10 & BOTH;
    return ((v ^ (below << 10) - below) & 1023u * BOTH) + below;
}

uvec4 strength(Pairs left, Pairs own, Pairs right) {
    uvec4 sum = size(right.smoothed + 1024u * BOTH - left.smoothed) + size(left.slope + 2u * own.slope + right.slope);
    uvec4 over = sum + 0x7f00u * BOTH >> 15 & BOTH;
    return (sum | (over << 8) - over) & BYTES;
}

void main() {
    Pairs even = column(0.0, 0), odd = column(0.0, 8), last = column(-1.0, 8), next = column(1.0, 0);
    Pairs left = Pairs(joined(uvec4(last.smoothed.w, odd.smoothed.xyz), odd.smoothed),
                       joined(uvec4(last.slope.w, odd.slope.xyz), odd.slope));
    Pairs right = Pairs(joined(even.smoothed, uvec4(even.smoothed.yzw, next.smoothed.x)),
                        joined(even.slope, uvec4(even.slope.yzw, next.slope.x)));
    uvec4 kept = uvec4(uv.x < TEXEL.x ? ~0u << 8 : ~0u, ~0u, ~0u, uv.x > 1.0 - TEXEL.x ? ~0u >> 8 : ~0u);
    kept &= abs(uv.y - 0.5) > 0.5 - TEXEL.y ? 0u : ~0u;
    edges = (strength(left, even, odd) | strength(even, odd, right) << 8) & kept;
}

// Fragments: 262144
