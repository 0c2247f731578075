//! A binary as an array in C.

use super::names::identifiers;

/// A C header that defines `NAME_fcl`, the bytes of a binary for `clCreateProgramWithBinary`.
pub fn c_header(name: &str, binary: &[u8]) -> String {
    let symbol = identifiers([format!("{name}_fcl").as_str()].into_iter(), &[]).concat();
    let guard = format!("{}_H", symbol.to_uppercase());
    let row = |bytes: &[u8]| format!("   {}\n", bytes.iter().map(|byte| format!(" {byte:#04x},")).collect::<String>());
    let rows: String = binary.chunks(16).map(row).collect();
    format!(
        "/* A program binary for clCreateProgramWithBinary, made by `fragcl build`. */\n\
         #ifndef {guard}\n#define {guard}\n\n\
         static const unsigned char {symbol}[{}] = {{\n{rows}}};\n\n#endif\n",
        binary.len()
    )
}
