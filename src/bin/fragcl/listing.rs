//! A buffer or image as text, for `--print`.

use fragcl::Member;

use crate::element::Element;
use crate::files::Shape;
use crate::number::{Encoding, Number};

/// `name = 1, 2, 3`, or with more axes a line for each row: `name[0] = 1, 2, 3`.
pub fn lines<'a>(
    name: &'a str,
    element: &'a Element,
    shape: &'a Shape,
    bytes: &'a [u8],
) -> impl Iterator<Item = String> {
    let (&width, outer) = shape.elements.split_last().unwrap_or((&1, &[]));
    bytes.chunks((width * element.size()).max(1)).enumerate().map(move |(mut number, row)| {
        let mut indices = String::new();
        for &extent in outer.iter().rev() {
            indices.insert_str(0, &format!("[{}]", number % extent));
            number /= extent;
        }
        format!("{name}{indices} = {}", list(row.chunks(element.size()).map(|bytes| one(element, bytes))))
    })
}

fn one(element: &Element, bytes: &[u8]) -> String {
    if !element.members.is_empty() {
        return format!("{{{}}}", list(element.members.iter().map(|member| named(member, bytes))));
    }
    let numbers = bytes.chunks(element.encoding.size()).take(element.width);
    let numbers = list(numbers.map(|bytes| number(element.encoding, bytes)));
    if element.width == 1 { numbers } else { format!("({numbers})") }
}

fn named(member @ Member { name, offset, count, .. }: &Member, record: &[u8]) -> String {
    let element = Element::from(member);
    let items = record[*offset as usize..].chunks(element.size()).take(*count as usize);
    let items = list(items.map(|bytes| one(&element, bytes)));
    let value = if *count == 1 { items } else { format!("[{items}]") };
    if name.is_empty() { value } else { format!("{name}: {value}") }
}

/// A float has the fewest digits that tell it from every other `float`.
fn number(encoding: Encoding, bytes: &[u8]) -> String {
    match encoding.decode(bytes) {
        Number::Float(value) => format!("{:?}", value as f32),
        integer => integer.to_string(),
    }
}

fn list(items: impl Iterator<Item = String>) -> String {
    items.collect::<Vec<_>>().join(", ")
}
