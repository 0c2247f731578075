// Scopes, prototypes, overloads, initialisers and the work-item functions.

typedef unsigned int uint;
typedef int Row[3];
typedef struct Node Node;
struct Node {
    int value;
    Node *next;
};

extern constant int later[];
static int twice(int);

int __attribute__((overloadable)) kind(int x) { return 1; }
int __attribute__((overloadable)) kind(float x) { return 2; }
int __attribute__((overloadable)) kind(float2 x) { return 3; }

inline int sum(const int values[], int count) {
    int total = 0;
    while (count--)
        total += *values++;
    return total;
}

kernel void fill(global int8 *out, int8 value) { out[get_global_id(0)] = value; }

kernel __attribute__((reqd_work_group_size(1, 1, 1))) void declarations(global int8 *out) {
    int i = get_global_id(0), min = 3, step = 2;
    Row rows[2] = {1, 2, [1][1] = i, 9}, *row = rows + (i & 1);
    Node last = {i}, first = {4, &last};
    int linked = 0;
    for (Node *node = &first; node != NULL; node = node->next)
        linked += node->value;
    {
        typedef float Row;
        Row i = 0.5f;
        min += i * 4;
    }
    unsigned dimension = i % 5;
    fill(out, (int8)(twice(twice(i)) + min * step, (*row)[1] + rows[1][2], linked, later[i & 1],
                     kind((char)i) + 10 * kind(1.0f) + 100 * kind((float2)0),
                     sum(rows[1], 1 + i % 3) + (int[]){i, 2}[i & 1],
                     get_global_size(dimension % 3) + get_work_dim(), get_global_offset(dimension)));
}

static int twice(int x) { return x + x; }

constant int later[] = {sizeof(Row), 1 ? 8 : 9};

// case:
// buffer: int8 out[10]
// run: declarations[10](out)
