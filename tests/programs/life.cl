// Conway's Life on a torus, with the two boards swapped each generation.

__kernel void life(__global const unsigned char *board, __global unsigned char *next, const unsigned w, const unsigned h)
{
    const unsigned x = get_global_id(0);
    const unsigned y = get_global_id(1);
    const unsigned left = (x == 0) ? w - 1 : x - 1, right = (x + 1) % w;
    const unsigned up = (y + h - 1) % h, down = (y + 1 == h) ? 0 : y + 1;

    int alive = board[up * w + left] + board[up * w + x] + board[up * w + right]
              + board[y * w + left] + board[y * w + right]
              + board[down * w + left] + board[down * w + x] + board[down * w + right];
    next[y * w + x] = alive == 3 || (alive == 2 && board[y * w + x]);
}

// case: w=1 h=1 | w=53 h=29 | w=64 h=32
// bench: w=512 h=512
// buffer: uchar a[w, h] = uniform(0, 2)
// buffer: uchar b[w, h]
// run: 5 times life[w, h](a, b, w, h); life[w, h](b, a, w, h)
