// writes: out RGBA32UI 1024
out uvec4 h;

void main() {
    uvec2 p = uvec2(ivec2(uv * 1024.0));
    h = (p.y << 12 | p.x << 2 | uvec4(0, 1, 2, 3)) ^ 12345u;
    for (uint turn = 0u; turn < 4u; turn++)
        h = (h ^ (h >> 15)) * 0x9e3779b1u + turn;
}

// Fragments: 1048576
