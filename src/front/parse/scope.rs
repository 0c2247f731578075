//! What names mean, block by block.

use rustc_hash::FxHashMap;

use super::specifier::Qualified;
use super::{Parser, Result};
use crate::diagnostic::Diagnostic;
use crate::front::token::{Name, Token};
use crate::front::tree::{FunctionId, VariableId};
use crate::front::types::Type;

#[derive(Clone)]
pub enum Symbol {
    Variable(VariableId),
    /// More than one if they are `overloadable`.
    Functions(Vec<FunctionId>),
    Typedef(Qualified),
    Enumerator(Type, i128),
}

#[derive(Clone, Default)]
pub struct Scopes {
    pub symbols: Table<Symbol>,
    /// The names after `struct`, `union` and `enum`.
    pub tags: Table<Type>,
    /// The private variables of each open block.
    pub variables: Vec<Vec<VariableId>>,
}

/// One of C's name spaces.
#[derive(Clone)]
pub struct Table<T> {
    /// Each name's meanings with the depth of their blocks, the innermost last.
    meanings: FxHashMap<Name, Vec<(usize, T)>>,
    /// The names that each open block declares.
    blocks: Vec<Vec<Name>>,
}

impl<T> Default for Table<T> {
    fn default() -> Self {
        Table { meanings: FxHashMap::default(), blocks: Vec::new() }
    }
}

impl<T> Table<T> {
    pub fn get(&self, name: &str) -> Option<&T> {
        Some(&self.meanings.get(name)?.last()?.1)
    }

    /// What the innermost block itself declares a name to be.
    pub fn get_here(&self, name: &str) -> Option<&T> {
        let (depth, meaning) = self.meanings.get(name)?.last()?;
        (*depth == self.blocks.len()).then_some(meaning)
    }

    pub fn insert(&mut self, name: &Name, meaning: T) {
        self.meanings.entry(name.clone()).or_default().push((self.blocks.len(), meaning));
        if let Some(block) = self.blocks.last_mut() {
            block.push(name.clone());
        }
    }

    /// Declares a name outside every block, hidden by what the open blocks declare.
    pub fn insert_outermost(&mut self, name: &Name, meaning: T) {
        let meanings = self.meanings.entry(name.clone()).or_default();
        meanings.retain(|&(depth, _)| depth > 0);
        meanings.insert(0, (0, meaning));
    }

    pub fn get_outermost(&self, name: &str) -> Option<&T> {
        self.meanings.get(name)?.first().filter(|(depth, _)| *depth == 0).map(|(_, meaning)| meaning)
    }

    fn close(&mut self) {
        for name in self.blocks.pop().unwrap_or_default() {
            self.meanings.get_mut(&name).and_then(Vec::pop);
        }
    }
}

impl Parser<'_> {
    /// Parses something in a block of its own, and also returns the block's private variables.
    pub(super) fn scoped<T>(&mut self, parse: impl FnOnce(&mut Self) -> Result<T>) -> Result<(T, Vec<VariableId>)> {
        let scopes = &mut self.context.scopes;
        scopes.symbols.blocks.push(Vec::new());
        scopes.tags.blocks.push(Vec::new());
        scopes.variables.push(Vec::new());
        let parsed = parse(self);
        let scopes = &mut self.context.scopes;
        scopes.symbols.close();
        scopes.tags.close();
        let variables = scopes.variables.pop().unwrap_or_default();
        Ok((parsed?, variables))
    }

    pub(super) fn declare(&mut self, name: &Token, symbol: Symbol) -> Result<()> {
        match (self.context.scopes.symbols.get_here(&name.text), &symbol) {
            (Some(Symbol::Typedef(old)), Symbol::Typedef(new)) if old == new => {}
            (Some(old), _) => return Err(self.redeclared(name, old)),
            (None, _) => self.context.scopes.symbols.insert(&name.text, symbol),
        }
        Ok(())
    }

    pub(super) fn redeclared(&self, name: &Token, old: &Symbol) -> Diagnostic {
        let error = Diagnostic::error(name.span, format!("`{}` is already declared", name.text));
        match old {
            Symbol::Variable(variable) => error.note_at(self.tree[*variable].span, "first declared here"),
            Symbol::Functions(functions) => error.note_at(self.tree[functions[0]].span, "first declared here"),
            Symbol::Typedef(_) | Symbol::Enumerator(..) => error,
        }
    }
}
