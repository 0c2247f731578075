//! The types of OpenCL C and their layout in bytes.

use rustc_hash::FxHashMap;

use super::token::Name;
use crate::ir::ImageType;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Scalar {
    // In order of rank: C's arithmetic converts two promoted operands to the later type.
    Bool,
    Char,
    Uchar,
    Short,
    Ushort,
    Int,
    Uint,
    Long,
    Ulong,
    Half,
    Float,
    /// Checked like any other type, so that only the kernels that compute with it are refused.
    Double,
}

const SCALAR_NAMES: [(Scalar, &str); 12] = [
    (Scalar::Bool, "bool"),
    (Scalar::Char, "char"),
    (Scalar::Uchar, "uchar"),
    (Scalar::Short, "short"),
    (Scalar::Ushort, "ushort"),
    (Scalar::Int, "int"),
    (Scalar::Uint, "uint"),
    (Scalar::Long, "long"),
    (Scalar::Ulong, "ulong"),
    (Scalar::Half, "half"),
    (Scalar::Float, "float"),
    (Scalar::Double, "double"),
];

impl Scalar {
    pub fn size(self) -> u32 {
        match self {
            Scalar::Bool | Scalar::Char | Scalar::Uchar => 1,
            Scalar::Short | Scalar::Ushort | Scalar::Half => 2,
            Scalar::Int | Scalar::Uint | Scalar::Float => 4,
            Scalar::Long | Scalar::Ulong | Scalar::Double => 8,
        }
    }

    pub fn is_float(self) -> bool {
        self >= Scalar::Half
    }

    /// Whether it is a signed integer.
    pub fn is_signed(self) -> bool {
        matches!(self, Scalar::Char | Scalar::Short | Scalar::Int | Scalar::Long)
    }

    pub fn is_long(self) -> bool {
        matches!(self, Scalar::Long | Scalar::Ulong)
    }

    /// The signed integer of the same size.
    pub fn signed(self) -> Scalar {
        [Scalar::Char, Scalar::Short, Scalar::Int, Scalar::Long][self.size().ilog2() as usize]
    }

    /// The unsigned integer of the same size.
    pub fn unsigned(self) -> Scalar {
        Scalar::unsigned_of_size(self.size())
    }

    pub fn unsigned_of_size(size: u32) -> Scalar {
        [Scalar::Uchar, Scalar::Ushort, Scalar::Uint, Scalar::Ulong][size.ilog2() as usize]
    }

    /// C's integer promotion.
    pub fn promoted(self) -> Scalar {
        self.max(Scalar::Int)
    }

    /// The least and greatest value of an integer type.
    pub fn limits(self) -> (i128, i128) {
        let count = 1i128 << (8 * self.size());
        if self.is_signed() { (-count / 2, count / 2 - 1) } else { (0, count - 1) }
    }

    /// The value that an integer type gives to the low bits of `value`.
    pub fn wrap(self, value: i128) -> i128 {
        let (least, greatest) = self.limits();
        (value - least).rem_euclid(greatest - least + 1) + least
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    Void,
    /// A scalar, which has one lane, or a vector. A vector of `Bool` is a comparison that is not yet a mask.
    Number(Scalar, u8),
    Pointer(PointerId),
    Array(ArrayId),
    /// A struct or a union.
    Record(RecordId),
    Image {
        kind: ImageType,
        writable: bool,
    },
    Sampler,
    Event,
}

impl Type {
    pub const BOOL: Type = Type::Number(Scalar::Bool, 1);
    pub const INT: Type = Type::Number(Scalar::Int, 1);
    pub const UINT: Type = Type::Number(Scalar::Uint, 1);
    pub const FLOAT: Type = Type::Number(Scalar::Float, 1);

    /// The type that OpenCL C gives to a name.
    pub fn named(name: &str) -> Option<Type> {
        Some(match name {
            "size_t" | "uintptr_t" | "cl_mem_fence_flags" => Type::UINT,
            "ptrdiff_t" | "intptr_t" => Type::INT,
            "sampler_t" => Type::Sampler,
            "event_t" => Type::Event,
            _ if name.starts_with("image") => Type::Image { kind: ImageType::named(name)?, writable: false },
            _ => {
                let (stem, lanes) = split_lanes(name)?;
                let &(scalar, _) = SCALAR_NAMES.iter().find(|entry| entry.1 == stem)?;
                (scalar != Scalar::Bool || lanes == 1).then_some(Type::Number(scalar, lanes))?
            }
        })
    }

