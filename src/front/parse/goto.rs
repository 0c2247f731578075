//! Goto elimination: makes any jump of branches and loops.
//!
//! While a label's flag is set, statements are skipped until the one that holds the label. A branch or a loop that holds
//! it is entered whatever its condition says, and a loop that does not is left. The statements from a label to a later
//! jump back to it become a loop.

use std::collections::{BTreeMap, BTreeSet};

use super::label::{Label, Labels, Mark};
use super::statement::sequence;
use super::{Parser, Result};
use crate::diagnostic::Span;
use crate::front::limits;
use crate::front::tree::{ExprId, ExprKind, Loop, Operator, Stmt, StmtId, VariableId};
use crate::front::types::Type;

/// The jumps that cross the edge of some code, counted by label.
#[derive(Clone, Default)]
struct Crossings {
    inward: BTreeMap<Label, usize>,
    outward: BTreeMap<Label, usize>,
}

impl Crossings {
    /// Takes in more code. Jumps between that and this no longer cross the edge.
    fn join(&mut self, other: &Crossings) {
        self.inward.extend(&other.inward);
        other.outward.iter().for_each(|(&label, count)| *self.outward.entry(label).or_default() += count);
        for label in other.inward.keys().chain(other.outward.keys()) {
            if let Some(waiting) = self.inward.get_mut(label) {
                *waiting -= self.outward.remove(label).unwrap_or(0);
                if *waiting == 0 {
                    self.inward.remove(label);
                }
            }
        }
    }

    fn of(parts: &[Part]) -> Crossings {
        let mut whole = Crossings::default();
        parts.iter().for_each(|part| whole.join(&part.crossings));
        whole
    }

    fn len(&self) -> usize {
        self.inward.len() + self.outward.len()
    }
}

/// A statement inside which every jump works.
struct Part {
    statement: StmtId,
    crossings: Crossings,
}

/// How a jump gets past the rest of some statements.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Exit {
    Skip,
    /// They are all that is left of a loop's body or of a section.
    Break,
}

/// The flags that stand for a `break` and a `continue` in a loop that the source does not have.
#[derive(Default)]
struct Escapes {
    broke: Option<VariableId>,
    continued: Option<VariableId>,
}

struct Structuring<'a, 'b> {
    parser: &'b mut Parser<'a>,
    labels: &'b Labels,
    /// Of the first label, for the tests that are added.
    span: Span,
}

impl Parser<'_> {
    pub(super) fn structure(&mut self, body: StmtId, labels: &Labels) -> Result<StmtId> {
        let span = labels.jumps.keys().next().map(|&label| self.tree[label].span).unwrap_or_default();
        Ok(Structuring { parser: self, labels, span }.sequence(&[body], Exit::Skip)?.statement)
    }
}

impl Structuring<'_, '_> {
    fn statement(&mut self, id: StmtId, exit: Exit) -> Result<Part> {
        let mut crossings = Crossings::default();
        match (self.labels.marks.get(&id), self.parser.tree[id].clone()) {
            (Some(&Mark::Goto(label)), _) => crossings.outward.extend([(label, 1)]),
            (Some(Mark::Label(label)), _) => {
                crossings.inward.extend(Some((*label, self.labels.jumps[label])).filter(|it| it.1 > 0))
            }
            (_, Stmt::Block { variables, body }) => {
                let inner = self.sequence(&body, exit)?;
                self.parser.tree[id] = Stmt::Block { variables, body: vec![inner.statement] };
                crossings = inner.crossings;
            }
            (_, Stmt::If { condition, then, otherwise }) => return self.branch(condition, then, otherwise),
            (_, Stmt::Loop(repeated)) => {
                let body = self.sequence(&[repeated.body], Exit::Break)?;
                let condition = match repeated.tests_first {
                    true => self.unless_seeking(&body.crossings, true, repeated.condition)?,
                    false => repeated.condition,
                };
                return Ok(self.repeat(Loop { condition, ..repeated }, body));
            }
            // No jump enters a `switch` but one with a single section, which always runs.
            (_, Stmt::Switch { value, mut sections }) => {
                for section in &mut sections {
                    let body = self.sequence(&section.body, Exit::Break)?;
                    section.body = vec![body.statement];
                    crossings.join(&body.crossings);
                }
                self.parser.tree[id] = Stmt::Switch { value, sections };
            }
            (_, Stmt::Expr(_) | Stmt::Break | Stmt::Continue | Stmt::Return(_)) => {}
        }
        Ok(Part { statement: id, crossings })
    }

