// Floyd-Warshall, where the largest integer stands for no path.

kernel void relax(uint n, uint via, global const uint *cost, global uint *next) {
    uint to = get_global_id(0), from = get_global_id(1);
    next[from * n + to] = min(cost[from * n + to], add_sat(cost[from * n + via], cost[via * n + to]));
}

// case: n=23
// buffer: uint a[n * n] = 0xffffffff, 17, 0xffffffff, 3000000000, 5, 0xffffffff, 20000001
// buffer: uint b[n * n]
// run: relax[n, n](n, 0, a, b); relax[n, n](n, 1, b, a); relax[n, n](n, 2, a, b); relax[n, n](n, 22, b, a)
