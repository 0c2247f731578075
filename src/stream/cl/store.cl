// Computes a lazy column.

void body(PARAMETERS, int x, int y, int i) {
    out[i] = IN(x, y);
}
