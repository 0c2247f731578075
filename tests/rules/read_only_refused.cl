// Rule 2: one store anywhere makes a buffer an output, which may then not be gathered from.

void clear(global int *p) { p[get_global_id(0)] = 0; }

kernel void written_in_a_helper(global int *in, global int *out) {
    int i = get_global_id(0);
    out[i] = in[i + 1]; // error: reads another work-item's element
    clear(in);
}

kernel void written_through_an_alias(int which, global int *in, global int *out) {
    int i = get_global_id(0);
    global int *to = which ? in : out;
    int first = in[0]; // error: reads another work-item's element
    to[i] = first;
}

kernel void written_rarely(global int *in, global int *out) {
    int i = get_global_id(0);
    out[i] = in[i / 2]; // error: reads another work-item's element
    if (i == 12345)
        in[i]++;
}
