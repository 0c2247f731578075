//! Calls of `printf`, as records in [a hidden buffer](crate::printf).

use rustc_hash::FxHashMap;

use super::leaf::Leaf;
use super::pointer::{Object, Pointer};
use super::{Lowering, Result, arithmetic, bytes};
use crate::front::tree::{ExprId, VariableId};
use crate::front::types::{Scalar, Type};
use crate::ir::{AddressSpace, Binary, Change, Hazard, Param, ParamId, ParamKind, Value};
use crate::printf::{Class, Conversion, Format, Printer, ROOM};

#[derive(Default)]
pub struct Printing {
    /// The buffer must come before the `local` variables, so a kernel gets it in a second try, once it is known to print.
    buffer: Option<ParamId>,
    is_reached: bool,
    printer: Printer,
    /// Where each array starts among the printer's strings.
    starts: FxHashMap<VariableId, usize>,
}

impl Printing {
    pub fn has_buffer(&self) -> bool {
        self.buffer.is_some()
    }

    pub fn lacks_buffer(&self) -> bool {
        self.is_reached && !self.has_buffer()
    }

    pub fn into_printer(self) -> Option<Printer> {
        self.buffer.map(|_| self.printer)
    }
}

impl Lowering<'_> {
    pub(super) fn add_print_buffer(&mut self) -> Result<()> {
        let kind =
            ParamKind::Buffer { element: self.data_type(Type::UINT)?, space: AddressSpace::Global, is_const: false };
        self.printing.buffer = Some(ParamId(self.params.len() as u32));
        self.params.push(Param { name: "printf".to_owned(), kind });
        Ok(())
    }

    /// Gives 0, or -1 if there is no room for the record.
    pub(super) fn printf(&mut self, operands: &[ExprId], values: &[Vec<Leaf>]) -> Result<Value> {
        let mut result = self.graph.int(0);
        if self.is_unreachable() {
            return Ok(result);
        }
        self.printing.is_reached = true;
        let Some(buffer) = self.printing.buffer else { return Ok(result) };
        self.hazard(Hazard::Printf, self.span);

        let pointer = values[0][0].pointer();
        for (object, condition) in self.objects(pointer) {
            let (format, span) = (self.format(object, pointer.offset)?, self.span);
            let (wanted, given) = (format.conversions().count(), operands.len() - 1);
            if wanted > given {
                return Err(self.error(format!("the format takes {wanted} value(s), not {given}")));
            }
            let mut record = vec![self.format_number(&format), self.work_item_number()];
            for ((conversion, &operand), value) in format.conversions().zip(&operands[1..]).zip(&values[1..]) {
                self.at(self.tree[operand].span);
                record.extend(self.words(conversion, self.tree[operand].ty, value)?);
            }
            self.at(span);
            let (own, _) = self.under(condition, |lowering| lowering.append(buffer, &record))?;
            result = self.graph.select(condition, own, result);
        }
        Ok(result)
    }

    fn format(&mut self, object: Object, offset: Value) -> Result<Format> {
        let Some(((_, bytes), offset)) = self.constant_bytes(object)?.zip(self.graph.as_const(offset)) else {
            return Err(self
                .error("the format of `printf` must be known when the program is built")
                .help("use a string literal"));
        };
        let text: Vec<u8> = bytes.into_iter().skip(offset as usize).take_while(|&byte| byte != 0).collect();
        Format::parse(&text).map_err(|problem| self.error(problem))
    }

    fn format_number(&mut self, format: &Format) -> Value {
        let formats = &mut self.printing.printer.formats;
        let index = formats.iter().position(|known| known == format).unwrap_or_else(|| {
            formats.push(format.clone());
            formats.len() - 1
        });
        self.graph.int(index as i64 + 1)
    }

    /// An integer is converted to the size that the format names. Programs print `size_t` with `%lu` and with `%d`.
    fn words(&mut self, conversion: &Conversion, ty: Type, value: &[Leaf]) -> Result<Vec<Value>> {
        let from = ty.number().filter(|&(_, lanes)| lanes == conversion.lanes).map(|(scalar, _)| scalar);
        let unsigned = Scalar::unsigned_of_size(conversion.size);
        let (from, to) = match (conversion.class, from) {
            (Class::Pointer, _) if ty.is_pointer() => return Ok(vec![self.address_of(value[0].pointer())?]),
            (Class::String, _) if ty.is_pointer() => return Ok(vec![self.string_offset(value[0].pointer())?]),
            (Class::Float, Some(from)) if from.is_float() => (from, Scalar::Float),
            (Class::Signed, Some(from)) if !from.is_float() => (from, unsigned.signed()),
            (Class::Unsigned | Class::Character, Some(from)) if !from.is_float() => (from, unsigned),
            _ => {
                return Err(self.error(format!(
                    "`{}` cannot print `{}`",
                    conversion.spelling,
                    self.tree.types.name(ty)
                )));
            }
        };
        let mut words = Vec::new();
        for lane in value {
            let number = arithmetic::convert(&mut self.graph, from, to, lane.number());
            words.extend(bytes::scatter(&mut self.graph, to.promoted(), false, number).into_iter().map(|word| word.2));
        }
        Ok(words)
    }

    fn string_offset(&mut self, pointer: Pointer) -> Result<Value> {
        // A null pointer lies past them all.
        let mut start = self.graph.int(i32::MAX);
        for (object, condition) in self.objects(pointer) {
            let Some((variable, bytes)) = self.constant_bytes(object)? else {
                let error = self.error("`%s` prints only string literals and other constant arrays");
                return Err(error.help("print each character with `%c`"));
            };
            let Printing { printer: Printer { strings, .. }, starts, .. } = &mut self.printing;
            let own = *starts.entry(variable).or_insert_with(|| {
                let own = strings.len();
                strings.extend(bytes.into_iter().chain([0]));
                own
            });
            let own = self.graph.int(own as i64);
            start = self.graph.select(condition, own, start);
        }
        Ok(self.graph.binary(Binary::Add, start, pointer.offset))
    }

    fn constant_bytes(&mut self, object: Object) -> Result<Option<(VariableId, Vec<u8>)>> {
        let Object::Variable(variable) = object else { return Ok(None) };
        if !self.tree[variable].is_constant {
            return Ok(None);
        }
        let (fields, leaves) = (self.fields(self.tree[variable].ty)?, self.constant(variable)?);
        self.spend(fields.len())?;
        Ok(self.bytes_of(variable, &fields, &leaves).map(|bytes| (variable, bytes)))
    }

    fn append(&mut self, buffer: ParamId, record: &[Value]) -> Result<Value> {
        let (counter, length) = (self.pointer_to(Object::Param(buffer)), self.graph.int(record.len() as i64));
        let operands = [vec![Leaf::Pointer(counter)], vec![Leaf::Number(length)]];
        let start = self.atomic(Change::Combine(Binary::Add), Scalar::Uint, &operands)?;
        let fits = self.graph.binary_int(Binary::LtU, start, (ROOM + 1).saturating_sub(record.len() as u32));
        let offset = self.graph.binary_int(Binary::Mul, start, 4);
        self.under(fits, |lowering| {
            (1..).zip(record).try_for_each(|(index, &word)| {
                let pointer = Pointer { offset, ..counter }.moved(&mut lowering.graph, 4 * index);
                let place = lowering.place_of(pointer, Type::UINT)?;
                lowering.store(&place, &[Leaf::Number(word)])
            })
        })?;
        let overflows = self.graph.not(fits);
        Ok(arithmetic::from_truth(&mut self.graph, Scalar::Int, overflows, -1))
    }
}
