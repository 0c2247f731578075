// 262,144 items, dims 16, count 32. points and centres uniform in [0, 1).
kernel void nearest_centre(int dims, int count, global const float *points, global const float *centres,
                           global int *nearest) {
    int i = get_global_id(0), best = 0;
    float least = INFINITY;
    for (int c = 0; c < count; c++) {
        float distance = 0.0f;
        for (int d = 0; d < dims; d++) {
            float delta = points[i * dims + d] - centres[c * dims + d];
            distance += delta * delta;
        }
        if (distance < least) {
            least = distance;
            best = c;
        }
    }
    nearest[i] = best;
}
