//! Statements other than loops.

use super::flow::Jump;
use super::leaf::Leaf;
use super::{Lowering, Result};
use crate::front::tree::{ExprId, Section, Stmt, StmtId};
use crate::ir::{Binary, Value};

impl Lowering<'_> {
    pub(super) fn statement(&mut self, id: StmtId) -> Result<()> {
        if self.is_unreachable() {
            return Ok(());
        }
        self.nested(|lowering| match &lowering.tree[id] {
            Stmt::Expr(expression) => lowering.effects(*expression),
            Stmt::Block { variables, body } => lowering.with_variables(variables, |lowering| lowering.sequence(body)),
            Stmt::If { condition, then, otherwise } => {
                let condition = lowering.scalar(*condition)?;
                let arm = |lowering: &mut Self, arm: &[StmtId]| lowering.sequence(arm).map(|()| Vec::<Leaf>::new());
                lowering.branch(condition, |it| arm(it, &[*then]), |it| arm(it, otherwise.as_slice())).map(drop)
            }
            Stmt::Loop(repeated) => lowering.repeat(id, repeated),
            Stmt::Switch { value, sections } => {
                let value = lowering.scalar(*value)?;
                lowering.region(Jump::Break, None, |lowering| lowering.switch(value, sections))
            }
            Stmt::Break => lowering.jump(Jump::Break),
            Stmt::Continue => lowering.jump(Jump::Continue),
            Stmt::Return(value) => lowering.return_with(*value),
        })
    }

    pub(super) fn sequence(&mut self, statements: &[StmtId]) -> Result<()> {
        statements.iter().try_for_each(|&statement| self.statement(statement))
    }

    fn return_with(&mut self, value: Option<ExprId>) -> Result<()> {
        if let Some((value, function)) = value.zip(self.function) {
            let leaves = self.value(value)?;
            self.set_variable(self.tree[function].result, &leaves);
        }
        self.jump(Jump::Return)
    }

    /// Each section runs where one of its labels matches, or where the one before it runs to its end.
    fn switch(&mut self, value: Value, sections: &[Section]) -> Result<()> {
        let never = self.graph.bool(false);
        let mut matches = Vec::new();
        for section in sections {
            self.spend(section.cases.len())?;
            matches.push(section.cases.iter().fold(never, |earlier, &(first, last)| {
                let is_within = self.is_within(value, first, last);
                self.graph.or(earlier, is_within)
            }));
        }
        let any_matches = matches.iter().fold(never, |earlier, &own| self.graph.or(earlier, own));
        let mut unmatched = self.graph.not(any_matches);
        if let Some(default) = sections.iter().position(|section| section.is_default) {
            (matches[default], unmatched) = (self.graph.or(matches[default], unmatched), never);
        }

        let (before, mut falls) = (self.snapshot()?, never);
        for (section, matches) in sections.iter().zip(matches) {
            let runs = self.enter_section(matches, falls, &before)?;
            let ((), alive) = self.under(runs, |lowering| lowering.sequence(&section.body))?;
            falls = self.graph.and(runs, alive);
        }
        let ends = self.enter_section(unmatched, falls, &before)?;
        self.narrow(ends);
        Ok(())
    }

    fn is_within(&mut self, value: Value, first: i128, last: i128) -> Value {
        if first == last {
            return self.graph.binary_int(Binary::Eq, value, first as i64);
        }
        let length = self.graph.constant(self.graph.ty(value), (last - first) as u64);
        let distance = self.graph.binary_int(Binary::Sub, value, first as i64);
        let is_outside = self.graph.binary(Binary::LtU, length, distance);
        self.graph.not(is_outside)
    }

    /// Joins the way in from the head of the `switch` with the way from the section before.
    fn enter_section(&mut self, matches: Value, falls: Value, before: &[Leaf]) -> Result<Value> {
        self.spend(before.len() / 64)?;
        if self.is_never(falls) {
            self.resume(before.to_vec());
        } else if !self.is_never(matches) {
            self.merge(matches, before);
        }
        Ok(self.graph.or(matches, falls))
    }
}
