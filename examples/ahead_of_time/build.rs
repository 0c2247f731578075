//! Checks the kernels for two kinds of GPU, and makes a Rust function of each.

fn main() -> fragcl::Result<()> {
    fragcl::build::Kernels::new("src/signal.cl").profile("gles2").profile("gc-nano").generate()
}
