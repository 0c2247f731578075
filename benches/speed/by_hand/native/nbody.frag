// reads: bodies RGBA32F 64
// writes: acceleration RGBA32F 64
uniform sampler2D bodies_texture;
out vec4 acceleration;

void main() {
    vec3 here = texture(bodies_texture, uv).xyz, sum = vec3(0.0);
    for (int j = 0; j < 4096; j++) {
        vec4 body = texelFetch(bodies_texture, ivec2(j & 63, j >> 6), 0);
        vec3 d = body.xyz - here;
        float r = inversesqrt(dot(d, d) + 0.01);
        sum += d * (body.w * r * r * r);
    }
    acceleration = vec4(sum, 0.0);
}
