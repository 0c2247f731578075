//! The words of each refusal: the rule that the kernel breaks, and a way to rewrite it.

use crate::diagnostic::{Diagnostic, ReportKind, Span};
use crate::ir::{Hazard, Kernel, Op, ParamId, ParamKind, Value};

/// Why an index is not the work-item's own element.
#[derive(Clone, Copy, Debug)]
pub enum Fault {
    Data,
    Loop,
    NotAffine,
    Shifted,
    Strided,
    Shared,
    HugeElement { size: i32, limit: i32 },
}

/// One refusal for each place in the source, although a vector's store is several nodes.
pub fn accesses(kernel: &Kernel, mut faults: Vec<(Value, ParamId, Fault)>) -> Vec<Diagnostic> {
    let is_load = |access: Value| matches!(kernel.graph[access].op, Op::Load { .. });
    faults.sort_by_key(|&(access, ..)| (is_load(access), access));
    let mut spans = rustc_hash::FxHashSet::default();
    faults.retain(|&(access, ..)| spans.insert(kernel.graph.span(access)));
    faults.sort_by_key(|&(access, ..)| access);
    let refuse = |(access, param, fault): (Value, ParamId, Fault)| {
        if is_load(access) { foreign_read(kernel, access, param) } else { foreign_store(kernel, access, param, fault) }
    };
    faults.into_iter().map(refuse).collect()
}

fn foreign_read(kernel: &Kernel, access: Value, param: ParamId) -> Diagnostic {
    let name = &kernel.params[param.index()].name;
    Diagnostic::new(
        ReportKind::Subset,
        kernel.graph.span(access),
        format!("this reads another work-item's element of `{name}`"),
    )
    .label("rule 3: a buffer that is written may be read only at the work-item's own element")
    .help(format!("read from a second buffer that holds the old `{name}`, and swap the two between launches"))
}

fn foreign_store(kernel: &Kernel, access: Value, param: ParamId, fault: Fault) -> Diagnostic {
    let (span, param) = (kernel.graph.span(access), &kernel.params[param.index()]);
    let name = &param.name;
    let (how, help) = match fault {
        Fault::HugeElement { size, limit } => {
            return Diagnostic::new(
                ReportKind::Subset,
                span,
                format!("an element of `{name}` has {size} bytes, and the limit is {limit}"),
            )
            .help("give each part of the element a work-item of its own");
        }
        Fault::Data => {
            ("at an index that depends on data", "give each output element a work-item that gathers its value")
        }
        Fault::Loop => ("at an index that changes in a loop", "make the loop a dimension of the range"),
        Fault::NotAffine => (
            "at an index that is not a plain sum of the global ids",
            "invert the mapping: write at the global id, and compute where to read from",
        ),
        Fault::Shifted => {
            ("beside this work-item's own element", "move the offset to the reads, or use a global offset")
        }
        Fault::Strided => (
            "with a stride, so not at this work-item's own element",
            "launch one work-item for each element, with `get_global_id(0)` as the column, or use a vector or struct type",
        ),
        Fault::Shared => (
            "at an index without `get_global_id(0)`, which work-items would share",
            "give each work-item an element of its own; to combine values, let one work-item loop over them",
        ),
    };
    let own = match param.kind {
        ParamKind::Image { .. } => "the pixel at its global ids".into(),
        _ => format!("`{name}[x]` or `{name}[y * width + x]`"),
    };
    Diagnostic::new(ReportKind::Subset, span, format!("`{name}` is written {how}"))
        .label(format!("rule 1: a work-item can write only its own element, {own}"))
        .help(help)
}

pub fn hazards(kernel: &Kernel) -> Vec<Diagnostic> {
    let mut spans = rustc_hash::FxHashSet::default();
    let refuse = |&(hazard, span): &(Hazard, _)| {
        let (what, help) = match hazard {
            Hazard::GroupQuery => ("work-group ids and sizes", "use `get_global_id` and `get_global_size`"),
            Hazard::LocalMemory => {
                ("`local` memory", "read from the global buffer: the texture cache does the sharing")
            }
            Hazard::Barrier => ("barriers", "split the kernel at the barrier, and launch the two parts in turn"),
            Hazard::PrivateArray => unreachable!("only the extended level gets this form of a kernel"),
            Hazard::Printf => ("`printf`", "use the extended level, or write the values to a buffer"),
            Hazard::Atomic => ("atomics", "give each output element a work-item that gathers its value"),
        };
        Diagnostic::new(ReportKind::Subset, span, format!("a fragment shader has no {what}"))
            .label("rule 4: work-items cannot know their work-group, nor each other")
            .help(help)
    };
    kernel.hazards.iter().filter(|&&(_, span)| spans.insert(span)).map(refuse).collect()
}

pub fn too_many_outputs(kernel: &Kernel, limit: usize) -> Diagnostic {
    let (param, memory) = kernel.outputs[limit];
    let (name, count) = (&kernel.params[param.index()].name, kernel.outputs.len());
    Diagnostic::new(ReportKind::Subset, kernel.graph.span(memory), format!("`{}` writes {count} buffers", kernel.name))
        .label(format!("rule 5: at most eight output buffers, and `{name}` is the ninth"))
        .help("split the kernel in two, or join outputs into a vector or struct type")
}

/// A store reaches `byte` of `len`, in elements of `size`. Only a launch can show that.
pub fn out_of_bounds(span: Span, name: &str, byte: i128, len: u32, size: u32) -> Diagnostic {
    let place = if byte < 0 { "before the start" } else { "past the end" };
    let (index, count) = (byte.div_euclid(size.into()), len / size);
    let unit = if size == 1 { "bytes" } else { "elements" };
    Diagnostic::new(ReportKind::Launch, span, format!("this launch writes {place} of `{name}`"))
        .label(format!("the index reaches {index}, and `{name}` has {count} {unit}"))
        .help("use a larger buffer or a smaller range, or guard the store with `if (i < n)`")
}
