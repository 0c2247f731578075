// Comparisons and classification.

bool isequal(float x, float y) { return x == y; }

bool isnotequal(float x, float y) { return x != y; }

bool isgreater(float x, float y) { return x > y; }

bool isgreaterequal(float x, float y) { return x >= y; }

bool isless(float x, float y) { return x < y; }

bool islessequal(float x, float y) { return x <= y; }

bool islessgreater(float x, float y) { return x < y || x > y; }

bool isfinite(float x) { return __fabs(x) <= FLT_MAX; }

bool isinf(float x) { return __fabs(x) > FLT_MAX; }

bool isnan(float x) { return x != x; }

bool isnormal(float x) { return __fabs(x) >= FLT_MIN && isfinite(x); }

bool isnormal(half x) { return __fabs((float)x) >= 0x1p-14f && isfinite((float)x); }

bool isordered(float x, float y) { return !isunordered(x, y); }

bool isunordered(float x, float y) { return isnan(x) || isnan(y); }

bool signbit(float x) { return __signbit(x); }

T bitselect(T a, T b, T mask) { return a ^ ((a ^ b) & mask); }

float bitselect(float a, float b, float mask) { return as_float(bitselect(as_uint(a), as_uint(b), as_uint(mask))); }

half bitselect(half a, half b, half mask) { return as_half(bitselect(as_ushort(a), as_ushort(b), as_ushort(mask))); }
