// source: kernels/nearest_centre.cl

// case: n=1 dims=1 count=1 | n=1009 dims=7 count=13 | n=512 dims=16 count=32
// bench: n=262144 dims=16 count=32
// buffer: float points[n * dims] = uniform(0, 1)
// buffer: float centres[count * dims] = uniform(0, 1)
// buffer: int nearest[n]
// run: nearest_centre[n](dims, count, points, centres, nearest)
