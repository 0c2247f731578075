// Eight bodies to a fragment. The targets are two of llvmpipe's tiles wide, so that two cores draw.
// reads: bodies RGBA32F 128
// writes: acceleration RGBA32F 128 8
uniform sampler2D bodies_texture;
out vec4 acceleration[8];

void main() {
    vec3 here[8], sum[8];
    for (int k = 0; k < 8; k++) {
        here[k] = texture(bodies_texture, vec2(uv.x, (uv.y + float(k)) / 8.0)).xyz;
        sum[k] = vec3(0.0);
    }
    for (float j = 0.5 / 128.0; j < 32.0; j += 1.0 / 128.0) {
        vec4 body = texture(bodies_texture, vec2(fract(j), j / 32.0));
        for (int k = 0; k < 8; k++) {
            vec3 d = body.xyz - here[k];
            float r = inversesqrt(dot(d, d) + 0.01);
            sum[k] += d * (body.w * r * r * r);
        }
    }
#define STORE(k) acceleration[k] = vec4(sum[k], 0.0);
    STORE(0) STORE(1) STORE(2) STORE(3) STORE(4) STORE(5) STORE(6) STORE(7)
}

// Fragments: 512
// Iterations: 4096
