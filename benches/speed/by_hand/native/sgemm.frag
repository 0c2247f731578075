// Four columns of eight rows to a fragment.
// reads: a RGBA32F 128
// reads: b RGBA32F 128
// writes: c RGBA32F 128 8
uniform sampler2D a_texture, b_texture;
out vec4 c[8];
invariant c;

void main() {
    vec4 sum[8], b[4];
    for (int row = 0; row < 8; row++)
        sum[row] = vec4(0.0);
    for (float k = 0.5 / 128.0; k < 1.0; k += 1.0 / 128.0) {
        for (int lane = 0; lane < 4; lane++)
            b[lane] = texture(b_texture, vec2(uv.x, k + (float(lane) - 1.5) / 512.0));
        for (int row = 0; row < 8; row++) {
            vec4 a = texture(a_texture, vec2(k, (uv.y + float(row)) / 8.0));
            sum[row] = sum[row] + a.x * b[0] + a.y * b[1] + a.z * b[2] + a.w * b[3];
        }
    }
#define STORE(row) c[row] = sum[row];
    STORE(0) STORE(1) STORE(2) STORE(3) STORE(4) STORE(5) STORE(6) STORE(7)
}

// Fragments: 8192
// Iterations: 128
