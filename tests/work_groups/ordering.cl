// What the host does for a phase keeps its place among barriers and loads.
// level: extended

// Groups of two dimensions, in a launch that is wider than the host takes at once.
// case: w=512 h=4
// buffer: int in[w*h] = 1
// buffer: int out[w*h] = 0
// buffer: int c[1] = 0
// run: cas_then_store[w, h](in, out, c) local[8, 4]
// expect: c = 4096
// expect: out = 1000
kernel void cas_then_store(global const int *in, global int *out, volatile global int *c) {
    local int t[4][8]; int x = get_local_id(0), y = get_local_id(1), g = get_global_id(1) * 512 + get_global_id(0);
    t[y][x] = in[g];
    barrier(CLK_LOCAL_MEM_FENCE);
    t[y][x] += 1;
    barrier(CLK_LOCAL_MEM_FENCE);
    int old;
    do { old = c[0]; } while (atomic_cmpxchg(c, old, old + t[3 - y][x]) != old);
    barrier(CLK_LOCAL_MEM_FENCE);
    t[y][x] += 998;
    barrier(CLK_LOCAL_MEM_FENCE);
    out[g] = t[y][7 - x];
}

// case: w=512 h=4
// buffer: int c[64] = 0
// buffer: int s[1] = 0
// run: reset[w, h](c, s) local[8, 4]
// expect: c = 0
// expect: s = 64 * 496
kernel void reset(global int *c, global int *s) {
    atomic_add(s, atomic_inc(c + get_group_id(0)));
    barrier(CLK_LOCAL_MEM_FENCE);
    if (get_local_id(0) == 0 && get_local_id(1) == 0) c[get_group_id(0)] = 0;
}

// The last group to finish adds up what the others have left.
// case: n=512
// buffer: int part[2] = 0
// buffer: int c[1] = 0
// buffer: int out[1] = 0
// run: last_one[n](part, c, out) local[256]
// expect: out = 21
kernel void last_one(volatile global int *part, global int *c, global int *out) {
    if (get_local_id(0) == 0) {
        part[get_group_id(0)] = 10 + get_group_id(0);
        mem_fence(CLK_GLOBAL_MEM_FENCE);
        if (atomic_inc(c) == 1) out[0] = part[0] + part[1];
    }
}

// The group that `g >= n` cuts through never gets to the barrier.
// case: n=512
// buffer: int in[n] = index
// buffer: int out[n] = 0
// run: nested_guard[n](500, in, out) local[64]
kernel void nested_guard(int n, global const int *in, global int *out) {
    local int t[64]; int l = get_local_id(0), g = get_global_id(0);
    if (get_group_id(0) < n / 64) {
        if (g >= n) return;
        t[l] = in[g];
        barrier(CLK_LOCAL_MEM_FENCE);
        out[g] = t[63 - l];
    }
}

// A lock that is given back only after its loop is a wait for another work-item.
// case: n=2048
// buffer: int v[4] = 5, 9, 2, 1
// buffer: int lock[1] = 0
// buffer: int best[1] = 0
// run: locked[n](v, lock, best) local[64]
// fails: would never end
kernel void locked(global const int *v, volatile global int *lock, volatile global int *best) {
    int g = get_global_id(0);
    if (g % 512 == 0) {
        while (atomic_cmpxchg(lock, 0, 1) != 0) {}
        if (v[g / 512] > best[0]) best[0] = v[g / 512];
        mem_fence(CLK_GLOBAL_MEM_FENCE);
        atomic_xchg(lock, 0);
    }
}

// case: n=2048
// buffer: int lock[1] = 0
// buffer: int sum[1] = 0
// run: leader_lock[n](lock, sum) local[64]
// fails: would never end
kernel void leader_lock(volatile global int *lock, volatile global int *sum) {
    if (get_local_id(0) == 0) {
        while (atomic_cmpxchg(lock, 0, 1) != 0) {}
        sum[0] += 1;
        mem_fence(CLK_GLOBAL_MEM_FENCE);
        atomic_xchg(lock, 0);
    }
}

// The whole group shares this cell, though each work-item always uses the same.
// case: n=512
// buffer: int c[8] = 0
// buffer: int out[n] = 0
// run: broadcast[n](c, out) local[64]
// expect: out = 60
kernel void broadcast(global int *c, global int *out) {
    int s = 0;
    for (int k = 1; k <= 3; k++) {
        if (get_local_id(0) == 0) c[get_group_id(0)] = 10 * k;
        barrier(CLK_LOCAL_MEM_FENCE);
        s += c[get_group_id(0)];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    out[get_global_id(0)] = s;
}

// A long loop that retries is the host's too.
// case: n=512
// buffer: int x[n] = 1
// buffer: int c[2] = 0
// run: long_cas[n](x, c)
// expect: c = n, 0
kernel void long_cas(global const int *x, volatile global int *c) {
    int v = x[get_global_id(0)], old;
    do { old = c[0]; } while (atomic_cmpxchg(c, old, old + v + (int)(0.1f * sin((float)old) * cos(0.5f * old) * tanh(pow(1.0001f, (float)old)))) != old);
}

// The front end lowers this loop several times, to unroll it for the array. Its loads must stay before its stores.
// case: n=1
// buffer: int data[8] = 1, 2, 3, 4, 5, 6, 7, 8
// buffer: int total[1] = 0
// run: lowered_again[n](data, total, 8)
// expect: total = 36 + 130
// expect: data = 1, 2, 3, 4, 5, 100, 7, 8
kernel void lowered_again(global int *data, global int *total, int count) {
    int sums[2];
    for (int k = 0; k < 2; k++) {
        int sum = 0;
        for (int j = 0; j < count; j++)
            sum += data[j];
        data[5] = 100;
        sums[k] = sum;
    }
    atomic_add(total, sums[0] + sums[1]);
}
