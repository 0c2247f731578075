// Leaves at each place the position of the last item that goes there, plus one.

void body(PARAMETERS, int x, int y, int i) {
    uint place = INDICES(x, y);
    if (place < places)
        atomic_max(&lasts[place], i + 1);
}
