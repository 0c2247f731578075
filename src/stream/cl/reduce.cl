// Folds each BLOCK elements of a row, or of a column if DOWN, as a balanced tree. A line has `len` elements.

ITEM fold_1(PARAMETERS, int line, int first) {
    return DOWN ? IN(line, first) : IN(first, line);
}

#define FOLD(whole, part)                                                                          \
    ITEM fold_##whole(PARAMETERS, int line, int first) {                                           \
        ITEM left = fold_##part(ARGUMENTS, line, first);                                           \
        return first + part < len ? COMBINE(left, fold_##part(ARGUMENTS, line, first + part)) : left; \
    }

FOLD(2, 1)
FOLD(4, 2)
FOLD(8, 4)

void body(PARAMETERS, int x, int y, int i) {
    int line = DOWN ? x : y, first = BLOCK * (DOWN ? y : x);
    out[i] = BLOCK == 8 ? fold_8(ARGUMENTS, line, first) : fold_4(ARGUMENTS, line, first);
}
