// A row holds 32 bodies of four texels each, and a fragment keeps one component of its body's sum.
// reads: bodies RGBA8 128
// writes: acceleration RGBA8 128
uniform sampler2D bodies_texture;

const vec2 TEXEL = vec2(1.0 / 128.0, 0.0);

vec3 position(vec2 first) {
    return vec3(float_at(bodies_texture, first), float_at(bodies_texture, first + TEXEL),
                float_at(bodies_texture, first + 2.0 * TEXEL));
}

void main() {
    float body = floor(uv.x * 32.0), component = floor(uv.x * 128.0) - 4.0 * body;
    vec3 here = position(vec2((body + 0.125) / 32.0, uv.y)), sum = vec3(0.0);
    for (float y = 0.5 / 128.0; y < 1.0; y += 1.0 / 128.0) {
        for (float j = 0.0; j < 64.0; j += 2.0) {
            vec2 first = vec2((j + 0.25) / 64.0, y);
            vec3 d = position(first) - here;
            float r = inversesqrt(dot(d, d) + 0.01);
            sum += d * (float_at(bodies_texture, first + 3.0 * TEXEL) * r * r * r);
        }
    }
    gl_FragColor = encoded(dot(sum, vec3(equal(vec3(component), vec3(0.0, 1.0, 2.0)))));
}

// Fragments: 16384
// Iterations: 128 32
