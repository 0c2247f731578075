//! Builds a case from its directives, one at a time.

use std::str::FromStr;

use fragcl::{ImageFormat, ImageType, Sampler};

use super::Result;
use super::case::{Argument, Buffer, Case, Image, Launch, Need, Shape, Step};
use super::compare::Tolerance;
use super::cursor::Cursor;
use super::data::Data;
use super::types::{Number, Scalar, Type};

pub const KEYWORDS: [&str; 8] = ["buffer", "image", "run", "write", "expect", "tolerance", "needs", "fails"];

pub fn apply(case: &mut Case, keyword: &str, mut cursor: Cursor) -> Result<()> {
    match keyword {
        "buffer" => case.buffers.push(buffer(cursor.type_name()?, &mut cursor)?),
        "image" => case.buffers.push(image(&mut cursor)?),
        "run" => case.steps.extend(launches(&case.buffers, &mut cursor)?.into_iter().map(Step::Launch)),
        "write" => case.steps.push(write(case, &mut cursor)?),
        "expect" => expect(named_buffer(case, &mut cursor)?, &mut cursor)?,
        "tolerance" => {
            let buffer = named_buffer(case, &mut cursor)?;
            return tolerance(cursor).map(|tolerance| buffer.tolerance = tolerance);
        }
        "needs" => return need(cursor.rest()).map(|need| case.needs.push(need)),
        _ => {
            case.refusal = Some(cursor.rest().to_owned());
            return Ok(());
        }
    }
    if cursor.rest().is_empty() { Ok(()) } else { cursor.expected("the end of the line") }
}

fn need(text: &str) -> Result<Need> {
    match text {
        "NaN" => Ok(Need::Nan),
        "-0" => Ok(Need::NegativeZero),
        "rounding to nearest" => Ok(Need::RoundingToNearest),
        _ => Err("a case can need `NaN`, `-0` or `rounding to nearest`".into()),
    }
}

/// One of OpenCL's constants, whose name after `prefix` is the name that fragcl knows it by.
fn constant<T: FromStr<Err = fragcl::Error>>(prefix: &str, cursor: &mut Cursor) -> Result<T> {
    let token = cursor.take();
    Ok(token.strip_prefix(prefix).unwrap_or(token).parse()?)
}

fn named_buffer<'a>(case: &'a mut Case, cursor: &mut Cursor) -> Result<&'a mut Buffer> {
    let index = buffer_index(case, cursor)?;
    Ok(&mut case.buffers[index])
}

fn buffer_index(case: &Case, cursor: &mut Cursor) -> Result<usize> {
    let name = cursor.take();
    Ok(case.buffers.iter().position(|buffer| buffer.name == name).ok_or(format!("no buffer is called `{name}`"))?)
}

/// buffer = name extents data
fn buffer(element: Type, cursor: &mut Cursor) -> Result<Buffer> {
    let name = cursor.take().to_owned();
    let extents = cursor.extents()?;
    let data = cursor.data()?;
    let (length, shape) = match (&extents[..], &data) {
        ([], Data::List(numbers)) => (numbers.len().div_ceil(element.fields.len()), Shape::Flat),
        (&[length], _) => (length, Shape::Flat),
        (&[width, height], _) => (width * height, Shape::Rows { width, height }),
        _ => return Err("a buffer needs a length, a width and a height, or a list".into()),
    };
    let contents = filled(&data, &element, length, &name)?;
    Ok(Buffer { name, element, shape, contents, expected: None, tolerance: Tolerance::default() })
}

fn filled(data: &Data, element: &Type, length: usize, name: &str) -> Result<Vec<u8>> {
    match data {
        Data::List(numbers) if numbers.len() > length * element.fields.len() => {
            Err(format!("the list is longer than `{name}`").into())
        }
        _ => Ok(data.bytes(element, length, name)),
    }
}

/// image = image-type? order channel-type name extents data
fn image(cursor: &mut Cursor) -> Result<Buffer> {
    let image_type = ImageType::ALL.iter().copied().find(|each| cursor.eat(each.name())).unwrap_or(ImageType::D2);
    let format = ImageFormat { order: constant("CL_", cursor)?, channel_type: constant("CL_", cursor)? };
    let pixel = format!("{:?}{}", format.channel_type.scalar(), format.order.channels()).to_lowercase();
    let element = Type::named(&pixel).ok_or("the pixel has no type")?;
    let (name, extents) = (cursor.take().to_owned(), cursor.extents()?);
    if extents.len() != image_type.axes() {
        return Err(format!("an `{}` has {} extents", image_type.name(), image_type.axes()).into());
    }
    let contents = filled(&cursor.data()?, &element, extents.iter().product(), &name)?;
    let shape = Shape::Image(Image { image_type, size: padded(&extents, 1), format });
    Ok(Buffer { name, element, shape, contents, expected: None, tolerance: Tolerance::default() })
}

fn expect(buffer: &mut Buffer, cursor: &mut Cursor) -> Result<()> {
    buffer.expected = Some(filled(&cursor.data()?, &buffer.element, buffer.length(), &buffer.name)?);
    Ok(())
}