    /// The component type and count of a scalar or vector.
    pub fn number(self) -> Option<(Scalar, u8)> {
        match self {
            Type::Number(scalar, lanes) => Some((scalar, lanes)),
            _ => None,
        }
    }

    /// The component type of a scalar or vector.
    pub fn element(self) -> Option<Scalar> {
        Some(self.number()?.0)
    }

    /// 1 for anything but a vector.
    pub fn lanes(self) -> u8 {
        self.number().map_or(1, |(_, lanes)| lanes)
    }

    pub fn is_vector(self) -> bool {
        self.lanes() > 1
    }

    /// Whether it is a scalar integer.
    pub fn is_integer(self) -> bool {
        matches!(self, Type::Number(scalar, 1) if !scalar.is_float())
    }

    pub fn is_pointer(self) -> bool {
        matches!(self, Type::Pointer(_))
    }

    pub fn is_aggregate(self) -> bool {
        matches!(self, Type::Array(_) | Type::Record(_))
    }
}

/// Splits the vector width off the end of a name. A name without one has one lane.
pub fn split_lanes(name: &str) -> Option<(&str, u8)> {
    let stem = name.trim_end_matches(|character: char| character.is_ascii_digit());
    match &name[stem.len()..] {
        "" => Some((stem, 1)),
        digits @ ("2" | "3" | "4" | "8" | "16") => Some((stem, digits.parse().ok()?)),
        _ => None,
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Space {
    #[default]
    Private,
    Global,
    Constant,
    Local,
}

impl Space {
    pub fn name(self) -> &'static str {
        match self {
            Space::Private => "private",
            Space::Global => "global",
            Space::Constant => "constant",
            Space::Local => "local",
        }
    }
}

/// What is known of an object beside its type. `volatile` and `restrict` change nothing here.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Qualifiers {
    pub space: Space,
    pub is_const: bool,
}

impl Qualifiers {
    pub const CONSTANT: Qualifiers = Qualifiers { space: Space::Constant, is_const: true };
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct PointerId(usize);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ArrayId(usize);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct RecordId(usize);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Array {
    pub element: Type,
    /// `None` until an initialiser gives it.
    pub length: Option<u32>,
}

#[derive(Debug)]
pub struct Record {
    /// As messages show it.
    pub name: Option<String>,
    pub is_union: bool,
    pub members: Vec<Member>,
    /// `None` until the closing brace.
    pub layout: Option<Layout>,
}

#[derive(Clone, Debug)]
pub struct Member {
    /// `None` for a struct or union whose members count as the outer one's.
    pub name: Option<Name>,
    pub ty: Type,
    pub is_const: bool,
    pub offset: u32,
    /// Whether it may lie off its type's alignment.
    pub is_packed: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Layout {
    pub size: u32,
    pub align: u32,
    /// How many arrays and records nest in the type.
    pub depth: u32,
}

/// The derived types of a program. Equal types have equal ids.
#[derive(Debug, Default)]
pub struct Types {
    pointers: Vec<(Type, Qualifiers)>,
    pointer_ids: FxHashMap<(Type, Qualifiers), PointerId>,
    arrays: Vec<Array>,
    array_ids: FxHashMap<Array, ArrayId>,
    records: Vec<Record>,
}

impl Types {
    pub fn pointer_to(&mut self, ty: Type, qualifiers: Qualifiers) -> Type {
        Type::Pointer(*self.pointer_ids.entry((ty, qualifiers)).or_insert_with(|| {
            self.pointers.push((ty, qualifiers));
            PointerId(self.pointers.len() - 1)
        }))
    }

    /// The caller has checked that the size is within [`TYPE_BYTES`](super::limits::TYPE_BYTES).
    pub fn array_of(&mut self, array: Array) -> Type {
        Type::Array(*self.array_ids.entry(array).or_insert_with(|| {
            self.arrays.push(array);
            ArrayId(self.arrays.len() - 1)
        }))
    }

