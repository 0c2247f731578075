// reads: in RGBA8 2048
// writes: out RGBA8 2048
uniform sampler2D in_texture;

void main() {
    vec4 colour = texture2D(in_texture, uv);
    gl_FragColor = vec4(pow(colour.rgb, vec3(1.0 / 2.2)), colour.a);
}

// Fragments: 4194304
