# Reads the verdicts of `legacy-gpu compile` for the GPU in `gpu`, and fails if a shader was refused or needs more than
# the comment at its end says. Prints how close the bound on instructions is.

# The number before the first of some words in the compiler's statistics.
function measured(words) {
    return match($0, "[0-9]+ (" words ")(,|$)") ? substr($0, RSTART) + 0 : 0
}

function bound(word) {
    return match(comment, word " [0-9]+") ? substr(comment, RSTART + length(word)) + 0 : 0
}

function check(what, need) {
    # The estimates of gles2 are in no GPU's units.
    if (need <= bound(what) || profile == "gles2") return
    printf "%s: %s needs %d %s, not at most %d\n", file, gpu, need, what, bound(what)
    failed = 1
}

$2 != "ok" { print; failed = 1; next }

{
    file = substr($1, 1, length($1) - 1)
    while ((getline line <file) > 0) comment = line
    close(file)
    instructions = measured("alu_groups|instructions|TGSI instructions|inst")
    if (gpu ~ /^r[34]00$/) instructions -= measured("tex")
    check("instructions", instructions)
    check("registers", measured("gprs|temps|TGSI temps") + int((measured("max-temps") + 3) / 4))
    check("constants", measured("consts") + int((measured("immediates") + 3) / 4))
    if (measured("omod") && profile != "gles2") {
        printf "%s: %s folded a literal factor, which Mesa can get wrong\n", file, gpu
        failed = 1
    }
    shaders++; needed += instructions; bounded += bound("instructions")
}

END {
    printf "%s: %d shaders accepted, with %d instructions against a bound of %d\n", gpu, shaders, needed, bounded
    exit failed
}
