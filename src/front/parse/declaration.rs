//! Declarations of variables and typedefs, in a file or in a block.

use super::declarator::Declarator;
use super::scope::Symbol;
use super::specifier::{Qualified, Specifiers, StorageClass};
use super::{Mode, Parser, Result};
use crate::diagnostic::{Diagnostic, Span};
use crate::front::token::Token;
use crate::front::tree::{ExprKind, Stmt, StmtId, Variable, VariableId};
use crate::front::types::{Qualifiers, Space, Type};

impl<'a> Parser<'a> {
    /// external-declaration = ";" | declaration | specifiers declarator block
    pub(super) fn external_declaration(&mut self) -> Result<()> {
        if !self.cursor.eat(";") && !self.next_source() {
            self.cursor.eat("__extension__");
            self.declaration()?;
        }
        Ok(())
    }

    /// declaration = specifiers [ declarator [ "=" initialiser ] { "," declarator [ "=" initialiser ] } ] ";"
    ///
    /// Returns the statements that initialise its private variables.
    pub(super) fn declaration(&mut self) -> Result<Vec<StmtId>> {
        if self.static_assertion()? {
            return Ok(Vec::new());
        }
        let specifiers = self.specifiers()?;
        let mut statements = Vec::new();
        if self.cursor.eat(";") {
            return Ok(statements);
        }
        loop {
            let declarator = self.declarator(&specifiers)?;
            let name = self.declared_name(&declarator)?;
            if specifiers.storage == Some(StorageClass::Typedef) {
                self.typedef(name, &declarator)?;
            } else if declarator.parameters.is_some() {
                let function = self.declare_function(name, &specifiers, &declarator)?;
                if self.cursor.is("{") && self.context.function.is_none() {
                    self.define_function(function, name, &declarator)?;
                    return Ok(statements);
                }
            } else if specifiers.is_inferred {
                statements.push(self.inferred_variable(name, &specifiers, declarator.qualified)?);
            } else {
                statements.extend(self.variable(name, &specifiers, declarator.qualified)?);
            }
            if !self.cursor.eat(",") {
                self.cursor.expect(";")?;
                return Ok(statements);
            }
        }
    }

    fn typedef(&mut self, name: &Token, declarator: &Declarator) -> Result<()> {
        if declarator.parameters.is_some() {
            return Err(Diagnostic::error(name.span, "OpenCL C has no pointers to functions"));
        }
        let mut qualified = declarator.qualified;
        if declarator.attributes.align > 0 {
            qualified.align = declarator.attributes.align;
        }
        if let Type::Record(id) = qualified.ty {
            self.tree.types.record_mut(id).name.get_or_insert_with(|| name.text.to_string());
        }
        self.declare(name, Symbol::Typedef(qualified))
    }

    fn variable(&mut self, name: &Token, specifiers: &Specifiers, mut qualified: Qualified) -> Result<Option<StmtId>> {
        let refuse = |message: &str| Err(Diagnostic::error(name.span, message));
        if specifiers.is_kernel {
            return refuse("only a function can be a `kernel`");
        }
        if matches!(qualified.ty, Type::Image { .. }) {
            return refuse("an image can only be a parameter");
        }
        let outlives_calls = self.context.function.is_none() || specifiers.storage.is_some();
        let is_const = qualified.qualifiers.is_const || qualified.ty == Type::Sampler;
        match qualified.qualifiers.space {
            Space::Constant => {}
            Space::Private if outlives_calls && is_const => qualified.qualifiers = Qualifiers::CONSTANT,
            _ if outlives_calls => return refuse("a variable that outlives a call must be `constant`"),
            Space::Global => return refuse("only a pointer's target can be `global`"),
            Space::Local if self.cursor.is("=") => return refuse("a `local` variable cannot have an initialiser"),
            Space::Private | Space::Local => {}
        }

        let is_extern = specifiers.storage == Some(StorageClass::Extern);
        let variable = self.declare_variable(name, qualified, is_extern)?;
        let start = self.cursor;
        let is_shared = is_extern || (self.context.function.is_none() && specifiers.storage.is_none());
        if !self.cursor.eat("=") {
            if is_extern {
                self.linkage.share_variable(name, variable, &[]);
            }
            if qualified.qualifiers.space == Space::Constant && !is_extern {
                return refuse("a `constant` variable needs an initialiser");
            }
            return if is_extern { Ok(None) } else { self.complete(qualified.ty, name.span).map(|_| None) };
        }
        self.initialise(variable)?;
        if is_shared {
            self.linkage.share_variable(name, variable, self.cursor.since(start));
        }
        if qualified.qualifiers.space == Space::Constant {
            return Ok(None);
        }
        let span = self.cursor.span_from(name.span);
        let initialise = self.place(ExprKind::Initialise(variable), self.tree[variable].ty, qualified.qualifiers, span);
        Ok(Some(self.tree.add_statement(Stmt::Expr(initialise))))
    }

