// Mistakes with labels and with Clang's extensions.

_Static_assert(sizeof(int) == 8, "wide"); // error: fails: wide

constant int outside = ({ 1; }); // error: inside a function

void labels(int x) {
    goto nowhere; // error: unknown label `nowhere`
twice:
    x++;
twice: x++; // error: already a label
    while (x)
        x = ({ break; 1; }); // error: cannot leave a statement expression
    x = ({ goto far; 1; }); // error: unknown label `far`
far:
    switch (x) {
    case 1 ... 5:
    case 5 ... 7: // error: already has this label
        break;
    }
}

void forms(int x, float4 v) {
    x = _Generic(x, float: 1); // error: no case for `int`
    int counts[4] = {[0 ... 3] = x++}; // error: a constant or a variable
    int beyond[4] = {[2 ... 4] = 1}; // error: no such part
    v = __builtin_shufflevector(v, v, 0, 1, 2, 8); // error: cannot take
    x = __builtin_none(x); // error: unknown function
    x = x − 1; // error: U+2212
}
