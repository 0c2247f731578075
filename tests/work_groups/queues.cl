// Atomics hand out places. The order is free, so a second kernel counts what a list holds, and the list is then wiped.
// level: extended

#define WAIT barrier(CLK_LOCAL_MEM_FENCE)

kernel void tally(global const int *list, global const int *length, global int *times) {
    int i = get_global_id(0), count = 0;
    for (int k = 0; k < *length; k++)
        count += list[k] == i;
    times[i] = count;
}

// case: n=1 | n=300
// buffer: uchar in[n] = random
// buffer: int count[1] = 7
// run: 2 times count_bright[n](in, count)
kernel void count_bright(global const uchar *in, global int *count) {
    if (in[get_global_id(0)] > 100)
        atomic_inc(count);
}

// case: n=20 | n=300
// buffer: uchar in[n] = random
// buffer: int list[n]
// buffer: int length[1] = 0
// buffer: int times[n]
// run: append[n](in, list, length)
// run: tally[n](list, length, times)
// write: list = 0
kernel void append(global const uchar *in, global int *list, global int *length) {
    int i = get_global_id(0);
    if (in[i] > 180)
        list[atomic_inc(length)] = i;
}

// The count is the list's first element, and goes on past the list's end.
// case: w=24 h=16 room=20 | w=24 h=16 room=400
// buffer: uchar in[w * h] = random
// buffer: int list[1 + 2 * room] = 0
// run: append_with_a_limit[w, h](in, list, room)
kernel void append_with_a_limit(global const uchar *in, global int *list, int room) {
    if (in[get_global_id(1) * get_global_size(0) + get_global_id(0)] > 180) {
        int place = atomic_inc(list);
        if (place < room) {
            list[1 + 2 * place] = place;
            list[2 + 2 * place] = -place;
        }
    }
}

// case: n=300
// buffer: uchar copies[n] = uniform(0, 4)
// buffer: int list[3 * n]
// buffer: int length[1] = 0
// buffer: int reserved[n]
// buffer: int one_by_one[n]
// run: reserve_a_run[n](copies, list, length)
// run: tally[n](list, length, reserved)
// write: length = 0
// run: append_in_a_loop[n](copies, list, length)
// run: tally[n](list, length, one_by_one)
// write: list = 0
kernel void reserve_a_run(global const uchar *copies, global int *list, global int *length) {
    int i = get_global_id(0), first = atomic_add(length, copies[i]);
    for (int k = 0; k < copies[i]; k++)
        list[first + k] = i;
}

kernel void append_in_a_loop(global const uchar *copies, global int *list, global int *length) {
    int i = get_global_id(0);
    for (int k = 0; k < copies[i]; k++)
        list[atomic_inc(length)] = i;
}

// case: n=320
// buffer: uchar in[n] = random
// buffer: int list[n]
// buffer: int length[1] = 0
// buffer: int times[n]
// run: groups_collect_first[n](in, list, length) local[32]
// run: tally[n](list, length, times)
// write: list = 0
kernel void groups_collect_first(global const uchar *in, global int *list, global int *length) {
    local int found[32], count, first;
    int l = get_local_id(0);
    if (l == 0)
        count = 0;
    WAIT;
    if (in[get_global_id(0)] > 150)
        found[atomic_inc(&count)] = get_global_id(0);
    WAIT;
    if (l == 0 && count > 0)
        first = atomic_add(length, count);
    WAIT;
    if (l < count)
        list[first + l] = found[l];
}

// case: jobs=700 | jobs=5
// buffer: int in[jobs] = uniform(-1000, 1000)
// buffer: int out[jobs]
// buffer: int next[1] = 0
// run: take_jobs[288](in, out, next, jobs)
kernel void take_jobs(global const int *in, global int *out, global int *next, int jobs) {
    for (int job = atomic_inc(next); job < jobs; job = atomic_inc(next))
        out[job] = in[job] * job;
}

// case: jobs=45
// buffer: int in[16 * jobs] = random
// buffer: int out[16 * jobs]
// buffer: int next[1] = 0
// run: groups_take_jobs[288](in, out, next, jobs) local[16]
kernel void groups_take_jobs(global const int *in, global int *out, global int *next, int jobs) {
    local int job;
    int l = get_local_id(0);
    while (true) {
        if (l == 0)
            job = atomic_inc(next);
        WAIT;
        if (job >= jobs)
            break;
        out[16 * job + l] = in[16 * job + 15 - l];
        WAIT;
    }
}

// A breadth-first search, in which each node has two edges.
// case: n=300
// buffer: int edges[2 * n] = uniform(0, n)
// buffer: int depths[n] = -1
// buffer: int a[n] = 0
// buffer: int b[n]
// buffer: int lengths[7] = 1, 0, 0, 0, 0, 0, 0
// write: depths[1] = 0
// run: expand[n](edges, depths, a, b, lengths, 0); expand[n](edges, depths, b, a, lengths, 1)
// run: expand[n](edges, depths, a, b, lengths, 2); expand[n](edges, depths, b, a, lengths, 3)
// run: expand[n](edges, depths, a, b, lengths, 4); expand[n](edges, depths, b, a, lengths, 5)
// write: a = 0
// write: b = 0
kernel void expand(global const int *edges, global int *depths, global const int *frontier, global int *next,
                   global int *lengths, int depth) {
    if (get_global_id(0) >= lengths[depth])
        return;
    int node = frontier[get_global_id(0)];
    for (int k = 0; k < 2; k++) {
        int neighbour = edges[2 * node + k];
        if (atomic_cmpxchg(&depths[neighbour], -1, depth + 1) == -1)
            next[atomic_inc(&lengths[depth + 1])] = neighbour;
    }
}

// Linear probing fills the same slots in any order.
// case: n=300
// buffer: int keys[n] = uniform(1, 200)
// buffer: int table[256] = 0
// buffer: uchar is_used[256] = 0
// run: insert[n](keys, table, is_used)
// write: table = 0
kernel void insert(global const int *keys, global int *table, global uchar *is_used) {
    int key = keys[get_global_id(0)];
    for (int slot = key * key & 255;; slot = (slot + 1) & 255) {
        int found = atomic_cmpxchg(&table[slot], 0, key);
        if (found == 0)
            is_used[slot] = 1;
        if (found == 0 || found == key)
            return;
    }
}

// Weak pixels next to strong ones become strong, through a stack in local memory.
// case: n=320
// buffer: int strength[n] = 1, 1, 2, 1, 1, 1, 0, 1, 1, 0, 0, 2, 1, 0, 1, 1, 1, 1, 1, 1, 2, 2, 0
// run: hysteresis[n](strength) local[32]
kernel void hysteresis(global int *strength) {
    local int row[32], stack[32], height;
    int l = get_local_id(0);
    row[l] = strength[get_global_id(0)];
    if (l == 0)
        height = 0;
    WAIT;
    if (row[l] == 2)
        stack[atomic_inc(&height)] = l;
    WAIT;
    while (height > 0) {
        int at = l < height ? stack[l] : -1;
        WAIT;
        if (l == 0)
            height = 0;
        WAIT;
        for (int x = at - 1; at >= 0 && x <= at + 1; x += 2)
            if (x >= 0 && x < 32 && atomic_cmpxchg(&row[x], 1, 2) == 1)
                stack[atomic_inc(&height)] = x;
        WAIT;
    }
    strength[get_global_id(0)] = row[l];
}
