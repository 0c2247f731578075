// reads: in RGBA8 2048
// writes: out RGBA8 2048
uniform sampler2D in_texture;

const vec2 ACROSS = vec2(1.0 / 2048.0, 0.0);

void main() {
    vec2 off_centre = abs(uv - 0.5);
    if (max(off_centre.x, off_centre.y) > 0.5 - ACROSS.x)
        discard;
    float here = float_at(in_texture, uv);
    float around = float_at(in_texture, uv - ACROSS) + float_at(in_texture, uv + ACROSS) +
                   float_at(in_texture, uv - ACROSS.yx) + float_at(in_texture, uv + ACROSS.yx);
    gl_FragColor = encoded(here + 0.2 * (around - 4.0 * here));
}

// Fragments: 4194304
