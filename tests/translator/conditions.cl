// A driver may not reassociate arithmetic that only a condition needs.

kernel void decide(global const float *big, global const float *small, global int *chosen, global int *rounds) {
    int i = get_global_id(0), count = 0;
    chosen[i] = (big[i] + small[i]) - big[i] < 0.5f ? 5 : 7;
    for (float step = small[i]; (big[i] + step) - big[i] == 0.0f && count < 100; step *= 2.0f)
        count++;
    rounds[i] = count;
}

// case:
// buffer: float big[] = 1e8, 4
// buffer: float small[] = 1, 1
// buffer: int chosen[2]
// buffer: int rounds[2]
// run: decide[2](big, small, chosen, rounds)
// expect: chosen = 5, 7
// expect: rounds = 3, 0
