// Four points in the lanes of each of four targets.
// reads: points RGBA32F 4096
// uniform: centres
// writes: nearest RGBA32UI 256 4
uniform sampler2D points_texture;
uniform vec4 centres[128];
out uvec4 nearest[4];
invariant nearest;

// Each matrix has four dimensions of four points, with a dimension in each column.
struct Search { mat4 a, b, c, d; vec4 least, best; };

mat4 part(float band, float part) {
    vec2 first = vec2(uv.x + (part - 7.5) / 4096.0, (uv.y + band) / 4.0), next = vec2(4.0 / 4096.0, 0.0);
    return transpose(mat4(texture(points_texture, first), texture(points_texture, first + next),
                          texture(points_texture, first + 2.0 * next), texture(points_texture, first + 3.0 * next)));
}

Search start(float band) {
    return Search(part(band, 0.0), part(band, 1.0), part(band, 2.0), part(band, 3.0), vec4(1e30), vec4(0.0));
}

vec4 added(vec4 sum, mat4 points, vec4 centre) {
    vec4 x = points[0] - centre.x, y = points[1] - centre.y, z = points[2] - centre.z, w = points[3] - centre.w;
    return sum + x * x + y * y + z * z + w * w;
}

void visit(inout Search s, int index) {
    vec4 sum = added(added(vec4(0.0), s.a, centres[4 * index]), s.b, centres[4 * index + 1]);
    sum = added(added(sum, s.c, centres[4 * index + 2]), s.d, centres[4 * index + 3]);
    s.best = mix(s.best, vec4(index), lessThan(sum, s.least));
    s.least = min(s.least, sum);
}

#define EACH(step) step(0) step(1) step(2) step(3)
#define START(band) searches[band] = start(float(band));
#define VISIT(band) visit(searches[band], index);
#define STORE(band) nearest[band] = uvec4(ivec4(searches[band].best));

void main() {
    Search searches[4];
    EACH(START)
    for (int index = 0; index < 32; index++) {
        EACH(VISIT)
    }
    EACH(STORE)
}

// Fragments: 16384
// Iterations: 32
