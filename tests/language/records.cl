// Structs, unions and enums: their layout, in buffers, by value and as results.

typedef struct {
    char flag;
    float3 position;
    short counts[3];
    long total;
} Particle;

struct __attribute__((packed)) Packed {
    uchar first;
    int second;
    short rest[2];
};

typedef struct {
    char a;
    int b __attribute__((aligned(16)));
    union {
        struct {
            ushort low, high;
        };
        uint whole;
    };
} Padded;

enum Colour { RED, GREEN = 5, BLUE, LAST = BLUE * 2 - 20 };

Particle moved(Particle particle, float3 by) {
    particle.position += by;
    particle.counts[particle.flag & 1]++;
    return particle;
}

kernel void update(Particle start, global Particle *particles) {
    int i = get_global_id(0);
    Particle result = i & 1 ? moved(particles[i], start.position) : start;
    result.total += moved(start, 0).counts[i % 3] + particles[i].total;
    particles[i] = result;
}

// case:
// buffer: {char, float3, short[3], long} particles[9] = uniform(-100, 100)
// run: update[9]({char, float3, short[3], long}(-1, 0.5, 1.5, 2.5, -7, 8, 9, -5000000000), particles)

kernel void layout(global const struct Packed *packed, global int8 *out) {
    int i = get_global_id(0);
    struct Packed copy = packed[i + 1];
    Padded padded = {.high = i, .a = 1, .b = 2};
    padded.low = 7;
    enum Colour colour = i & 1 ? BLUE : RED;
    out[i] = (int8)(sizeof(Particle) + 1000 * sizeof(struct Packed), sizeof padded, (size_t) & ((Padded *)0)->high,
                    packed[i].second, packed[i].rest[i & 1], copy.second ^ copy.rest[1], padded.whole, colour + LAST);
}

// case:
// buffer: uchar packed[81] = random
// buffer: int8 out[8]
// run: layout[8](packed, out)

kernel void reinterpret(global const uint *in, global uint8 *out) {
    int i = get_global_id(0);
    union {
        uint word[2];
        float real;
        char bytes[8];
        ulong wide;
    } both = {{in[i], in[i + 1]}};
    both.bytes[i & 7] = -3;
    uint word = in[i];
    ((uchar *)&word)[i & 3] ^= 0x55;
    short halves[4] = {i, -i, in[i], 4};
    ulong joined = as_ulong(vload4(0, halves));
    if (i & 1)
        both.real = 1.5f;
    out[i] = (uint8)(both.word[0], both.wide >> 24, both.bytes[5], word, joined >> 8, as_uint(as_char4(word).wzyx),
                     as_uint2(both.wide).yx);
}

// case:
// buffer: uint in[17] = random
// buffer: uint8 out[16]
// run: reinterpret[16](in, out)
