// OpenCL's common functions, and the math functions that only compare or take one arithmetic step.

float min(float x, float y) { return __fmin(y, x); }

float max(float x, float y) { return __fmax(y, x); }

// __fmin and __fmax return their second argument when either is a NaN.
float fmin(float x, float y) { return isnan(y) ? x : __fmin(x, y); }

float fmax(float x, float y) { return isnan(y) ? x : __fmax(x, y); }

float clamp(float x, float low, float high) { return fmin(fmax(x, low), high); }

float minmag(float x, float y) { return __fabs(x) < __fabs(y) ? x : __fabs(y) < __fabs(x) ? y : fmin(x, y); }

float maxmag(float x, float y) { return __fabs(x) > __fabs(y) ? x : __fabs(y) > __fabs(x) ? y : fmax(x, y); }

float fdim(float x, float y) { return x <= y ? 0.0f : x - y; }

float mad(float a, float b, float c) { return a * b + c; }

float mix(float x, float y, float a) { return x + (y - x) * a; }

float degrees(float angle) { return angle * 57.29578f; }

float radians(float angle) { return angle * 0.017453292f; }

float step(float edge, float x) { return x < edge ? 0.0f : 1.0f; }

float smoothstep(float from, float to, float x) {
    float t = clamp((x - from) / (to - from), 0.0f, 1.0f);
    return t * t * (3.0f - 2.0f * t);
}

// The product keeps the sign of a zero, and flushes a denormal that compared equal to zero.
float sign(float x) { return x > 0.0f ? 1.0f : x < 0.0f ? -1.0f : isnan(x) ? 0.0f : 0.5f * x; }
