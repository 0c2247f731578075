// Structs in a buffer and by value, updated in place.

#pragma OPENCL FP_CONTRACT OFF

typedef struct {
    float3 position, velocity;
    ushort bounces;
    uchar asleep;
} Particle;

struct World {
    float4 gravity;
    float step, restitution;
    char bounce_limit;
};

static void advance(Particle *p, const struct World *world) {
    p->velocity += world->gravity.xyz * world->step;
    p->position += p->velocity * world->step;
    if (p->position.y < 0) {
        p->position.y = -p->position.y;
        p->velocity.y *= -world->restitution;
        p->asleep = ++p->bounces >= world->bounce_limit;
    }
}

kernel void simulate(global Particle *particles, struct World world) {
    Particle p = particles[get_global_id(0)];
    if (p.asleep)
        return;
    advance(&p, &world);
    particles[get_global_id(0)] = p;
}

// case: n=3 | n=157
// buffer: {float3, float3, ushort, uchar} particles[n] = 1.5, 0.3, 2, 0.1, -1, 0.7, 0, 0,   3, 4, 5, 1, 2, 3, 0, 1,
//     0.2, 1.1, 0, -0.3, 0.4, 0, 1, 0
// run: 12 times simulate[n](particles, {float4, float, float, char}(0, -9.81, 0.1, 0, 0.125, 0.8, 3))
