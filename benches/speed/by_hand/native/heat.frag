// reads: in RGBA32F 512
// reads: out RGBA32F 512
// writes: out RGBA32F 512
uniform sampler2D in_texture, out_texture;
out vec4 next;
invariant next;

void main() {
    ivec2 p = ivec2(uv * vec2(512.0, 2048.0));
    if (p.y == 0 || p.y == 2047)
        discard;
    vec4 here = texelFetch(in_texture, p, 0);
    vec4 left = vec4(texelFetch(in_texture, p - ivec2(1, 0), 0).w, here.xyz);
    vec4 right = vec4(here.yzw, texelFetch(in_texture, p + ivec2(1, 0), 0).x);
    vec4 up = texelFetch(in_texture, p - ivec2(0, 1), 0), down = texelFetch(in_texture, p + ivec2(0, 1), 0);
    vec4 warmed = here + 0.2 * (left + right + up + down - 4.0 * here);
    next = mix(warmed, texelFetch(out_texture, p, 0), bvec4(p.x == 0, false, false, p.x == 511));
}
