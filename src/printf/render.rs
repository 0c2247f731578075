//! Makes the text of one record.

use fish_printf::{Arg, printf_c_locale};

use super::{Class, Conversion, Format};

pub fn render(format: &Format, mut values: &[u32], strings: &[u8], text: &mut Vec<u8>) {
    for (before, conversion) in &format.pieces {
        text.extend(before);
        let own;
        (own, values) = values.split_at(conversion.words());
        for (lane, words) in own.chunks(own.len() / usize::from(conversion.lanes)).enumerate() {
            let bits = words.iter().rev().fold(0, |bits, &word| bits << 32 | u64::from(word));
            text.extend((lane > 0).then_some(b','));
            text.extend(one_value(conversion, bits, strings));
        }
    }
    text.extend(&format.end);
}

fn one_value(conversion: &Conversion, bits: u64, strings: &[u8]) -> Vec<u8> {
    let Conversion { class, ref flags, width, precision, letter, .. } = *conversion;
    let value = match class {
        Class::Character => return padded(conversion, vec![bits as u8]),
        Class::String => {
            let string = strings.iter().skip(bits as usize).take_while(|&&byte| byte != 0);
            return padded(conversion, string.take(precision.unwrap_or(usize::MAX)).copied().collect());
        }
        Class::Pointer => return padded(conversion, format!("{bits:#x}").into()),
        Class::Signed if conversion.is_long() => Arg::SInt(bits as i64, 64),
        Class::Signed => Arg::SInt((bits as i32).into(), 32),
        Class::Unsigned => Arg::UInt(bits),
        Class::Float => Arg::Float(f32::from_bits(bits as u32).into()),
    };
    // C takes a negative precision for none.
    let sizes = [width as i64, precision.map_or(-1, |precision| precision as i64)].map(|size| Arg::SInt(size, 32));
    let ([width, precision], mut text) = (sizes, String::new());
    let formatted = printf_c_locale(&mut text, &*format!("%{flags}*.*{letter}"), &mut [width, precision, value]);
    debug_assert!(formatted.is_ok(), "`{}` has been checked", conversion.spelling);
    text.into()
}

/// Widths count bytes, which need not be UTF-8.
fn padded(conversion: &Conversion, bytes: Vec<u8>) -> Vec<u8> {
    let spaces = vec![b' '; conversion.width.saturating_sub(bytes.len())];
    if conversion.flags.contains('-') { [bytes, spaces] } else { [spaces, bytes] }.concat()
}
