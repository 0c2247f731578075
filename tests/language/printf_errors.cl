// level: extended

kernel void too_few(int n) { printf("%d %d", n); } // error: takes 2 value(s), not 1

kernel void wrong_class(float x) { printf("%d", x); } // error: `%d` cannot print `float`

kernel void wrong_lanes(int2 v) { printf("%v4hld", v); } // error: cannot print `int2`

kernel void star(int n) { printf("%*d", n, n); } // error: `%*` is not a conversion

kernel void unfinished(int n) { printf("100%"); } // error: `%` is not a conversion

kernel void wide(int n) { printf("%99999999999999999999999d", n); } // error: above 1024

kernel void from_buffer(constant char *text) { printf(text); } // error: must be known

kernel void string_in_buffer(global char *text) { printf("%s", text); } // error: only string literals
