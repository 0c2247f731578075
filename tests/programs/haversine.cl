#define EARTH_RADIUS_KM 6371.0

kernel void great_circle(global const float2 *places, float2 home, global float *kilometres) {
    float2 there = radians(places[get_global_id(0)]), here = radians(home);
    float2 s = sin((there - here) / 2);
    float a = s.x * s.x + cos(here.x) * cos(there.x) * s.y * s.y;
    kilometres[get_global_id(0)] = 2 * EARTH_RADIUS_KM * atan2(sqrt(a), sqrt(1 - a));
}

// case: n=503
// bench: n=1048576
// buffer: float2 places[n] = uniform(-60, 60)
// buffer: float kilometres[n]
// run: great_circle[n](places, float2(48.85, 2.35), kilometres)
// tolerance: kilometres 16 ulp + 0.002: sin, cos, sqrt and atan2 in a chain, after angles whose last bit is 0.8 m
