//! Completes a fixed piece of OpenCL C from `cl/` with columns, functions and sizes, and runs it.
//!
//! A template defines `body`, which `cl/kernel.cl` calls for each element of the outputs. It reads a column as
//! `NAME(x, y)`, calls a user's function as `NAME(a, b)`, and has sizes and outputs as variables.

use super::cache::{self, Source};
use super::column::Column;
use super::element::Type;
use super::function::Call;
use super::fuse::{Body, Position};
use super::shape::Shape;
use super::unit::{Parameter, Passed, Unit};
use crate::{Argument, Device, Error, Level, RawBuffer, Result};

/// A file's name and text.
pub type Template = (&'static str, &'static str);

macro_rules! template {
    ($file:literal) => {
        ($file, include_str!(concat!("cl/", $file)))
    };
}
pub(super) use template;

pub struct Launch<'a> {
    device: &'a Device,
    template: Template,
    level: Level,
    unit: Unit,
    /// The functions and macros that the template uses.
    definitions: String,
}

impl Launch<'_> {
    pub fn new(device: &Device, template: Template) -> Launch<'_> {
        Launch { device, template, level: Level::Stream, unit: Unit::default(), definitions: String::new() }
    }

    /// For a template that has atomics.
    pub fn scattering(device: &Device, template: Template) -> Launch<'_> {
        Launch { level: Level::Extended, ..Launch::new(device, template) }
    }

    pub fn define(&mut self, name: &str, text: &str) -> &mut Self {
        self.definitions += &format!("#define {name} {text}\n");
        self
    }

    pub fn input(&mut self, name: &str, column: &Column) -> &mut Self {
        let mut body = Body::new(&mut self.unit);
        let element = body.element(column, &Position::Cell(["x".into(), "y".into()]));
        let body = body.returning(&element);
        self.helper(name, column.ty().name, "int", &body)
    }

    /// A user's function of two elements.
    pub fn operator(&mut self, name: &str, call: &Call, ty: Type) -> &mut Self {
        let mut body = Body::new(&mut self.unit);
        let result = body.call(call, vec![(ty, "x".into()), (ty, "y".into())]);
        let body = body.returning(&result);
        self.helper(name, call.result, ty.name, &body)
    }

    fn helper(&mut self, name: &str, result: &str, takes: &str, body: &str) -> &mut Self {
        self.definitions += &format!("{result} get_{name}(PARAMETERS, {takes} x, {takes} y) {body}");
        self.define(&format!("{name}(x, y)"), &format!("get_{name}(ARGUMENTS, x, y)"))
    }

    pub fn size(&mut self, name: &str, size: usize) -> &mut Self {
        self.named("int".into(), name, Passed::Size(size))
    }

    pub fn output(&mut self, name: &str, ty: Type, buffer: &RawBuffer) -> &mut Self {
        let ty = format!("global {} *", self.unit.type_name(ty));
        self.named(ty, name, Passed::Buffer(buffer.clone()))
    }

    fn named(&mut self, ty: String, name: &str, passed: Passed) -> &mut Self {
        self.unit.parameters.push(Parameter { ty, name: name.into(), passed });
        self
    }

    fn buffers(&self) -> impl Iterator<Item = &RawBuffer> {
        self.unit.parameters.iter().filter_map(|parameter| match &parameter.passed {
            Passed::Buffer(buffer) => Some(buffer),
            _ => None,
        })
    }

    pub fn reads(&self, buffer: &RawBuffer) -> bool {
        self.buffers().any(|known| known.shares_bytes_with(buffer))
    }

    /// Runs it with a new output, `out`.
    pub fn produce(&mut self, ty: Type, shape: Shape) -> Result<Column> {
        let column = Column::allocate(self.device, ty, shape)?;
        self.output("out", ty, &column.buffer()?).run(shape).map(|()| column)
    }

    /// The kernel is compiled even for an empty shape, so that an error does not depend on the data.
    pub fn run(&mut self, shape: Shape) -> Result<()> {
        if self.buffers().any(|buffer| buffer.device() != self.device) {
            return Err(Error::Invalid("streams that are used together must be on one device".into()));
        }
        let kernel = cache::kernel(self.size("width", shape.width).source())?;
        let arguments = self.unit.parameters.iter().map(|parameter| match &parameter.passed {
            Passed::Size(size) => Argument::from(*size as i32),
            Passed::Word(bytes) => Argument::bytes(bytes),
            Passed::Buffer(buffer) => Argument::from(buffer),
        });
        self.device.run(&kernel, (shape.width, shape.height), arguments.collect::<Vec<_>>())
    }

    fn source(&self) -> Source {
        let Unit { declarations, parameters, headers, .. } = &self.unit;
        let declared: Vec<_> = parameters.iter().map(|Parameter { ty, name, .. }| format!("{ty} {name}")).collect();
        let names: Vec<_> = parameters.iter().map(|parameter| parameter.name.as_str()).collect();
        let sizes = parameters.iter().filter(|parameter| matches!(parameter.passed, Passed::Size(_)));
        let sizes: Vec<_> = sizes.map(|parameter| parameter.name.as_str()).collect();

        let mut text = format!(
            "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n{declarations}\
             #define PARAMETERS {}\n#define ARGUMENTS {}\n#define SIZES ({})\n{}",
            declared.join(", "),
            names.join(", "),
            sizes.join(" | "),
            self.definitions
        );
        let mut headers = headers.clone();
        for (name, template) in [self.template, template!("kernel.cl")] {
            text += &format!("#include \"<stream>/{name}\"\n");
            headers.push((format!("<stream>/{name}"), template.into()));
        }
        Source { text, headers, level: self.level }
    }
}
