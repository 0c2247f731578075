//! The labels of a function or of a statement expression, and the jumps to them.
//!
//! A label is a flag that is set while control is on its way there. So a `goto` sets the flag, and the label clears it.
//! `goto.rs` adds the tests that make this a jump.

use std::collections::BTreeMap;
use std::mem::{replace, take};

use rustc_hash::FxHashMap;

use super::statement::sequence;
use super::{Parser, Result};
use crate::diagnostic::{Diagnostic, Span};
use crate::front::token::{Name, Token};
use crate::front::tree::{ExprId, ExprKind, Stmt, StmtId, VariableId};
use crate::front::types::{Qualifiers, Type};

/// Its flag.
pub type Label = VariableId;

#[derive(Default)]
pub struct Labels {
    named: FxHashMap<Name, Label>,
    /// How many `goto`s each has.
    pub jumps: BTreeMap<Label, usize>,
    /// Where each that has been met stands.
    pub places: FxHashMap<Label, Span>,
    pub marks: FxHashMap<StmtId, Mark>,
}

#[derive(Clone, Copy)]
pub enum Mark {
    Goto(Label),
    Label(Label),
}

impl Labels {
    pub fn placed(&self) -> usize {
        self.places.len()
    }
}

impl Parser<'_> {
    /// Parses the items of the innermost block, which no `goto` enters or leaves, and makes its `goto`s work.
    pub(super) fn with_labels(&mut self, parse: impl FnOnce(&mut Self) -> Result<Vec<StmtId>>) -> Result<Vec<StmtId>> {
        let outer = take(&mut self.context.labels);
        let parsed = parse(self);
        let (labels, body) = (replace(&mut self.context.labels, outer), parsed?);

        let mut absent: Vec<_> = labels.named.iter().filter(|(_, label)| !labels.places.contains_key(label)).collect();
        absent.sort_by_key(|&(_, label)| label);
        for (name, &label) in absent {
            let error = self.unknown(&Token { text: name.clone(), ..Token::end(self.tree[label].span) }, "label");
            let is_inner = self.context.in_expression && !self.skipped_names.contains_key(name);
            self.log.report(if is_inner { error.label("`goto` cannot leave a statement expression") } else { error });
        }
        if labels.jumps.is_empty() || self.log.has_errors() {
            return Ok(body);
        }

        let mut structured = Vec::new();
        for &label in labels.jumps.keys() {
            self.context.scopes.variables.last_mut().expect("labels are in a block").push(label);
            structured.push(self.set_flag(label, false, self.tree[label].span));
        }
        let body = self.tree.add_statement(sequence(body));
        structured.push(self.structure(body, &labels)?);
        Ok(structured)
    }

    pub(super) fn new_label(&mut self, span: Span) -> Label {
        let label = self.new_variable(None, span, Type::BOOL.into());
        self.context.labels.jumps.insert(label, 0);
        label
    }

    fn label_of(&mut self, name: &Token) -> Label {
        let label = self.context.labels.named.get(&name.text).copied().unwrap_or_else(|| self.new_label(name.span));
        self.context.labels.named.insert(name.text.clone(), label);
        label
    }

    /// label = name ":"
    pub(super) fn named_label(&mut self) -> Result<StmtId> {
        let name = self.name()?;
        self.cursor.expect(":")?;
        let label = self.label_of(name);
        if let Some(&first) = self.context.labels.places.get(&label) {
            let error = Diagnostic::error(name.span, format!("there is already a label `{}`", name.text));
            return Err(error.note_at(first, "first defined here"));
        }
        Ok(self.place_label(label, name.span))
    }

    pub(super) fn place_label(&mut self, label: Label, span: Span) -> StmtId {
        let statement = self.set_flag(label, false, span);
        self.context.labels.places.insert(label, span);
        self.context.labels.marks.insert(statement, Mark::Label(label));
        statement
    }

    pub(super) fn goto_name(&mut self, name: &Token) -> StmtId {
        let label = self.label_of(name);
        self.goto(label, name.span)
    }

    pub(super) fn goto(&mut self, label: Label, span: Span) -> StmtId {
        let statement = self.set_flag(label, true, span);
        *self.context.labels.jumps.entry(label).or_default() += 1;
        self.context.labels.marks.insert(statement, Mark::Goto(label));
        statement
    }

    pub(super) fn flag(&mut self, flag: VariableId, span: Span) -> ExprId {
        self.place(ExprKind::Variable(flag), Type::BOOL, Qualifiers::default(), span)
    }

    pub(super) fn set_flag(&mut self, flag: VariableId, value: bool, span: Span) -> StmtId {
        let value = self.integer(value.into(), Type::BOOL, span);
        self.assign_flag(flag, value)
    }

    pub(super) fn assign_flag(&mut self, flag: VariableId, value: ExprId) -> StmtId {
        let span = self.span(value);
        let flag = self.flag(flag, span);
        let assign = self.value(ExprKind::Assign(flag, value), Type::BOOL, span);
        self.tree.add_statement(Stmt::Expr(assign))
    }
}
