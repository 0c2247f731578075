//! NumPy's records as a kernel's structs or vectors.
//!
//! Fields go to the members of their names. Where the names differ, each number must already lie where the struct has it.

use npyz::{DType, Endianness, Field, TypeChar};

use super::npy::encoding;
use crate::element::Element;
use crate::number::Encoding;

/// One number of a record.
#[derive(Clone, Copy)]
struct Slot {
    offset: usize,
    encoding: Encoding,
    is_big_endian: bool,
}

/// A number, and where it goes in the element.
struct Move {
    from: Slot,
    offset: usize,
    encoding: Encoding,
}

pub fn convert(dtype: &DType, records: &[u8], element: &Element) -> Result<Vec<u8>, String> {
    if records.is_empty() {
        return Ok(Vec::new());
    }
    let mut moves = Vec::new();
    plan(dtype, 0, (element, 1), 0, &mut moves)?;
    let (mut bytes, mut own, mut new) = (Vec::new(), Vec::new(), Vec::new());
    for (index, record) in records.chunks_exact(size(dtype)).enumerate() {
        bytes.resize((index + 1) * element.size(), 0);
        for &Move { from, offset, encoding } in &moves {
            record[from.offset..][..from.encoding.size()].clone_into(&mut own);
            if from.is_big_endian {
                own.reverse();
            }
            if from.encoding != encoding {
                let number = from.encoding.decode(&own);
                let unfit = || format!("the value {number} in record {index} does not fit `{}`", element.name);
                new.clear();
                encoding.encode(number, &mut new).ok_or_else(unfit)?;
                own.clone_from(&new);
            }
            bytes[index * element.size() + offset..][..own.len()].copy_from_slice(&own);
        }
    }
    Ok(bytes)
}

/// Adds the moves that fill `count` elements at `to` from a value at `from`.
fn plan(
    dtype: &DType,
    from: usize,
    (element, count): (&Element, usize),
    to: usize,
    moves: &mut Vec<Move>,
) -> Result<(), String> {
    if let DType::Array(length, inner) = dtype
        && element.is_struct
        && *length > 0
        && count.is_multiple_of(*length as usize)
    {
        let each = count / *length as usize;
        let item =
            |index| plan(inner, from + index * size(inner), (element, each), to + index * each * element.size(), moves);
        return (0..*length as usize).try_for_each(item);
    }
    let fields = fields(dtype, from);
    let field_of = |name: &str| fields.iter().find(|(field, _)| field.name == name);
    if count == 1
        && !element.members.is_empty()
        && element.members.iter().all(|member| field_of(&member.name).is_some())
    {
        for (member, (field, from)) in element.members.iter().filter_map(|it| Some((it, field_of(&it.name)?))) {
            let target = (&Element::from(member), member.count as usize);
            let planned = plan(&field.dtype, *from, target, to + member.offset as usize, moves);
            planned.map_err(|problem| format!("in the field `{}`, {problem}", field.name))?;
        }
        return Ok(());
    }

    let mut slots = Vec::new();
    add_slots(dtype, from, &mut slots)?;
    if !element.is_struct {
        let lanes = [element.width, element.slots()].into_iter().find(|lanes| lanes * count == slots.len());
        let lanes = lanes.ok_or_else(|| format!("{} numbers do not make {count} `{}`", slots.len(), element.name))?;
        let offset = |index: usize| to + index / lanes * element.size() + index % lanes * element.encoding.size();
        moves.extend(slots.into_iter().enumerate().map(|(index, from)| Move {
            from,
            offset: offset(index),
            encoding: element.encoding,
        }));
        return Ok(());
    }

    if size(dtype) != count * element.size() {
        return Err(format!(
            "its records have {} bytes, but `{}` has {}",
            size(dtype),
            element.name,
            count * element.size()
        ));
    }
    let is_bytes = slots.iter().all(|slot| slot.encoding == Encoding::Unsigned(1));
    let is_misplaced =
        |member: &fragcl::Member| field_of(&member.name).is_some_and(|it| it.1 != from + member.offset as usize);
    let agrees = is_bytes || (0..count).all(|index| lies_at(element, from + index * element.size(), &slots));
    if !agrees || element.members.iter().any(is_misplaced) {
        let members: Vec<String> =
            element.members.iter().map(|it| format!("{} {}", it.data_type.name, it.name)).collect();
        return Err(format!(
            "the records {} do not match `{}`, which has: {}",
            dtype.descr(),
            element.name,
            members.join(", ")
        ));
    }
    moves.extend(slots.into_iter().map(|slot| Move {
        from: slot,
        offset: to + slot.offset - from,
        encoding: slot.encoding,
    }));
    Ok(())
}

/// Whether each of an element's numbers is among the slots. What has no members, as a union has none, takes anything.
fn lies_at(element: &Element, start: usize, slots: &[Slot]) -> bool {
    let is_there = |offset| {
        let slot = slots.binary_search_by_key(&offset, |slot| slot.offset).map(|found| slots[found].encoding);
        match (slot, element.encoding) {
            (Ok(Encoding::Signed(a) | Encoding::Unsigned(a)), Encoding::Signed(b) | Encoding::Unsigned(b)) => a == b,
            (slot, wanted) => slot == Ok(wanted),
        }
    };
    if !element.is_struct {
        return (0..element.width).all(|lane| is_there(start + lane * element.encoding.size()));
    }
    element.members.iter().all(|member| {
        let inner = Element::from(member);
        (0..member.count as usize)
            .all(|index| lies_at(&inner, start + member.offset as usize + index * inner.size(), slots))
    })
}

/// The named fields of a record at some offset, with their own offsets. Those without a name are padding.
fn fields(dtype: &DType, mut offset: usize) -> Vec<(&Field, usize)> {
    let DType::Record(fields) = dtype else { return Vec::new() };
    let placed = fields.iter().map(|field| {
        offset += size(&field.dtype);
        (field, offset - size(&field.dtype))
    });
    placed.filter(|(field, _)| !field.name.is_empty()).collect()
}

fn add_slots(dtype: &DType, offset: usize, slots: &mut Vec<Slot>) -> Result<(), String> {
    match dtype {
        _ if size(dtype) == 0 => {}
        DType::Record(_) => {
            fields(dtype, offset).into_iter().try_for_each(|(field, at)| add_slots(&field.dtype, at, slots))?
        }
        DType::Array(_, inner) => {
            (offset..offset + size(dtype)).step_by(size(inner)).try_for_each(|at| add_slots(inner, at, slots))?
        }
        DType::Plain(plain) => {
            let is_bytes = matches!(plain.type_char(), TypeChar::ByteStr | TypeChar::RawData);
            let encoding = if is_bytes { Some(Encoding::Unsigned(1)) } else { encoding(plain) };
            let encoding = encoding.ok_or_else(|| format!("the type {} is not supported", dtype.descr()))?;
            let is_big_endian = plain.endianness() == Endianness::Big;
            let starts = (offset..offset + size(dtype)).step_by(encoding.size());
            slots.extend(starts.map(|offset| Slot { offset, encoding, is_big_endian }));
        }
    }
    Ok(())
}

/// The whole record has a size, so each of its parts has.
fn size(dtype: &DType) -> usize {
    dtype.num_bytes().unwrap_or(0)
}
