// writes: out RGBA32UI 256
out uvec4 counts;
invariant counts;

// A point that has left never comes back, so the exit is tested only after eight steps.
void main() {
    vec2 p = floor(uv * vec2(256.0, 1024.0));
    vec4 cr = -2.0 + (4.0 * p.x + vec4(0.0, 1.0, 2.0, 3.0)) * (3.0 / 1024.0), zr = vec4(0.0), zi = zr, n = zr;
    float ci = -1.5 + p.y * (3.0 / 1024.0);
    for (int turn = 0; turn < 32; turn++) {
        bvec4 inside;
        for (int k = 0; k < 8; k++) {
            vec4 rr = zr * zr, ii = zi * zi;
            inside = lessThanEqual(rr + ii, vec4(4.0));
            n += vec4(inside);
            zi = 2.0 * zr * zi + ci;
            zr = rr - ii + cr;
        }
        if (!any(inside))
            break;
    }
    counts = uvec4(ivec4(n));
}

// Fragments: 262144
// Iterations: 32
