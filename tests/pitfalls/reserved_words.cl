// Names that OpenCL C allows and GLSL does not, or that hide its functions.

kernel void varying(global const float *input, global float *output, global const float *texture, float sample,
                    float main, int gl_x, float a__b, global const int *vec2) {
    int attribute = get_global_id(0);
    float floor = input[attribute] * sample, texture2D = texture[attribute] + main, gl_FragColor = a__b;
    for (int discard = 0; discard < gl_x; discard++) {
        float highp = floor + texture2D, _ = vec2[attribute], GL_ES_ = highp + _;
        gl_FragColor += GL_ES_;
    }
    output[attribute] = gl_FragColor;
}

// case:
// buffer: float input[] = 1, 2, 3
// buffer: float output[3]
// buffer: float texture[] = 10, 20, 30
// buffer: int vec2[] = 100, 200, 300
// run: varying[3](input, output, texture, 2.0, 0.5, 100, 7.0, vec2)
// expect: output = 11257, 22457, 33657
