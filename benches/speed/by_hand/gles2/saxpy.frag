// reads: x RGBA8 2048
// reads: y RGBA8 2048
// writes: y RGBA8 2048
uniform sampler2D x_texture, y_texture;

void main() {
    gl_FragColor = encoded(1.7 * float_at(x_texture, uv) + float_at(y_texture, uv));
}

// Fragments: 4194304