    pub fn declare_record(&mut self, name: Option<String>, is_union: bool) -> RecordId {
        self.records.push(Record { name, is_union, members: Vec::new(), layout: None });
        RecordId(self.records.len() - 1)
    }

    pub fn pointee(&self, ty: Type) -> Option<(Type, Qualifiers)> {
        if let Type::Pointer(id) = ty { Some(self.pointers[id.0]) } else { None }
    }

    pub fn array(&self, ty: Type) -> Option<Array> {
        if let Type::Array(id) = ty { Some(self.arrays[id.0]) } else { None }
    }

    pub fn record(&self, id: RecordId) -> &Record {
        &self.records[id.0]
    }

    pub fn record_mut(&mut self, id: RecordId) -> &mut Record {
        &mut self.records[id.0]
    }

    /// `None` for an incomplete type.
    pub fn layout(&self, ty: Type) -> Option<Layout> {
        let simple = |size| Layout { size, align: size, depth: 0 };
        match ty {
            Type::Void => None,
            Type::Number(scalar, lanes) => Some(simple(scalar.size() * u32::from(lanes).next_power_of_two())),
            Type::Pointer(_) | Type::Image { .. } | Type::Sampler | Type::Event => Some(simple(4)),
            Type::Array(id) => {
                let Array { element, length } = self.arrays[id.0];
                let Layout { size, align, depth } = self.layout(element)?;
                Some(Layout { size: size * length?, align, depth: depth + 1 })
            }
            Type::Record(id) => self.record(id).layout,
        }
    }

    /// `sizeof`. As in GNU C, `void` has one byte.
    pub fn size(&self, ty: Type) -> u32 {
        self.layout(ty).map_or(1, |layout| layout.size)
    }

    /// How many pointers and arrays wrap the type's base.
    pub fn derivations(&self, ty: Type) -> usize {
        let inner = |&ty: &Type| self.pointee(ty).map(|to| to.0).or_else(|| Some(self.array(ty)?.element));
        std::iter::successors(inner(&ty), inner).count()
    }

    /// The members that lead to a named one: more than one if it lies in an anonymous struct or union.
    pub fn find_member(&self, ty: Type, name: &str) -> Option<Vec<(usize, &Member)>> {
        let Type::Record(id) = ty else { return None };
        self.record(id).members.iter().enumerate().find_map(|(index, member)| {
            let mut path = match &member.name {
                Some(own) => (**own == *name).then(Vec::new)?,
                None => self.find_member(member.ty, name)?,
            };
            path.insert(0, (index, member));
            Some(path)
        })
    }

    /// The type as a message shows it.
    pub fn name(&self, ty: Type) -> String {
        match ty {
            Type::Void => "void".to_owned(),
            Type::Number(scalar, 1) => SCALAR_NAMES[scalar as usize].1.to_owned(),
            Type::Number(scalar, lanes) => format!("{}{lanes}", SCALAR_NAMES[scalar as usize].1),
            Type::Pointer(id) => {
                let (to, Qualifiers { space, is_const }) = self.pointers[id.0];
                let prefix = if space == Space::Private { String::new() } else { format!("{} ", space.name()) };
                let is_const = is_const && space != Space::Constant;
                format!("{prefix}{}{} *", if is_const { "const " } else { "" }, self.name(to))
            }
            Type::Array(id) => {
                let Array { element, length } = self.arrays[id.0];
                let mut name = self.name(element);
                let brackets = format!("[{}]", length.map_or(String::new(), |length| length.to_string()));
                name.insert_str(name.find('[').unwrap_or(name.len()), &brackets);
                name
            }
            Type::Record(id) => self.record(id).name.clone().unwrap_or_else(|| "unnamed struct".to_owned()),
            Type::Image { kind, writable } => {
                format!("{} {}", if writable { "write_only" } else { "read_only" }, kind.name())
            }
            Type::Sampler => "sampler_t".to_owned(),
            Type::Event => "event_t".to_owned(),
        }
    }
}