    fn branch(&mut self, condition: ExprId, then: StmtId, otherwise: Option<StmtId>) -> Result<Part> {
        let arms = [self.sequence(&[then], Exit::Skip)?, self.sequence(otherwise.as_slice(), Exit::Skip)?];
        let [then, otherwise] = &arms;
        let condition = self.unless_seeking(&otherwise.crossings, false, condition)?;
        let condition = self.unless_seeking(&then.crossings, true, condition)?;
        let crosses =
            |from: &Part, to: &Part| from.crossings.outward.keys().any(|it| to.crossings.inward.contains_key(it));
        if !crosses(then, otherwise) && !crosses(otherwise, then) {
            let statement = Stmt::If { condition, then: then.statement, otherwise: Some(otherwise.statement) };
            return Ok(Part { statement: self.add(statement), crossings: Crossings::of(&arms) });
        }

        // With a jump from one arm to the other, they become two statements in a row.
        let (holds, mut parts) = (self.new_flag(), Vec::new());
        let test = self.parser.assign_flag(holds, condition);
        for (arm, is_then) in arms.into_iter().zip([true, false]) {
            let (flag, clear) = (self.parser.flag(holds, self.span), self.parser.set_flag(holds, is_then, self.span));
            let is_taken = if is_then { flag } else { self.not(flag) };
            let condition = self.unless_seeking(&arm.crossings, true, is_taken)?;
            let then = self.add(sequence(vec![clear, arm.statement]));
            parts.push(Part { statement: self.add(Stmt::If { condition, then, otherwise: None }), ..arm });
        }
        let both = self.close_loops(parts).and_then(|parts| self.guarded(parts, BTreeSet::new(), Exit::Skip))?;
        Ok(Part {
            statement: self.add(Stmt::Block { variables: vec![holds], body: vec![test, both.statement] }),
            ..both
        })
    }

    fn sequence(&mut self, statements: &[StmtId], exit: Exit) -> Result<Part> {
        let inner = if statements.len() == 1 { exit } else { Exit::Skip };
        let part = |&statement: &StmtId| limits::with_stack(|| self.statement(statement, inner));
        let parts = statements.iter().map(part).collect::<Result<Vec<_>>>()?;
        self.parser.spend(parts.iter().map(|part| part.crossings.len()).sum(), self.span)?;
        let parts = self.close_loops(parts)?;
        self.guarded(parts, BTreeSet::new(), exit)
    }

    /// Runs each part unless a jump passes it by. `sought` are the labels that a jump back may be on its way to.
    fn guarded(&mut self, parts: Vec<Part>, mut sought: BTreeSet<Label>, exit: Exit) -> Result<Part> {
        let crossings = Crossings::of(&parts);
        sought.extend(crossings.inward.keys());
        // Neighbours that the same jumps pass by share a test.
        let (mut body, mut run) = (Vec::new(), Vec::new());
        for Part { statement, crossings: own } in parts {
            if !own.inward.is_empty() {
                body.extend(self.unless_any(&sought, &mut run)?);
                own.inward.keys().for_each(|label| _ = sought.remove(label));
            }
            run.push(statement);
            let leaves = |label: &&Label| exit == Exit::Break && crossings.outward.contains_key(label);
            let (leaving, staying): (Vec<&Label>, Vec<_>) = own.outward.keys().partition(leaves);
            if let Some(condition) = self.any(leaving)? {
                run.push(self.when(condition, Stmt::Break));
            }
            if !staying.is_empty() {
                body.extend(self.unless_any(&sought, &mut run)?);
                sought.extend(staying);
            }
        }
        body.extend(self.unless_any(&sought, &mut run)?);
        Ok(Part { statement: self.add(sequence(body)), crossings })
    }

    /// Makes one loop of each stretch of parts that jumps go back over.
    fn close_loops(&mut self, parts: Vec<Part>) -> Result<Vec<Part>> {
        // For each part, the last one that jumps back to it, and the labels that such jumps have.
        let (mut holders, mut returns) = (BTreeMap::new(), BTreeMap::<usize, (usize, BTreeSet<Label>)>::new());
        for (index, part) in parts.iter().enumerate() {
            for (&label, &holder) in part.crossings.outward.keys().filter_map(|label| holders.get_key_value(label)) {
                let (last, labels) = returns.entry(holder).or_default();
                *last = index;
                labels.insert(label);
            }
            holders.extend(part.crossings.inward.keys().map(|&label| (label, index)));
        }

        let (mut closed, mut stretch, mut labels, mut end) = (Vec::new(), Vec::new(), BTreeSet::new(), 0);
        for (index, part) in parts.into_iter().enumerate() {
            if let Some((last, own)) = returns.remove(&index) {
                end = end.max(last);
                labels.extend(own);
            }
            if labels.is_empty() { &mut closed } else { &mut stretch }.push(part);
            if index == end && !labels.is_empty() {
                closed.push(self.backward_loop(std::mem::take(&mut stretch), std::mem::take(&mut labels))?);
            }
        }
        Ok(closed)
    }

