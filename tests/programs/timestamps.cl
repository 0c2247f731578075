// Nanoseconds since 1970, before and after it, to a civil date.

typedef struct { short year; uchar month, day; int second; } Date;

long floor_divide(long a, long b) { return a / b - (a % b < 0); }

kernel void civil(global const long *nanoseconds, global Date *dates) {
    int i = get_global_id(0);
    long seconds = floor_divide(nanoseconds[i], 1000000000L);
    int days = floor_divide(seconds, 86400), z = days + 719468;
    int era = z / 146097, day = z % 146097;
    int year = (day - day / 1460 + day / 36524 - day / 146096) / 365;
    day -= 365 * year + year / 4 - year / 100;
    int month = (5 * day + 2) / 153;
    dates[i].day = day - (153 * month + 2) / 5 + 1;
    dates[i].month = month < 10 ? month + 3 : month - 9;
    dates[i].year = year + era * 400 + (month >= 10);
    dates[i].second = seconds - days * 86400L;
}

// case:
// buffer: long nanoseconds[131] = random
// buffer: {short, uchar, uchar, int} dates[131]
// run: civil[131](nanoseconds, dates)
