// A state machine counts the words and numbers in each line of text.

typedef enum { SPACE, WORD, NUMBER = 5, COMMENT } State;

State classify(char c) {
    switch (c) {
    case ' ':
    case ',':
    case '.':
        return SPACE;
    case '#':
        return COMMENT;
    default:
        return c >= '0' && c <= '9' ? NUMBER : WORD;
    }
}

kernel void count_tokens(global const char *text, int columns, global uchar2 *counts) {
    uchar words = 0, numbers = 0;
    State state = SPACE;
    int column = 0;
    do {
        State next = classify(text[get_global_id(0) * columns + column]);
        if (next == state)
            continue;
        switch (next) {
        case NUMBER:
            if (state == WORD)
                continue;
            numbers++;
            // A number is a word too.
        case WORD:
            words++;
            break;
        default:
            break;
        }
        state = next;
    } while (state != COMMENT && ++column < columns);
    counts[get_global_id(0)] = (uchar2)(words, numbers);
}

// case:
// buffer: char text[149 * 30] = uniform(32, 64)
// buffer: uchar2 counts[149]
// run: count_tokens[149](text, 30, counts)
