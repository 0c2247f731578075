// Walks trees of structs with a union, by pointer, to a depth that depends on data.

typedef struct {
    short feature;
    uchar left, right;
    union { float threshold; int vote; } u;
} Node;

kernel void predict(global const Node *nodes, global const float *features, global int *votes) {
    global const float *sample = features + 3 * get_global_id(0);
    global const Node *node = nodes;
    while (node->feature >= 0)
        node = nodes + (sample[node->feature] < node->u.threshold ? node->left : node->right);
    votes[get_global_id(0)] += node->u.vote;
}

// case:
// buffer: {short, uchar, uchar, float} nodes[] = 0, 1, 2, 0.5,   1, 3, 4, 0.25,   -1, 0, 0, bits(7),
//     -1, 0, 0, bits(100),   2, 5, 6, 0.75,   -1, 0, 0, bits(0xfffffffd),   -1, 0, 0, bits(0x7fc00001)
// buffer: float features[3 * 257] = uniform(0, 1)
// buffer: int votes[257] = index
// run: predict[257](nodes, features, votes)
