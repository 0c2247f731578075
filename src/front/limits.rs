//! The sizes past which a program is refused, so that no input costs unbounded time or memory.

/// Bytes of source, counting a header each time that it is included.
pub const SOURCE_BYTES: usize = 16 << 20;

/// Tokens that are read from files or copied in expanding macros.
pub const TOKENS: usize = 4 << 20;

/// Bytes in the tokens that `#` and `##` make.
pub const MADE_BYTES: usize = 16 << 20;

/// Files that include each other.
pub const INCLUDE_DEPTH: usize = 200;

/// Statements, brackets and macro arguments inside each other. A chain of `else if` counts one for each link.
pub const NESTING: usize = 16_384;

/// Tests of a label that `goto`s need, and elements that a range of designators or a `memset` fills.
pub const IMPLIED_NODES: usize = 2 << 20;

/// Pointers, arrays and structs inside each other.
pub const TYPE_DEPTH: u32 = 64;

/// Bytes in one type.
pub const TYPE_BYTES: u64 = 4 << 20;

/// Operators and calls that wait for an operand: about the number of terms in one expression.
pub const EXPRESSION_DEPTH: usize = 50_000;

/// Scalars in the private variables that a kernel has in scope at once.
pub const PRIVATE_SCALARS: usize = 32_768;

/// Steps in lowering one kernel with its calls inlined. A step is about one operation on one scalar.
pub const KERNEL_STEPS: usize = 4 << 20;

/// Steps in lowering all the kernels and constant expressions of a program.
pub const PROGRAM_STEPS: usize = 32 << 20;

/// Nodes in the IR of one kernel.
pub const NODES: usize = 1 << 20;

/// Errors reported in one run.
pub const ERRORS: usize = 20;

/// Warnings reported in one run.
pub const WARNINGS: usize = 100;

/// Runs one level of a recursion whose depth the input decides, moving to a larger stack if need be.
pub fn with_stack<T>(level: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(256 << 10, 4 << 20, level)
}
