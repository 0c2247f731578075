//! Finds and opens the file that an `#include` names.

use std::path::{Path, PathBuf};

use super::lex::Lexeme;
use super::{Preprocessor, Result, spelling};
use crate::diagnostic::{Diagnostic, Span};
use crate::front::read_file;

impl Preprocessor<'_> {
    /// A missing header ends the run, as every later error would be about what it should have declared.
    pub(super) fn include(&mut self, operand: &[Lexeme], span: Span) -> Result<()> {
        let mut text = spelling(operand);
        if !text.starts_with(['"', '<']) {
            text = spelling(&self.expand_all(operand, span)?);
        }
        let quoted = text.strip_prefix('"').and_then(|rest| rest.split_once('"'));
        let Some((name, _)) = quoted.or_else(|| text.strip_prefix('<')?.split_once('>')) else {
            return Err(Diagnostic::error(span, "`#include` needs \"FILE\" or <FILE>"));
        };

        let options = self.options;
        let header = options.headers.iter().find(|header| header.0 == name);
        let path = if header.is_some() { Some(name.into()) } else { self.search(name, quoted.is_some()) };
        let Some(path) = path else {
            let error = Diagnostic::error(span, format!("cannot find the header `{name}`"));
            return Err(error.help("give its folder with the build option `-I DIR`"));
        };
        if self.included_once.contains(&identity(&path)) {
            return Ok(());
        }
        if let Some((_, text)) = header {
            return self.open(path, text, span);
        }
        match read_file(&path) {
            Ok(bytes) => self.open(path, &String::from_utf8_lossy(&bytes), span),
            Err(error) => Err(Diagnostic::error(span, format!("cannot read `{}`: {error}", path.display()))),
        }
    }

    pub(super) fn include_only_once(&mut self) {
        let file = identity(&self.file().path);
        self.included_once.insert(file);
    }

    fn search(&self, name: &str, is_quoted: bool) -> Option<PathBuf> {
        let beside = self.files.last().and_then(|file| file.path.parent()).filter(|_| is_quoted);
        let folders = beside.into_iter().chain(self.options.include_dirs.iter().map(PathBuf::as_path));
        folders.map(|folder| folder.join(name)).find(|path| path.is_file())
    }
}

/// The same for every path to one file. A header in memory has only its name.
fn identity(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
}
