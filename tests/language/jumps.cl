// `return`, `break`, `continue` and `switch`, alone and inside each other.

int sign_class(int x) {
    if (x < -10)
        return -2;
    else if (x < 0)
        return -1;
    if (x == 0)
        return 0;
    x -= 10;
    return x > 0 ? 2 : 1;
}

int first_divisor(int x) {
    for (int d = 2; d < 12; d++)
        if (x % d == 0)
            return d;
    return -1;
}

// Leaves two loops at once, and changes a variable of the caller on the way.
int find_pair(int x, int *tries) {
    for (int a = 1; a < 6; a++) {
        if (a == 3)
            continue;
        int b = 0;
        while (b++ < 6) {
            ++*tries;
            if (a * b == (x & 15))
                return 10 * a + b;
            if (b > a)
                break;
        }
    }
    *tries = -*tries;
    return 0;
}

int fall_through(int x) {
    int sum = 0;
    switch (x & 7) {
        int unset;
    case 0:
        sum += 1;
    case 1:
    case 2:
        sum += 10;
        if (x > 5)
            break;
        sum += 100;
    default:
        unset = 1000;
        sum += unset;
    case 5: {
        sum *= 2;
        break;
    }
    case 6:
        return -sum - 1;
    }
    return sum;
}

int switch_in_loop(int x) {
    int sum = 0, k;
    for (k = 0; k < 6; k++) {
        switch ((x + k) % 5) {
        case 0:
            continue;
        case -1:
            sum += 3;
            break;
        case 3:
            if (sum > 20)
                return sum + 1000;
            switch (k)
            case 2:
                sum = 50;
        }
        sum += 7;
    }
    return sum * 10 + k;
}

#define ONCE(statements) do { statements } while (0)

int counters(int x) {
    int i = 0, last;
    for (;; i += 2) {
        last = i;
        if (i * i > x)
            break;
    }
    int j = x & 3;
    do
        j--;
    while (j > 0);
    ONCE(if (x & 1) break; i += 100; if (x & 2) continue; i += 1000;);
    ONCE(if (x == 8) return 8;);
    return i + 10000 * last + j;
}

int short_circuits(int x) {
    int a = 0, b = 0, c = 0;
    int truth = (x > 0 && ++a) || (x < -5 && (b = x, 1)) || c++;
    x & 1 ? a += 2 : (b -= 3);
    return truth + 2 * a + 16 * c + 32 * b;
}

// No variable changes in the first iteration but the counter, and each feeds the next.
int delayed(int x) {
    int a = 0, b = 0, c = 0;
    for (int k = 0; k < (x & 7); k++) {
        c = b;
        b = a;
        if (k == 1)
            a = x;
    }
    return a + 2 * b + 4 * c;
}

kernel void jumps(global int8 *out) {
    int i = get_global_id(0), x = i - 24, tries = 0;
    if (i == 3)
        return;
    int pair = find_pair(x, &tries);
    out[i] = (int8)(sign_class(x), first_divisor(x), 100 * tries + pair, fall_through(x), switch_in_loop(x),
                    counters(x), short_circuits(x), delayed(x));
}

// case:
// buffer: int8 out[64]
// run: jumps[64](out)
