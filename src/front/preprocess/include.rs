//! Finds and opens the file that an `#include` names.

use std::path::{Path, PathBuf};

use super::lex::Lexeme;
use super::{Preprocessor, Result, spelling};
use crate::diagnostic::{Diagnostic, Span};
use crate::front::file::{decode, read_file};
use crate::front::options::HeaderFile;

impl Preprocessor<'_> {
    /// A missing header ends the run, as every later error would be about what it should have declared.
    pub(super) fn include(&mut self, operand: &[Lexeme], span: Span) -> Result<()> {
        let (name, is_quoted) = self.header_name(operand, span)?;
        let (path, header) = match self.options.headers.iter().find(|header| header.0 == name) {
            Some((_, text)) => ((&name).into(), HeaderFile { identity: name.into(), text: text.as_str().into() }),
            None => self.read_header(&name, is_quoted, span)?,
        };
        if self.included_once.contains(&header.identity) {
            return Ok(());
        }
        self.open(path, header.identity, &header.text, span)
    }

    /// A header that is found is read, so that a compiled object keeps it and gives the same answer when it is linked.
    pub(super) fn has_include(&mut self, operand: &[Lexeme], span: Span) -> Result<bool> {
        let (name, is_quoted) = self.header_name(operand, span)?;
        let is_given = self.options.headers.iter().any(|header| header.0 == name);
        Ok(is_given || self.read_header(&name, is_quoted, span).is_ok())
    }

    /// Also says whether the name is in quotes.
    fn header_name(&mut self, operand: &[Lexeme], span: Span) -> Result<(String, bool)> {
        let mut text = spelling(operand);
        if !text.starts_with(['"', '<']) {
            text = spelling(&self.expand_all(operand, span)?);
        }
        let quoted = text.strip_prefix('"').and_then(|rest| rest.split_once('"'));
        match quoted.or_else(|| text.strip_prefix('<')?.split_once('>')) {
            Some((name, _)) => Ok((name.to_owned(), quoted.is_some())),
            None => Err(Diagnostic::error(span, "`#include` needs \"FILE\" or <FILE>")),
        }
    }

    pub(super) fn include_only_once(&mut self) {
        let identity = self.file().identity.clone();
        self.included_once.insert(identity);
    }

    fn read_header(&mut self, name: &str, is_quoted: bool, span: Span) -> Result<(PathBuf, HeaderFile)> {
        let Some(path) = self.search(name, is_quoted) else {
            let error = Diagnostic::error(span, format!("cannot find the header `{name}`"));
            return Err(error.help("give its folder with the build option `-I DIR`"));
        };
        if let Some(known) = self.options.kept_files.as_ref().unwrap_or(&self.files_read).get(&path) {
            return Ok((path, known.clone()));
        }
        let unreadable = |error| Diagnostic::error(span, format!("cannot read `{}`: {error}", path.display()));
        let text = decode(&read_file(&path).map_err(unreadable)?).into();
        let header = HeaderFile { identity: self.identity(&path), text };
        self.files_read.insert(path.clone(), header.clone());
        Ok((path, header))
    }

    fn search(&self, name: &str, is_quoted: bool) -> Option<PathBuf> {
        let beside = self.files.last().and_then(|file| file.path.parent()).filter(|_| is_quoted);
        let folders = beside.into_iter().chain(self.options.include_dirs.iter().map(PathBuf::as_path));
        folders.map(|folder| folder.join(name)).find(|path| match &self.options.kept_files {
            Some(kept) => kept.contains_key(path),
            None => path.is_file(),
        })
    }

    /// The same for every path to one file. A source that is no file has only its name.
    pub(super) fn identity(&self, path: &Path) -> PathBuf {
        let found = match &self.options.kept_files {
            Some(kept) => kept.get(path).map(|file| file.identity.clone()),
            None => path.canonicalize().ok(),
        };
        found.unwrap_or_else(|| path.to_owned())
    }
}
