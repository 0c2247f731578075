//! The typed tree that the parser builds and lowering reads.
//!
//! Names are resolved, and every conversion is a node, so the operands of an operator have the type that it computes
//! in. Nodes live in arenas, so that a deep tree is dropped without recursion.

use std::cell::Cell;
use std::ops::{Index, IndexMut};

use super::token::Name;
use super::types::{Qualifiers, Type, Types};
use crate::diagnostic::{Diagnostic, Span};
use crate::ir;

#[derive(Debug, Default)]
pub struct Tree {
    pub types: Types,
    /// The kernels, in the order of their definitions.
    pub kernels: Vec<FunctionId>,
    /// The work that lowering has done on the tree, for the limit on a whole program.
    pub steps: Cell<usize>,
    expressions: Vec<Expr>,
    statements: Vec<Stmt>,
    variables: Vec<Variable>,
    functions: Vec<Function>,
}

impl Tree {
    /// Every function, in the order in which the parser met them.
    pub fn functions(&self) -> &[Function] {
        &self.functions
    }
}

macro_rules! arena {
    ($id:ident, $item:ty, $field:ident, $add:ident) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub struct $id(u32);

        impl Tree {
            pub fn $add(&mut self, item: $item) -> $id {
                self.$field.push(item);
                $id(self.$field.len() as u32 - 1)
            }
        }

        impl Index<$id> for Tree {
            type Output = $item;

            fn index(&self, id: $id) -> &$item {
                &self.$field[id.0 as usize]
            }
        }

        impl IndexMut<$id> for Tree {
            fn index_mut(&mut self, id: $id) -> &mut $item {
                &mut self.$field[id.0 as usize]
            }
        }
    };
}

arena!(ExprId, Expr, expressions, add_expression);
arena!(StmtId, Stmt, statements, add_statement);
arena!(VariableId, Variable, variables, add_variable);
arena!(FunctionId, Function, functions, add_function);

#[derive(Debug)]
pub struct Variable {
    /// `None` for a temporary, a literal or a variable of the library.
    pub name: Option<Name>,
    pub span: Span,
    pub ty: Type,
    pub qualifiers: Qualifiers,
    /// Values for some of its parts, by byte offset. The rest is zero.
    pub initialiser: Option<Vec<(u32, ExprId)>>,
    /// Whether it always holds its initialiser, which is made of constant expressions.
    pub is_constant: bool,
    /// What an `extern` declaration names, if that is declared apart from it.
    pub definition: Option<VariableId>,
}

#[derive(Debug)]
pub struct Function {
    pub name: Name,
    pub span: Span,
    pub parameters: Vec<VariableId>,
    /// The temporary that `return` writes.
    pub result: VariableId,
    pub body: Option<StmtId>,
    pub is_kernel: bool,
    pub is_overloadable: bool,
    /// Whether it is a built-in, whose spans lie in the library's files and not in the program's.
    pub is_library: bool,
    pub required_group_size: Option<[u32; 3]>,
    pub group_size_hint: Option<[u32; 3]>,
    pub vector_hint: Option<Type>,
}

#[derive(Clone, Debug)]
pub enum Stmt {
    Expr(ExprId),
    /// The variables are the private ones that the block declares.
    Block {
        variables: Vec<VariableId>,
        body: Vec<StmtId>,
    },
    If {
        condition: ExprId,
        then: StmtId,
        otherwise: Option<StmtId>,
    },
    Loop(Loop),
    Switch {
        value: ExprId,
        sections: Vec<Section>,
    },
    Break,
    Continue,
    Return(Option<ExprId>),
}

#[derive(Clone, Debug)]
pub struct Loop {
    pub span: Span,
    pub condition: ExprId,
    /// False for `do`.
    pub tests_first: bool,
    pub body: StmtId,
    pub step: Option<ExprId>,
}

/// A run of labels in a `switch`, and the statements up to the next label.
#[derive(Clone, Debug, Default)]
pub struct Section {
    /// The first and the last value of each label.
    pub cases: Vec<(i128, i128)>,
    pub is_default: bool,
    pub body: Vec<StmtId>,
}

#[derive(Debug)]
pub struct Expr {
    pub kind: ExprKind,
    pub ty: Type,
    pub span: Span,
    /// `Some` if the expression names an object, which is read wherever a value is needed.
    pub place: Option<Qualifiers>,
    /// Whether it depends on nothing that happens at run time.
    pub is_constant: bool,
}

