//! Prints a Rust function for each kernel, and the binary that they run.
//!
//! Every path starts at a crate, so that no name of the user's can hide it.

use super::names::identifiers;
use crate::api::rust_type;
use crate::{AddressSpace, DataType, Kernel, Level, ParamKind};

/// Rust's keywords, and the names that a function or a parameter would clash with.
const RESERVED: &str = "_ Self abstract as async await become box break const continue crate do dyn else enum extern \
    false final fn for gen if impl in let loop macro match mod move mut override priv pub ref return self static \
    struct super trait true try type typeof unsafe unsized use virtual where while yield Err None Ok Some PROGRAM";

pub fn module(kernels: &[Kernel], binary: &[u8], level: Level) -> String {
    let reserved: Vec<&str> = RESERVED.split(' ').collect();
    let names = identifiers(kernels.iter().map(Kernel::name), &reserved);
    let functions: String =
        kernels.iter().zip(names).map(|(kernel, name)| function(kernel, &name, &reserved)).collect();
    format!(
        "// Made by fragcl::build.\n\n\
         /// The program that the functions beside it launch.\n\
         #[allow(dead_code)]\n\
         pub static PROGRAM: ::fragcl::build::Embedded =\n    \
         ::fragcl::build::Embedded::new(b\"{}\", ::fragcl::Level::{level:?});\n{functions}",
        binary.escape_ascii()
    )
}

fn function(kernel: &Kernel, name: &str, reserved: &[&str]) -> String {
    let reserved = [reserved, &["device", "range"]].concat();
    let names = identifiers(kernel.parameters().iter().map(|parameter| parameter.name.as_str()), &reserved);
    let (mut parameters, mut arguments) = (String::new(), String::new());
    for (index, (parameter, name)) in kernel.parameters().iter().zip(names).enumerate() {
        parameters += &format!("    {name}: {},\n", parameter_type(&parameter.kind, kernel.writes(index)));
        let is_local = matches!(parameter.kind, ParamKind::Buffer { space: AddressSpace::Local, .. });
        arguments += &format!("        ::fragcl::Argument::{}({name}),\n", if is_local { "local" } else { "from" });
    }
    format!(
        "\n/// Launches the kernel `{kernel}`.\n\
         #[allow(dead_code, non_snake_case, clippy::all)]\n\
         pub fn {name}(\n    \
             device: &::fragcl::Device,\n    \
             range: impl ::std::convert::Into<::fragcl::Range>,\n\
             {parameters}\
         ) -> ::fragcl::Result<()> {{\n    \
             device.run(&PROGRAM.kernel({kernel:?})?, range, &[\n{arguments}    ])\n\
         }}\n",
        kernel = kernel.name()
    )
}

fn parameter_type(parameter: &ParamKind, is_written: bool) -> String {
    // A struct's size is checked at the launch.
    let data = |ty: &DataType| rust_type(ty, "::fragcl::half::").unwrap_or("impl ::fragcl::bytemuck::Pod".into());
    let reference = if is_written { "&mut " } else { "&" };
    match parameter {
        ParamKind::Value(ty) => data(ty),
        ParamKind::Buffer { space: AddressSpace::Local, .. } => "usize".into(),
        ParamKind::Buffer { element, .. } => format!("{reference}::fragcl::Buffer<{}>", data(element)),
        ParamKind::Image { .. } => format!("{reference}::fragcl::Image"),
        ParamKind::Sampler => "::fragcl::Sampler".into(),
    }
}