    fn backward_loop(&mut self, parts: Vec<Part>, labels: BTreeSet<Label>) -> Result<Part> {
        let span = labels.first().map_or(self.span, |label| self.labels.places[label]);
        let mut escapes = Escapes::default();
        parts.iter().for_each(|part| self.note_escapes(part.statement, false, &mut escapes));
        let condition = self.any(&labels)?.expect("a loop is made for a label");
        let body = self.guarded(parts, labels, Exit::Break)?;
        let repeated =
            self.repeat(Loop { span, condition, tests_first: false, body: body.statement, step: None }, body);

        let (mut variables, mut body) = (Vec::new(), vec![repeated.statement]);
        for (flag, jump) in [(escapes.broke, Stmt::Break), (escapes.continued, Stmt::Continue)] {
            if let Some(flag) = flag {
                let condition = self.parser.flag(flag, span);
                body.insert(0, self.parser.set_flag(flag, false, span));
                body.push(self.when(condition, jump));
                variables.push(flag);
            }
        }
        Ok(Part { statement: self.add(Stmt::Block { variables, body }), ..repeated })
    }

    /// Makes each `break` and `continue` that would leave a statement set a flag first. Either ends a backward loop, as
    /// no jump is under way then.
    fn note_escapes(&mut self, id: StmtId, is_in_switch: bool, escapes: &mut Escapes) {
        let statement = self.parser.tree[id].clone();
        let mut visit = |inner: &[StmtId], is_in_switch| {
            inner.iter().for_each(|&inner| limits::with_stack(|| self.note_escapes(inner, is_in_switch, escapes)))
        };
        let flag = match statement {
            Stmt::Block { ref body, .. } => return visit(body, is_in_switch),
            Stmt::If { then, otherwise, .. } => {
                return visit(&Vec::from_iter([then].into_iter().chain(otherwise)), is_in_switch);
            }
            Stmt::Switch { ref sections, .. } => return sections.iter().for_each(|section| visit(&section.body, true)),
            Stmt::Break if !is_in_switch => &mut escapes.broke,
            Stmt::Continue => &mut escapes.continued,
            Stmt::Break | Stmt::Loop(_) | Stmt::Expr(_) | Stmt::Return(_) => return,
        };
        let flag = *flag.get_or_insert_with(|| self.new_flag());
        self.parser.tree[id] = sequence(vec![self.parser.set_flag(flag, true, self.span), self.add(statement)]);
    }

    /// The flags of the jumps that leave a loop are clear whenever its body starts. Saying so lets their tests fold.
    fn repeat(&mut self, repeated: Loop, body: Part) -> Part {
        let clear = |&label: &Label| self.parser.set_flag(label, false, repeated.span);
        let statements = body.crossings.outward.keys().map(clear).chain([body.statement]).collect();
        let repeated = Loop { body: self.add(sequence(statements)), ..repeated };
        Part { statement: self.add(Stmt::Loop(repeated)), ..body }
    }

    /// `answer` while a jump is on its way into some code, and otherwise the condition.
    fn unless_seeking(&mut self, into: &Crossings, answer: bool, condition: ExprId) -> Result<ExprId> {
        let Some(is_seeking) = self.any(into.inward.keys())? else { return Ok(condition) };
        let span = self.parser.span(condition);
        let answer = self.parser.integer(answer.into(), Type::BOOL, span);
        Ok(self.parser.value(ExprKind::Conditional(is_seeking, answer, condition), Type::BOOL, span))
    }

    /// Takes some statements, and gives one that runs them unless a label is sought.
    fn unless_any(&mut self, sought: &BTreeSet<Label>, run: &mut Vec<StmtId>) -> Result<Option<StmtId>> {
        if run.is_empty() {
            return Ok(None);
        }
        let run = sequence(std::mem::take(run));
        Ok(Some(match self.any(sought)?.map(|is_seeking| self.not(is_seeking)) {
            Some(condition) => self.when(condition, run),
            None => self.add(run),
        }))
    }

    fn any<'l>(&mut self, labels: impl IntoIterator<Item = &'l Label>) -> Result<Option<ExprId>> {
        let flags: Vec<ExprId> = labels.into_iter().map(|&label| self.parser.flag(label, self.span)).collect();
        self.parser.spend(flags.len(), self.span)?;
        Ok(flags
            .into_iter()
            .reduce(|a, b| self.parser.value(ExprKind::Binary(Operator::Or, a, b), Type::BOOL, self.span)))
    }

    fn not(&mut self, condition: ExprId) -> ExprId {
        self.parser.value(ExprKind::Not(condition), Type::BOOL, self.span)
    }

    fn when(&mut self, condition: ExprId, then: Stmt) -> StmtId {
        let then = self.add(then);
        self.add(Stmt::If { condition, then, otherwise: None })
    }

    fn new_flag(&mut self) -> VariableId {
        self.parser.new_variable(None, self.span, Type::BOOL.into())
    }

    fn add(&mut self, statement: Stmt) -> StmtId {
        self.parser.tree.add_statement(statement)
    }
}
