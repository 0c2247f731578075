//! `switch`. One whose labels all stand directly in its block is a list of sections. Any other jumps to its labels.

use std::collections::BTreeMap;
use std::mem::{replace, take};

use super::label::Label;
use super::statement::sequence;
use super::{Parser, Result};
use crate::diagnostic::{Diagnostic, Span};
use crate::front::tree::{ExprId, Section, Stmt, StmtId};
use crate::front::types::{Scalar, Type};

/// The labels of a `switch` so far.
pub struct Cases {
    scalar: Scalar,
    /// The last value of each range, by its first.
    ranges: BTreeMap<i128, i128>,
    has_default: bool,
    /// Those that lie inside another statement, as sections without a body.
    inner: Vec<(Section, Label)>,
}

impl Parser<'_> {
    /// switch = "switch" "(" expression ")" ( "{" { label | declaration | statement } "}" | { label } statement )
    pub(super) fn switch(&mut self) -> Result<Stmt> {
        let span = self.cursor.advance().span;
        let value = self.parenthesised()?;
        let Some(scalar) = self.ty(value).element().filter(|_| self.ty(value).is_integer()).map(Scalar::promoted)
        else {
            return Err(self.wrong_type(value, "an integer"));
        };
        let value = self.convert(value, Type::Number(scalar, 1))?;

        let earlier_labels = self.context.labels.placed();
        let outer = self.context.cases.replace(Cases {
            scalar,
            ranges: BTreeMap::new(),
            has_default: false,
            inner: Vec::new(),
        });
        let sections = self.sections();
        let (cases, sections) = (replace(&mut self.context.cases, outer), sections?);
        Ok(match cases.filter(|_| self.context.labels.placed() > earlier_labels) {
            None => Stmt::Switch { value, sections },
            Some(cases) => self.switch_by_jumps(value, sections, cases, span),
        })
    }

    fn sections(&mut self) -> Result<Vec<Section>> {
        let has_braces = self.cursor.eat("{");
        let (mut sections, mut section) = (Vec::new(), Section::default());
        while !self.cursor.is("}") && !self.cursor.is_at_end() {
            if !self.cursor.is("case") && !self.cursor.is("default") {
                section.body.extend(self.checked_item()?);
                if has_braces {
                    continue;
                }
                break;
            }
            if !section.body.is_empty() {
                sections.push(take(&mut section));
            }
            self.case(&mut section)?;
        }
        if has_braces {
            self.cursor.expect("}")?;
        }
        sections.push(section);
        Ok(sections)
    }

    /// label = ( "case" range | "default" ) ":"
    fn case(&mut self, section: &mut Section) -> Result<()> {
        let keyword = self.cursor.advance();
        let range = if keyword.is("case") { Some(self.constant_range()?) } else { None };
        self.cursor.expect(":")?;
        let span = self.cursor.span_from(keyword.span);
        let cases = self
            .context
            .cases
            .as_mut()
            .ok_or_else(|| Diagnostic::error(span, "this label is not inside a `switch`"))?;
        let is_repeated = match range.map(|(first, last)| (cases.scalar.wrap(first), cases.scalar.wrap(last))) {
            Some((first, last)) if first > last => false,
            Some((first, last)) => {
                section.cases.push((first, last));
                let overlaps = cases.ranges.range(..=last).next_back().is_some_and(|(_, &end)| end >= first);
                cases.ranges.insert(first, last);
                overlaps
            }
            None => {
                section.is_default = true;
                replace(&mut cases.has_default, true)
            }
        };
        if is_repeated { Err(Diagnostic::error(span, "the `switch` already has this label")) } else { Ok(()) }
    }

    /// A label that lies inside another statement of its `switch`.
    pub(super) fn inner_case(&mut self) -> Result<StmtId> {
        let (span, mut section) = (self.cursor.peek().span, Section::default());
        self.case(&mut section)?;
        let label = self.new_label(span);
        self.context.cases.as_mut().expect("`case` has checked that there is a `switch`").inner.push((section, label));
        Ok(self.place_label(label, span))
    }

    /// A `switch` that only jumps, and then the body. Both are in one more with a single section, for `break` to leave.
    fn switch_by_jumps(&mut self, value: ExprId, sections: Vec<Section>, cases: Cases, span: Span) -> Stmt {
        let (mut targets, mut body) = (cases.inner, Vec::new());
        let unmatched = Section { is_default: !cases.has_default, ..Section::default() };
        for mut section in sections.into_iter().chain([unmatched]) {
            let label = self.new_label(span);
            body.push(self.place_label(label, span));
            body.append(&mut section.body);
            targets.push((section, label));
        }
        let jump = |(section, label)| Section { body: vec![self.goto(label, span)], ..section };
        let sections = targets.into_iter().map(jump).collect();
        body.insert(0, self.tree.add_statement(Stmt::Switch { value, sections }));
        let body = vec![self.tree.add_statement(sequence(body))];
        Stmt::Switch {
            value: self.integer(0, Type::INT, span),
            sections: vec![Section { cases: Vec::new(), is_default: true, body }],
        }
    }
}
