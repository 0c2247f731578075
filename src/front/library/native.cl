// The native_* functions, which are the GPU's own instructions, and the half_* functions, which must be within
// 8192 ulp. A GPU's logarithm and sine have a small absolute error, not a small relative one, so those half_*
// functions are the full ones.

float native_divide(float x, float y) { return x / y; }

float native_recip(float x) { return 1.0f / x; }

float native_sqrt(float x) { return __sqrt(x); }

float native_rsqrt(float x) { return __rsqrt(x); }

float native_exp2(float x) { return __exp2(x); }

float native_exp(float x) { return __exp2(x * M_LOG2E_F); }

float native_exp10(float x) { return __exp2(x * 3.321928f); }

float native_log2(float x) { return __log2(x); }

float native_log(float x) { return __log2(x) * M_LN2_F; }

float native_log10(float x) { return __log2(x) * 0.30103f; }

float native_powr(float x, float y) { return __exp2(y * __log2(x)); }

float native_sin(float x) { return __sin(x); }

float native_cos(float x) { return __cos(x); }

float native_tan(float x) { return __sin(x) / __cos(x); }

float half_divide(float x, float y) { return x / y; }

float half_recip(float x) { return 1.0f / x; }

float half_sqrt(float x) { return __sqrt(x); }

float half_rsqrt(float x) { return rsqrt(x); }

// SwiftShader's instruction turns a NaN into infinity.
float half_exp2(float x) { return isnan(x) ? x : __exp2(x); }

float half_exp(float x) { return half_exp2(x * M_LOG2E_F); }

float half_exp10(float x) { return half_exp2(x * 3.321928f); }

float half_log2(float x) { return log2(x); }

float half_log(float x) { return log(x); }

float half_log10(float x) { return log10(x); }

float half_powr(float x, float y) { return half_exp2(y * log2(x)); }

float half_sin(float x) { return sin(x); }

float half_cos(float x) { return cos(x); }

float half_tan(float x) { return tan(x); }
