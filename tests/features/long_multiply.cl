// source: tests/programs/splitmix.cl

// case: n=131
// bench: n=1024 | n=262144 | n=262143
// buffer: ulong state[n] = random
// buffer: ulong below[n]
// buffer: float unit[n]
// run: draw[n](state, ulong(1000000000000), below, unit)
