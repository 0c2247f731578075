// Four pixels to a texel.
// reads: in RGBA32UI 1024
// writes: out RGBA32UI 1024
uniform usampler2D in_texture;
out uvec4 mapped;

uvec4 channel(uvec4 pixels, int shift) {
    vec4 level = vec4(ivec4(pixels >> shift & 255u));
    return uvec4(ivec4(exp2(log2(level) * (1.0 / 2.2) + log2(255.0) * (1.0 - 1.0 / 2.2)) + 0.5)) << shift;
}

void main() {
    uvec4 pixels = texture(in_texture, uv);
    mapped = channel(pixels, 0) | channel(pixels, 8) | channel(pixels, 16) | pixels & 0xff000000u;
}

// Fragments: 1048576
