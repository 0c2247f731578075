//! OpenCL 1.2's format strings: C99's without `*` and `%n`, and with vectors.

/// The largest width or precision. It bounds the text of one record.
const LARGEST_FIELD: usize = 1024;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Format {
    /// Each conversion with the text before it.
    pub(super) pieces: Vec<(Vec<u8>, Conversion)>,
    pub(super) end: Vec<u8>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Conversion {
    /// As the source has it, for messages.
    pub spelling: String,
    pub class: Class,
    /// More than 1 for a vector.
    pub lanes: u8,
    /// The bytes of each integer.
    pub size: u32,
    pub(super) flags: String,
    pub(super) width: usize,
    pub(super) precision: Option<usize>,
    pub(super) letter: char,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    Signed,
    Unsigned,
    Character,
    Float,
    String,
    Pointer,
}

impl Format {
    pub fn parse(mut rest: &[u8]) -> Result<Format, String> {
        let (mut pieces, mut text) = (Vec::new(), Vec::new());
        while let Some((&byte, after)) = rest.split_first() {
            let start = rest;
            rest = after;
            if byte != b'%' || eat(&mut rest, "%") {
                text.push(byte);
                continue;
            }
            let conversion = Conversion::parse(&mut rest);
            let spelling = String::from_utf8_lossy(&start[..start.len() - rest.len()]).into_owned();
            let conversion = conversion.map_err(|problem| format!("`{}` {problem}", spelling.replace('\n', "\\n")))?;
            pieces.push((std::mem::take(&mut text), Conversion { spelling, ..conversion }));
        }
        Ok(Format { pieces, end: text })
    }

    pub fn conversions(&self) -> impl Iterator<Item = &Conversion> {
        self.pieces.iter().map(|(_, conversion)| conversion)
    }
}

impl Conversion {
    /// conversion = { flag } [ width ] [ "." [ precision ] ] [ "v" lanes ] [ length ] letter
    fn parse(rest: &mut &[u8]) -> Result<Conversion, String> {
        let flags = take_while(rest, |byte| b"-+ #0".contains(&byte));
        let width = number(rest);
        let precision = eat(rest, ".").then(|| number(rest));
        let lanes = eat(rest, "v").then(|| number(rest));
        // `ll`, `z`, `j` and `t` are C's, and not OpenCL's.
        let lengths = [("hh", 1), ("hl", 4), ("h", 2), ("ll", 8), ("l", 8), ("j", 8), ("z", 4), ("t", 4)];
        let size = lengths.into_iter().find(|(length, _)| eat(rest, length)).map(|(_, size)| size);
        let letter = char::from(rest.split_off_first().copied().unwrap_or(0));

        let unknown = || "is not a conversion of OpenCL C".to_owned();
        let class = match letter {
            'd' | 'i' => Class::Signed,
            'o' | 'u' | 'x' | 'X' => Class::Unsigned,
            'a' | 'A' | 'e' | 'E' | 'f' | 'F' | 'g' | 'G' => Class::Float,
            _ if lanes.is_some() || size.is_some() => return Err(unknown()),
            'c' => Class::Character,
            's' => Class::String,
            'p' => Class::Pointer,
            _ => return Err(unknown()),
        };
        let lanes = match lanes {
            None => 1,
            Some(lanes @ (2 | 3 | 4 | 8 | 16)) => lanes as u8,
            Some(_) => return Err(unknown()),
        };
        if width.max(precision.unwrap_or(0)) > LARGEST_FIELD {
            return Err(format!("has a width or a precision above {LARGEST_FIELD}"));
        }
        Ok(Conversion {
            spelling: String::new(),
            class,
            lanes,
            size: size.unwrap_or(4),
            flags,
            width,
            precision,
            letter,
        })
    }

    /// Whether each lane takes two words, the low one first. Any other takes one, extended as its class says.
    pub fn is_long(&self) -> bool {
        self.size == 8 && self.class != Class::Float
    }

    /// The words that it has in a record.
    pub fn words(&self) -> usize {
        usize::from(self.lanes) << usize::from(self.is_long())
    }
}

fn eat(rest: &mut &[u8], prefix: &str) -> bool {
    rest.strip_prefix(prefix.as_bytes()).map(|after| *rest = after).is_some()
}

fn take_while(rest: &mut &[u8], holds: impl Fn(u8) -> bool) -> String {
    let taken: String = rest.iter().copied().take_while(|&byte| holds(byte)).map(char::from).collect();
    *rest = &rest[taken.len()..];
    taken
}

/// 0 if there are no digits.
fn number(rest: &mut &[u8]) -> usize {
    let digits = take_while(rest, |byte| byte.is_ascii_digit());
    digits.bytes().fold(0usize, |number, digit| number.saturating_mul(10).saturating_add((digit - b'0').into()))
}
