// Clang's built-ins that are plain functions. One that is a function of the library by another name, as
// __builtin_sqrtf is, needs nothing here.

long __builtin_expect(long x, long likely) { return x; }

long __builtin_expect_with_probability(long x, long likely, float probability) { return x; }

long __builtin_unpredictable(long x) { return x; }

int __builtin_abs(int x) { return abs(x); }

long __builtin_labs(long x) { return abs(x); }

int __builtin_clzs(ushort x) { return clz(x); }

int __trailing_zeros(T x) { return popcount((T)(~x & x - 1)); }

int __builtin_ctzs(ushort x) { return __trailing_zeros(x); }

int __builtin_clz(uint x) { return clz(x); }

int __builtin_ctz(uint x) { return __trailing_zeros(x); }

int __builtin_ffs(uint x) { return x == 0 ? 0 : __trailing_zeros(x) + 1; }

int __builtin_popcount(uint x) { return popcount(x); }

int __builtin_parity(uint x) { return popcount(x) & 1; }

int __builtin_clzl(ulong x) { return clz(x); }

int __builtin_ctzl(ulong x) { return __trailing_zeros(x); }

int __builtin_ffsl(ulong x) { return x == 0 ? 0 : __trailing_zeros(x) + 1; }

int __builtin_popcountl(ulong x) { return popcount(x); }

int __builtin_parityl(ulong x) { return popcount(x) & 1; }

ushort __builtin_bswap16(ushort x) { return rotate(x, (ushort)8); }

uint __builtin_bswap32(uint x) { return as_uint(as_uchar4(x).wzyx); }

ulong __builtin_bswap64(ulong x) { return as_ulong(as_uchar8(x).s76543210); }

// Reverses the bits within each byte.
T __reverse_in_bytes(T x) {
    x = (x & (T)0x5555555555555555) << 1 | x >> 1 & (T)0x5555555555555555;
    x = (x & (T)0x3333333333333333) << 2 | x >> 2 & (T)0x3333333333333333;
    return (x & (T)0x0f0f0f0f0f0f0f0f) << 4 | x >> 4 & (T)0x0f0f0f0f0f0f0f0f;
}

uchar __builtin_bitreverse8(uchar x) { return __reverse_in_bytes(x); }

ushort __builtin_bitreverse16(ushort x) { return __builtin_bswap16(__reverse_in_bytes(x)); }

uint __builtin_bitreverse32(uint x) { return __builtin_bswap32(__reverse_in_bytes(x)); }

ulong __builtin_bitreverse64(ulong x) { return __builtin_bswap64(__reverse_in_bytes(x)); }

uchar __builtin_rotateleft8(uchar x, uchar count) { return rotate(x, count); }

uchar __builtin_rotateright8(uchar x, uchar count) { return rotate(x, (uchar)-count); }

ushort __builtin_rotateleft16(ushort x, ushort count) { return rotate(x, count); }

ushort __builtin_rotateright16(ushort x, ushort count) { return rotate(x, (ushort)-count); }

uint __builtin_rotateleft32(uint x, uint count) { return rotate(x, count); }

uint __builtin_rotateright32(uint x, uint count) { return rotate(x, (uint)-count); }

ulong __builtin_rotateleft64(ulong x, ulong count) { return rotate(x, count); }

ulong __builtin_rotateright64(ulong x, ulong count) { return rotate(x, (ulong)-count); }