    /// inferred = "__auto_type" name "=" assignment
    fn inferred_variable(&mut self, name: &Token, specifiers: &Specifiers, qualified: Qualified) -> Result<StmtId> {
        let is_plain = specifiers.storage.is_none() && qualified.qualifiers.space == Space::Private;
        if !is_plain || qualified.ty != Type::Void || self.context.function.is_none() {
            return Err(Diagnostic::error(name.span, "`__auto_type` declares only a plain variable of a function"));
        }
        self.cursor.expect("=")?;
        let value = self.assignment()?;
        let value = self.decayed(value);
        self.complete(self.ty(value), name.span)?;
        let variable = self.declare_variable(name, Qualified { ty: self.ty(value), ..qualified }, false)?;
        self.set_initialiser(variable, vec![(0, value)])?;
        let initialise = self.initialised(variable, self.cursor.span_from(name.span));
        Ok(self.tree.add_statement(Stmt::Expr(initialise)))
    }

    /// Declares a variable, or finds the one that an `extern` declaration shares with its definition.
    fn declare_variable(&mut self, name: &Token, qualified: Qualified, is_extern: bool) -> Result<VariableId> {
        let symbols = &self.context.scopes.symbols;
        let earlier = if is_extern { symbols.get(&name.text) } else { symbols.get_here(&name.text) };
        if let Some(&Symbol::Variable(earlier)) = earlier {
            let element = |ty| self.tree.types.array(ty).map(|array| array.element);
            let Variable { ty, qualifiers, initialiser, .. } = &self.tree[earlier];
            let is_open = self.tree.types.layout(*ty).is_none() || self.tree.types.layout(qualified.ty).is_none();
            let agrees =
                *ty == qualified.ty || (is_open && element(*ty).is_some() && element(*ty) == element(qualified.ty));
            if agrees && qualifiers.space == Space::Constant && (initialiser.is_none() || !self.cursor.is("=")) {
                if self.tree.types.layout(*ty).is_none() {
                    self.tree[earlier].ty = qualified.ty;
                }
                return Ok(earlier);
            }
        }
        let variable = self.new_variable(Some(name), name.span, qualified);
        self.add_to_block(variable);
        self.declare(name, Symbol::Variable(variable))?;
        Ok(variable)
    }

    pub(super) fn new_variable(&mut self, name: Option<&Token>, span: Span, qualified: Qualified) -> VariableId {
        let is_shown = self.context.mode == Mode::Program || qualified.qualifiers.space == Space::Constant;
        let name = name.filter(|_| is_shown).map(|name| name.text.clone());
        let Qualified { ty, qualifiers, .. } = qualified;
        self.tree.add_variable(Variable {
            name,
            span,
            ty,
            qualifiers,
            initialiser: None,
            is_constant: false,
            definition: None,
        })
    }

    /// A variable without a name that lives as long as the innermost block, or as the program outside any.
    pub(super) fn temporary(&mut self, mut qualified: Qualified, span: Span) -> VariableId {
        if self.context.function.is_none() {
            qualified.qualifiers = Qualifiers::CONSTANT;
        }
        let variable = self.new_variable(None, span, qualified);
        self.add_to_block(variable);
        variable
    }

    fn add_to_block(&mut self, variable: VariableId) {
        let block = self.context.scopes.variables.last_mut();
        if let Some(block) = block.filter(|_| self.tree[variable].qualifiers.space == Space::Private) {
            block.push(variable);
        }
    }
}
