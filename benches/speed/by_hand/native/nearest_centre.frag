// reads: points RGBA32F 2048
// reads: centres RGBA32F 4
// writes: nearest RGBA8 512
uniform sampler2D points_texture, centres_texture;
out vec4 nearest;
invariant nearest;

void main() {
    ivec2 p = ivec2(uv * 512.0);
    vec4 point[4];
    for (int part = 0; part < 4; part++)
        point[part] = texelFetch(points_texture, ivec2(4 * p.x + part, p.y), 0);
    float least = 1e30, best = 0.0;
    for (int c = 0; c < 32; c++) {
        float sum = 0.0;
        for (int part = 0; part < 4; part++) {
            vec4 d = point[part] - texelFetch(centres_texture, ivec2(part, c), 0);
            d *= d;
            sum = sum + d.x + d.y + d.z + d.w;
        }
        best = sum < least ? float(c) : best;
        least = min(least, sum);
    }
    nearest = vec4(best / 255.0, 0.0, 0.0, 0.0);
}
