// A group copies between global and local memory together.
// level: extended

// case: n=16 | n=320
// buffer: int in[n] = random
// buffer: int out[n]
// run: there_and_back[n](in, out) local[16]
kernel void there_and_back(global const int *in, global int *out) {
    local int before[16], after[16];
    event_t copied = async_work_group_copy(before, in + 16 * get_group_id(0), 16, 0);
    wait_group_events(1, &copied);
    after[get_local_id(0)] = ~before[15 - get_local_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    copied = async_work_group_copy(out + 16 * get_group_id(0), after, 16, 0);
    wait_group_events(1, &copied);
}

// case: groups=20 count=37 | groups=20 count=5
// buffer: uchar4 in[groups * count] = random
// buffer: uchar4 out[groups * count]
// run: any_length[4 * groups, 4](in, out, local(4 * count), count) local[4, 4]
kernel void any_length(global const uchar4 *in, global uchar4 *out, local uchar4 *tile, int count) {
    prefetch(in, count);
    event_t copied = async_work_group_copy(tile, in + count * get_group_id(0), count, 0);
    wait_group_events(1, &copied);
    copied = async_work_group_copy(out + count * (get_num_groups(0) - 1 - get_group_id(0)), tile, count, 0);
    wait_group_events(1, &copied);
}

// case: w=24 h=12
// buffer: short in[w * h] = uniform(-1000, 1000)
// buffer: short out[w * h]
// run: columns[w * h](in, out, w) local[12]
kernel void columns(global const short *in, global short *out, int w) {
    local short column[12];
    event_t copied = async_work_group_strided_copy(column, in + get_group_id(0), 12, w, 0);
    wait_group_events(1, &copied);
    short difference = column[get_local_id(0)] - column[0];
    barrier(CLK_LOCAL_MEM_FENCE);
    column[get_local_id(0)] = difference;
    barrier(CLK_LOCAL_MEM_FENCE);
    copied = async_work_group_strided_copy(out + get_group_id(0), column, 12, w, 0);
    wait_group_events(1, &copied);
}

// case: w=24 h=16
// buffer: int in[(w + 2) * (h + 2)] = uniform(-1000, 1000)
// buffer: int out[w * h]
// run: one_event_for_all_rows[w, h](in, out, w) local[8, 4]
kernel void one_event_for_all_rows(global const int *in, global int *out, int w) {
    local int tile[6][10];
    int x = get_local_id(0), y = get_local_id(1);
    event_t copied = 0;
    for (int row = 0; row < 6; row++)
        copied = async_work_group_copy(tile[row], in + (4 * get_group_id(1) + row) * (w + 2) + 8 * get_group_id(0), 10, copied);
    wait_group_events(1, &copied);
    out[get_global_id(1) * w + get_global_id(0)] = tile[y][x] + tile[y + 2][x + 2] - tile[y + 1][x + 1];
}

// case: n=288 pieces=3
// buffer: float3 a[16 * pieces] = 3, -1, 4, 1, -5, 9, 2, 6, -5, 3.5, 5
// buffer: float b[16 * pieces] = 2, 7, -1, 8, 2, -8, 1
// buffer: float3 out[n]
// run: two_events_in_a_loop[n](a, b, out, pieces) local[16]
kernel void two_events_in_a_loop(global const float3 *a, global const float *b, global float3 *out, int pieces) {
    local float3 ta[16];
    local float tb[16];
    float3 sum = get_group_id(0);
    for (int piece = 0; piece < pieces; piece++) {
        event_t events[2];
        events[0] = async_work_group_copy(ta, a + 16 * piece, 16, 0);
        events[1] = async_work_group_copy(tb, b + 16 * piece, 16, 0);
        wait_group_events(2, events);
        sum += ta[get_local_id(0)] * tb[15 - get_local_id(0)];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    out[get_global_id(0)] = sum;
}
