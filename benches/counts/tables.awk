# Reads gpu.js.counts, then a line for each shader: kernel, GPU, author, work-items, and either what executed.awk prints
# or `-`. Prints the tables.

function ratio(value) {
    return sprintf(value < 0.1 ? "%.3fx" : "%.2fx", value)
}

function figure(value) {
    if (value ~ /^[-a-z]/) return value == "-" ? "does not fit" : value
    return sprintf(value >= 100 || value == int(value) ? "%.0f" : "%.3g", value)
}

function heading(title,    g) {
    printf "\n%s\n\n| |", title
    for (g = 2; g <= columns; g++) printf " %s |", gpus[g]
    printf "\n| --- |"
    for (g = 2; g <= columns; g++) printf " --: |"
    split("", logarithms); split("", pairs)
}

function cell(g, own, other) {
    printf " %s / %s", figure(own), figure(other)
    if (own + 0 && other + 0) {
        printf " = %s", ratio(own / other)
        logarithms[g] += log(own / other); pairs[g]++
    }
    printf " |"
}

function mean(    g) {
    printf "\n| geometric mean |"
    for (g = 2; g <= columns; g++) printf " %s |", pairs[g] ? ratio(exp(logarithms[g] / pairs[g])) : ""
    print ""
}

function total(sums, k, g, author,    key) {
    key = kernels[k] SUBSEP gpus[g] SUBSEP author
    return key in uncounted ? uncounted[key] : key in sums ? sums[key] : "refused"
}

function beside_hand(title, sums,    k, g) {
    heading(title " for each work-item: fragcl / by hand")
    for (k = 1; k <= rows; k++) {
        printf "\n| %s |", kernels[k]
        for (g = 2; g <= columns; g++) cell(g, total(sums, k, g, "fragcl"), total(sums, k, g, "hand"))
    }
    mean()
}

/^#/ { next }
$1 == "kernel" { columns = split($0, gpus); next }
NR == FNR { for (g = 2; g <= NF; g++) rival[$1, g] = $g; next }

!seen[$1]++ { kernels[++rows] = $1 }
NF == 5 { uncounted[$1, $2, $3] = $5; next }
{ executed[$1, $2, $3] += $5 / $4; fetched[$1, $2, $3] += $6 / $4; size[$1, $2, $3] += $7 * $8 / $4 }

END {
    print "Every loop runs to its bound, and both sides of a branch count. The units are each compiler's own."
    print "On mali400 floats have 16 bits: fragcl keeps integers exact there, and the other shaders do not."
    beside_hand("Instructions executed", executed)
    beside_hand("Fetches", fetched)
    heading("Instructions for each work-item, with a loop counted once: fragcl / GPU.js")
    for (k = 1; k <= rows; k++) {
        if (!((kernels[k], 2) in rival)) continue
        printf "\n| %s |", kernels[k]
        for (g = 2; g <= columns; g++) cell(g, total(size, k, g, "fragcl"), rival[kernels[k], g])
    }
    mean()
}
