// Levenshtein distance of each word from one pattern, with a row of the table in a private array.

enum { LONGEST = 12 };

kernel void distance_to(constant char *pattern, int pattern_length, global const char *words, global uchar *distances) {
    global const char *word = words + get_global_id(0) * LONGEST;
    uchar row[LONGEST + 1];
    for (int j = 0; j <= pattern_length; j++)
        row[j] = j;
    for (int i = 0; i < LONGEST && word[i] != '\0'; i++) {
        uchar diagonal = row[0]++;
        for (int j = 1; j <= pattern_length; j++) {
            uchar above = row[j];
            row[j] = min(min(above, row[j - 1]) + 1, diagonal + (word[i] != pattern[j - 1]));
            diagonal = above;
        }
    }
    distances[get_global_id(0)] = row[pattern_length];
}

// case: length=1 | length=9
// buffer: char pattern[length] = uniform(1, 6)
// buffer: char words[12 * 101] = uniform(0, 6)
// buffer: uchar distances[101]
// run: distance_to[101](pattern, length, words, distances)