/// write = name ("[" number "]" ("offset" "[" number "]")?)? data
fn write(case: &Case, cursor: &mut Cursor) -> Result<Step> {
    let index = buffer_index(case, cursor)?;
    let buffer = &case.buffers[index];
    let counts = if cursor.peek() == "[" { cursor.extents()? } else { vec![buffer.length()] };
    let offsets = if cursor.eat("offset") { cursor.extents()? } else { vec![0] };
    let (&[count], &[first]) = (&counts[..], &offsets[..]) else {
        return Err("a write has one length and one offset".into());
    };
    if count == 0 || first + count > buffer.length() {
        return Err(format!("the write is empty, or ends outside `{}`", buffer.name).into());
    }
    // The name seeds random data, which must differ from what the buffer had and from every other write.
    let name = format!("{} at step {}", buffer.name, case.steps.len());
    let bytes = filled(&cursor.data()?, &buffer.element, count, &name)?;
    Ok(Step::Write { buffer: index, start: first * buffer.element.size, bytes })
}

/// tolerance = factor "ulp"? ("+" factor "ulp"?)* ":" reason
fn tolerance(mut cursor: Cursor) -> Result<Tolerance> {
    let mut tolerance = Tolerance::default();
    loop {
        let amount = cursor.factor()?.to_f64();
        *if cursor.eat("ulp") { &mut tolerance.ulps } else { &mut tolerance.absolute } += amount;
        if !cursor.eat("+") {
            break;
        }
    }
    if cursor.eat(":") && !cursor.rest().is_empty() { Ok(tolerance) } else { cursor.expected("`:` and a reason") }
}

/// launches = (factor "times")? launch (";" launch)*
fn launches(buffers: &[Buffer], cursor: &mut Cursor) -> Result<Vec<Launch>> {
    let mut ahead = *cursor;
    let mut times = 1;
    if let Ok(count) = ahead.factor()
        && ahead.eat("times")
    {
        (times, *cursor) = (count.to_i128(), ahead);
    }
    let mut sequence = vec![launch(buffers, cursor)?];
    while cursor.eat(";") {
        sequence.push(launch(buffers, cursor)?);
    }
    Ok((0..times).flat_map(|_| sequence.clone()).collect())
}

/// launch = name extents "(" (argument ("," argument)*)? ")" ("offset" extents)? ("local" extents)?
fn launch(buffers: &[Buffer], cursor: &mut Cursor) -> Result<Launch> {
    let kernel = cursor.take().to_owned();
    let global = cursor.extents()?;
    if !(1..=3).contains(&global.len()) {
        return Err("a range has one to three extents".into());
    }
    cursor.require("(")?;
    let arguments = cursor.list(")", |cursor| argument(buffers, cursor))?;
    let offset = if cursor.eat("offset") { cursor.extents()? } else { Vec::new() };
    let local = if cursor.eat("local") { Some(cursor.extents()?) } else { None };
    if local.as_ref().is_some_and(|local| local.len() != global.len()) {
        return Err("a local size has as many extents as the range".into());
    }
    Ok(Launch { kernel, global, offset: padded(&offset, 0), local: local.map(|local| padded(&local, 1)), arguments })
}

fn padded(extents: &[usize], unused: usize) -> [usize; 3] {
    std::array::from_fn(|dimension| extents.get(dimension).copied().unwrap_or(unused))
}

/// argument = name | "sampler" sampler | "local" "(" number ")" | type "(" number ("," number)* ")" | number
fn argument(buffers: &[Buffer], cursor: &mut Cursor) -> Result<Argument> {
    if let Some(index) = buffers.iter().position(|buffer| cursor.eat(&buffer.name)) {
        return Ok(Argument::Buffer(index));
    }
    if cursor.eat("sampler") {
        return sampler(cursor).map(Argument::Sampler);
    }
    if cursor.eat("local") {
        cursor.require("(")?;
        let bytes = cursor.number()?.to_i128().try_into()?;
        return cursor.require(")").map(|()| Argument::Local(bytes));
    }
    let (value_type, numbers) = if cursor.peek() == "{" || Type::named(cursor.peek()).is_some() {
        let value_type = cursor.type_name()?;
        cursor.require("(")?;
        (value_type, cursor.list(")", Cursor::number)?)
    } else {
        let number = cursor.number()?;
        (Type::vector(if matches!(number, Number::Float(_)) { Scalar::FLOAT } else { Scalar::INT }, 1), vec![number])
    };
    Ok(Argument::Value(filled(&Data::List(numbers), &value_type, 1, "the argument")?))
}

/// sampler = "(" ("CL_TRUE" | "CL_FALSE") "," address-mode "," filter ")"
fn sampler(cursor: &mut Cursor) -> Result<Sampler> {
    cursor.require("(")?;
    let normalized = cursor.eat("CL_TRUE") || cursor.require("CL_FALSE").map(|()| false)?;
    cursor.require(",")?;
    let address = constant("CL_ADDRESS_", cursor)?;
    cursor.require(",")?;
    let filter = constant("CL_FILTER_", cursor)?;
    cursor.require(")").map(|()| Sampler { normalized, address, filter })
}
