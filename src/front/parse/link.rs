//! Programs of several sources. Each is parsed with names of its own, and at the end what one only declares is matched
//! with what another defines.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Parser;
use super::scope::Scopes;
use super::specifier::{Specifiers, StorageClass};
use crate::diagnostic::{Diagnostic, Span};
use crate::front::limits;
use crate::front::token::{Name, Token, TokenKind};
use crate::front::tree::{Function, FunctionId, VariableId};
use crate::front::types::{Member, RecordId, Type, Types};

/// The token between two sources. Binaries hold it too.
const NEXT_SOURCE: &str = "__next_source";

/// Each source ends in `End`, as the result does.
pub fn join(sources: Vec<Vec<Token>>) -> Vec<Token> {
    let mut sources = sources.into_iter();
    let mut joined = sources.next().unwrap_or_else(|| vec![Token::end(Span::default())]);
    for source in sources {
        if let Some(end) = joined.last_mut() {
            (end.kind, end.text) = (TokenKind::Identifier, NEXT_SOURCE.into());
        }
        joined.extend(source);
    }
    joined
}

/// Who can call a function. The greatest of what its declarations say holds.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Reach {
    Everyone,
    /// Several sources may each have a copy, as they do of a header's.
    Inline,
    Static,
}

#[derive(Default)]
pub struct Linkage<'a> {
    functions: BTreeMap<FunctionId, Reach>,
    /// The variables that are not `static`, each with its initialiser's tokens, if it has one.
    variables: Vec<(Name, VariableId, &'a [Token])>,
}

impl<'a> Linkage<'a> {
    pub fn note_function(&mut self, function: FunctionId, specifiers: &Specifiers) {
        let reach = match specifiers.storage {
            _ if specifiers.is_kernel => Reach::Everyone,
            Some(StorageClass::Static) => Reach::Static,
            _ if specifiers.is_inline => Reach::Inline,
            _ => Reach::Everyone,
        };
        let known = self.functions.entry(function).or_insert(reach);
        *known = reach.max(*known);
    }

    pub fn share_variable(&mut self, name: &Token, variable: VariableId, initialiser: &'a [Token]) {
        self.variables.push((name.text.clone(), variable, initialiser));
    }
}

impl Parser<'_> {
    /// Forgets every name if the cursor is between two sources, and says whether it was.
    pub(super) fn next_source(&mut self) -> bool {
        let is_between = self.cursor.eat(NEXT_SOURCE);
        if is_between {
            self.context.scopes = Scopes::default();
        }
        is_between
    }

    pub(super) fn link(&mut self) {
        self.link_functions();
        self.link_variables();
    }

    fn link_functions(&mut self) {
        let mut shared: Vec<_> = std::mem::take(&mut self.linkage.functions).into_iter().collect();
        shared.retain(|&(_, reach)| reach != Reach::Static);
        shared.sort_by_key(|&(function, reach)| (self.tree[function].body.is_none(), reach));

        let mut defined = FxHashMap::<Name, Vec<FunctionId>>::default();
        for (function, reach) in shared {
            let Function { name, span, body, is_overloadable, .. } = &self.tree[function];
            let namesakes = defined.entry(name.clone()).or_default();
            let same = namesakes.iter().copied().find(|&other| self.have_one_signature(function, other));
            let rival =
                same.or(namesakes.iter().copied().find(|&it| !is_overloadable && !self.tree[it].is_overloadable));
            match (body, same, rival) {
                (Some(_), _, Some(other)) if reach == Reach::Everyone => {
                    self.clash(name.clone(), *span, self.tree[other].span)
                }
                (Some(_), None, _) => namesakes.push(function),
                (None, Some(other), _) => {
                    let Function { ref parameters, result, body, .. } = self.tree[other];
                    let parameters = parameters.clone();
                    let declared = &mut self.tree[function];
                    (declared.parameters, declared.result, declared.body) = (parameters, result, body);
                }
                (None, None, Some(other)) => self.disagree(name.clone(), *span, self.tree[other].span),
                (Some(_), Some(_), _) | (None, None, None) => {}
            }
        }
    }

    /// Sources that share a header may each define its tables.
    fn link_variables(&mut self) {
        let mut shared = std::mem::take(&mut self.linkage.variables);
        shared.sort_by_key(|(_, _, initialiser)| initialiser.is_empty());
        let mut defined = FxHashMap::<Name, (VariableId, &[Token])>::default();
        for (name, variable, initialiser) in shared {
            let Some(&(other, spelling)) = defined.get(&name) else {
                defined.extend((!initialiser.is_empty()).then_some((name, (variable, initialiser))));
                continue;
            };
            let (span, other_span) = (self.tree[variable].span, self.tree[other].span);
            let agrees = self.are_compatible(self.tree[variable].ty, self.tree[other].ty);
            if !initialiser.is_empty() {
                if !agrees || initialiser.iter().map(|it| &it.text).ne(spelling.iter().map(|it| &it.text)) {
                    self.clash(name, span, other_span);
                }
            } else if self.tree[variable].initialiser.is_none() {
                self.tree[variable].definition = Some(other);
                if !agrees {
                    self.disagree(name, span, other_span);
                }
            }
        }
    }

    fn clash(&mut self, name: Name, span: Span, other: Span) {
        let error =
            Diagnostic::error(span, format!("`{name}` is already defined")).note_at(other, "first defined here");
        self.log.report(error.help("make it `static`, so that each source has its own"));
    }

    fn disagree(&mut self, name: Name, span: Span, other: Span) {
        let error = Diagnostic::error(span, format!("`{name}` is defined with other types"));
        self.log.report(error.note_at(other, "defined here"));
    }

    fn have_one_signature(&self, a: FunctionId, b: FunctionId) -> bool {
        let [a, b] = [a, b].map(|function| [self.parameter_types(function), vec![self.result_type(function)]].concat());
        a.len() == b.len() && a.into_iter().zip(b).all(|(a, b)| self.are_compatible(a, b))
    }

    fn are_compatible(&self, a: Type, b: Type) -> bool {
        are_compatible(&self.tree.types, a, b, &mut FxHashSet::default())
    }
}

/// Each source has its own structs, so two are the same if their members are. `assumed` are those being compared.
fn are_compatible(types: &Types, a: Type, b: Type, assumed: &mut FxHashSet<(RecordId, RecordId)>) -> bool {
    if let Some((a, b)) = types.pointee(a).zip(types.pointee(b)) {
        return a.1 == b.1 && are_compatible(types, a.0, b.0, assumed);
    }
    if let Some((a, b)) = types.array(a).zip(types.array(b)) {
        return a.length.zip(b.length).is_none_or(|(a, b)| a == b)
            && are_compatible(types, a.element, b.element, assumed);
    }
    let (Type::Record(a), Type::Record(b)) = (a, b) else { return a == b };
    if a == b || !assumed.insert((a, b)) {
        return true;
    }
    let (a, b) = (types.record(a), types.record(b));
    let Some(layouts) = a.layout.zip(b.layout) else { return a.name == b.name };
    let agree = |(a, b): (&Member, &Member)| {
        (&a.name, a.offset, a.is_packed) == (&b.name, b.offset, b.is_packed)
            && limits::with_stack(|| are_compatible(types, a.ty, b.ty, assumed))
    };
    (a.is_union, a.members.len(), layouts.0.size, layouts.0.align)
        == (b.is_union, b.members.len(), layouts.1.size, layouts.1.align)
        && a.members.iter().zip(&b.members).all(agree)
}
