// reads: x RGBA32F 1024
// reads: y RGBA32F 1024
// writes: y RGBA32F 1024
uniform sampler2D x_texture, y_texture;
out vec4 y;

void main() {
    y = 1.7 * texture(x_texture, uv) + texture(y_texture, uv);
}

// Fragments: 1048576
