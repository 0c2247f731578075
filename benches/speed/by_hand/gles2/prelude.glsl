precision highp float;
precision highp sampler2D;
varying vec2 uv;
invariant gl_FragColor;

vec4 bytes_at(sampler2D buffer, vec2 place) {
    return floor(texture2D(buffer, place) * 255.0 + 0.5);
}

float float_at(sampler2D buffer, vec2 place) {
    vec4 b = bytes_at(buffer, place);
    vec2 top = step(128.0, b.zw);
    float e = 2.0 * b.w - 256.0 * top.y + top.x;
    float f = dot(b.xyz, vec3(1.0 / 8388608.0, 1.0 / 32768.0, 1.0 / 128.0)) + (1.0 - top.x);
    return f * exp2(e - 127.0) * (1.0 - 2.0 * top.y);
}

vec4 encoded(float value) {
    float size = abs(value);
    float e = clamp(floor(log2(size)), -126.0, 126.0);
    float f = size * exp2(-e);
    // log2 may be off by one next to a power of two.
    vec2 over = step(vec2(1.0, 2.0), vec2(f));
    f *= 2.0 - over.x - 0.5 * over.y;
    e += 126.0 + over.x + over.y;
    vec3 v = floor(max(f - 1.0, 0.0) * vec3(8388608.0, 32768.0, 128.0));
    float high = floor(e * 0.5);
    return vec4(v.xy - 256.0 * v.yz, v.z + 128.0 * e - 256.0 * high, high + (value < 0.0 ? 128.0 : 0.0)) / 255.0;
}