#[derive(Debug)]
pub enum ExprKind {
    /// The bits of a scalar, sign-extended if it is a signed integer.
    Literal(u64),
    Variable(VariableId),
    /// Runs a variable's initialiser, and names the variable.
    Initialise(VariableId),
    Deref(ExprId),
    Member {
        record: ExprId,
        offset: u32,
        is_packed: bool,
    },
    Swizzle(ExprId, Vec<u8>),
    AddressOf(ExprId),
    /// A cast. A scalar may become a vector, and a true `Bool` in a vector becomes -1.
    Convert(ExprId),
    /// The components of the operands, in order.
    Vector(Vec<ExprId>),
    Negate(ExprId),
    /// Flips every bit, or the truth of a `Bool`.
    Not(ExprId),
    /// On numbers of one type, lane by lane. Comparisons give `Bool`s and also take pointers.
    Binary(Operator, ExprId, ExprId),
    /// A pointer moved by an `int` count of elements.
    Offset(ExprId, ExprId),
    /// The elements from the second pointer to the first.
    Distance(ExprId, ExprId),
    /// Evaluates only the arm that a scalar `Bool` picks.
    Conditional(ExprId, ExprId, ExprId),
    Comma(ExprId, ExprId),
    /// A statement expression: runs a block, and then gives a value while the block's variables are still there.
    Block {
        variables: Vec<VariableId>,
        body: Vec<StmtId>,
        value: Option<ExprId>,
    },
    Assign(ExprId, ExprId),
    /// An assignment whose value is computed from `Old`.
    Update {
        place: ExprId,
        value: ExprId,
        yields_old: bool,
    },
    /// What the place of the innermost `Update` held.
    Old,
    Call(FunctionId, Vec<ExprId>),
    /// Calls a function on scalars once for each lane. A pointer argument receives what the function writes to the
    /// temporary that stands beside it.
    Lifted {
        function: FunctionId,
        arguments: Vec<(ExprId, Option<VariableId>)>,
        lanes: u8,
    },
    Builtin(Builtin, Vec<ExprId>),
    /// Refuses any kernel that reaches it.
    Unsupported(Box<Diagnostic>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Mul,
    Div,
    Rem,
    Add,
    Sub,
    Shl,
    Shr,
    Less,
    Greater,
    LessEqual,
    GreaterEqual,
    Equal,
    NotEqual,
    And,
    Xor,
    Or,
    /// `a < b ? a : b`.
    Min,
    /// `a > b ? a : b`.
    Max,
}

impl Operator {
    pub fn is_comparison(self) -> bool {
        use Operator::{Equal, Greater, GreaterEqual, Less, LessEqual, NotEqual};
        matches!(self, Less | Greater | LessEqual | GreaterEqual | Equal | NotEqual)
    }
}

/// Numbered as the library's conversions take them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rounding {
    NearestEven = 0,
    Zero = 1,
    Up = 2,
    Down = 3,
}

/// What the built-ins that are not library code come down to.
#[derive(Clone, Copy, Debug)]
pub enum Builtin {
    WorkItem(ir::Query),
    WorkDim,
    /// An instruction of the IR, on each lane.
    Unary(ir::Unary),
    /// Floats to whole floats.
    Round(Rounding),
    /// To an integer type, clamped to its range. A float operand needs a result of at most 32 bits.
    Saturate(Rounding),
    /// The same bytes as another type.
    Reinterpret,
    /// Operands: `Bool`s, lanes if true, lanes if false.
    Select,
    /// Combines the lanes of a vector.
    Reduce(Operator),
    /// Operands: a vector to pick from, or two, then unsigned indices.
    Shuffle,
    /// Operand: a pointer to the first lane.
    Load,
    /// Operands: a value, a pointer to the first lane.
    Store,
    /// Operands: a format and its values.
    Printf,
    /// Whether the operand has folded to a constant.
    IsConstant,
    ImageField(ir::ImageField),
    /// Operand: the fences.
    Barrier,
    /// Operands: a pointer to a word, and one or two values of its type.
    Atomic(ir::Change),
    /// `async_work_group_copy`. Operands: the target, the source, a count, the stride in `global` memory, an event.
    GroupCopy,
    /// `wait_group_events`.
    GroupWait,
    /// Evaluates the operands, and does nothing.
    Nothing,
}
