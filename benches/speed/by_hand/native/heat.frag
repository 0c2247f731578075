// reads: in RGBA32F 512
// reads: out RGBA32F 512
// writes: out RGBA32F 512
uniform sampler2D in_texture, out_texture;
out vec4 next;
invariant next;

const vec2 ACROSS = vec2(1.0 / 512.0, 0.0), DOWN = vec2(0.0, 1.0 / 2048.0);

void main() {
    if (abs(uv.y - 0.5) > 0.5 - DOWN.y)
        discard;
    vec4 here = texture(in_texture, uv);
    vec4 left = vec4(texture(in_texture, uv - ACROSS).w, here.xyz);
    vec4 right = vec4(here.yzw, texture(in_texture, uv + ACROSS).x);
    vec4 warmed = here + 0.2 * (left + right + texture(in_texture, uv - DOWN) + texture(in_texture, uv + DOWN) - 4.0 * here);
    // Only the first and last columns need old values, so the others fetch texels that stay in the cache.
    vec4 old = texture(out_texture, vec2(step(0.5, uv.x), uv.y));
    next = mix(warmed, old, bvec4(uv.x < ACROSS.x, false, false, uv.x > 1.0 - ACROSS.x));
}

// Fragments: 1048576
