kernel void softmax(global const float *logits, global float *probabilities) {
    const size_t classes = get_global_size(0);
    global const float *row = logits + get_global_id(1) * classes;
    float largest = -INFINITY, total = 0.f;
    for (size_t c = 0; c < classes; c++)
        largest = fmax(largest, row[c]);
    for (size_t c = 0; c < classes; c++)
        total += exp(row[c] - largest);
    probabilities[get_global_id(1) * classes + get_global_id(0)] = exp(row[get_global_id(0)] - largest) / total;
}

// case: classes=1 rows=3 | classes=10 rows=41
// bench: classes=10 rows=32768
// buffer: float logits[classes * rows] = uniform(-20, 20)
// buffer: float probabilities[classes * rows]
// run: softmax[classes, rows](logits, probabilities)
// tolerance: probabilities 12 ulp: 4 for exp above and below the line, and 3 for the division, with PoCL's own error
