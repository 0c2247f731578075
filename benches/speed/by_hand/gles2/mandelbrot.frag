// writes: out RGBA8 1024

void main() {
    vec2 c = vec2(-2.0, -1.5) + floor(uv * 1024.0) * (3.0 / 1024.0), z = vec2(0.0), squares = z;
    float n = 0.0;
    while (n < 256.0 && squares.x + squares.y <= 4.0) {
        z = vec2(squares.x - squares.y, 2.0 * z.x * z.y) + c;
        squares = z * z;
        n++;
    }
    gl_FragColor = (n < 256.0 ? vec4(n, 0.0, 0.0, 0.0) : vec4(0.0, 1.0, 0.0, 0.0)) / 255.0;
}

// Fragments: 1048576
// Iterations: 256
