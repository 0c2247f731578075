// Each value goes to the place that a buffer names. The first kernel makes that a permutation.
// level: extended

kernel void shuffle_places(global uint *places) {
    places[get_global_id(0)] = (uint)get_global_id(0) * 401 % (uint)get_global_size(0);
}

kernel void scatter(global const float *in, global const uint *places, global float *out) {
    out[places[get_global_id(0)]] = in[get_global_id(0)];
}

// case: n=1000
// bench: n=1048576 | n=10485760
// buffer: float in[n]
// buffer: uint places[n]
// buffer: float out[n]
// run: shuffle_places[n](places)
// write: in = uniform(0, 1)
// run: scatter[n](in, places, out)
