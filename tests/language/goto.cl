// `goto`, and `case` labels inside other statements.

int out_of_loops(int x) {
    int sum = 0;
    for (int a = 0; a < 5; a++) {
        int b = 0;
        while (b < 4) {
            sum += a * b++;
            if (sum > x + 20)
                goto found;
            if (sum == x)
                goto next;
        }
        sum += 3;
    next:;
    }
    sum = -sum;
found:
    return sum;
}

int clean_up(int x) {
    int steps = 0;
    if (x & 1)
        goto first;
    steps += 1;
    if (x & 2)
        goto second;
    int late = x * 3;
    steps += late;
    if (x & 4)
        return steps;
second:
    steps += 100;
first:
    return steps + 1000;
}

int backward(int x) {
    int steps = 0, n = abs(x) + 1;
top:
    if (n == 1)
        goto end;
    steps++;
    if (n & 1) {
        n = 3 * n + 1;
        goto top;
    }
    n /= 2;
    if (steps < 30)
        goto top;
    steps = -1;
end:
    return steps;
}

// The loop that the jump makes must not catch `break` and `continue`.
int retry_in_loop(int x) {
    int sum = 0;
    for (int j = 0; j < 6; j++) {
        int tries = 0;
    again:
        sum += j + tries;
        if (sum > x + 40)
            break;
        switch ((sum + x) & 3) {
        case 0:
            continue;
        case 1:
            break;
        default:
            sum++;
        }
        if (++tries < 3)
            goto again;
        sum += 7;
    }
    return sum;
}

int into_blocks(int x) {
    int sum = 0, j = 2;
    if (x % 3 == 0)
        goto inside;
    for (j = 0; j < 4; j++) {
        sum += 10;
    inside:
        sum += j;
    }
    if (x > 5) {
        if (x & 1)
            goto other;
        sum += 100;
    back:
        sum += 200;
    } else {
        sum += 400;
    other:
        sum += 800;
        if (x & 2)
            goto back;
    }
    if (x == 4)
        goto never;
    if (0) {
    never:
        sum = -sum;
    }
    return sum;
}

int between_cases(int x) {
    int sum = 0;
    switch (x & 7) {
    case 0:
    zero:
        sum += 1;
        break;
    case 1:
        sum += 10;
        goto last;
    case 2 ... 4:
        sum += 100;
        if (x > 0)
            goto zero;
    case 5:
    last:
        sum += 1000;
        if (x < -8)
            goto out;
    }
    sum += 5;
out:
    return sum;
}

int duff(int x) {
    int count = abs(x) + 1, turns = (count + 3) / 4, sum = 0;
    switch (count % 4) {
    case 0:
        do {
            sum += 1;
        case 3:
            sum += 10;
        case 2:
            sum += 100;
        default:
            sum += 1000;
        } while (--turns > 0);
    }
    return sum;
}

// case: n=41
// buffer: int8 out[n]
// run: jumps[n](out)
kernel void jumps(global int8 *out) {
    int x = get_global_id(0) - 20;
    out[get_global_id(0)] = (int8)(out_of_loops(x), clean_up(x), backward(x), retry_in_loop(x), into_blocks(x),
                                   between_cases(x), duff(x), 0);
}

// A jump past a store is a guard like any other.
// case: n=37
// buffer: int out[n]
// run: guard[64](n, out)
kernel void guard(int n, global int *out) {
    int i = get_global_id(0);
    if (i >= n)
        goto end;
    out[i] = i * i;
end:;
}
