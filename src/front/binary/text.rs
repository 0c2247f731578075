//! The text of a binary: the tokens in order, each under the file and line that it came from.
//!
//! A line is `file NAME`, or a line number of that file and then tokens, with one space before each.

use std::collections::BTreeMap;
use std::path::Path;

use super::BinaryError;
use crate::diagnostic::{Sources, Span};
use crate::front::limits;
use crate::front::preprocess::token_at;
use crate::front::token::Token;

pub fn write(tokens: &[Token], sources: &Sources) -> String {
    let mut text = String::new();
    for file in tokens.chunk_by(|a, b| a.span.file() == b.span.file()) {
        // Folders would tie the bytes to the machine that built them.
        let name = Path::new(sources.name(file[0].span.file()).unwrap_or_default()).file_name().unwrap_or_default();
        text += &format!("file {}\n", name.to_string_lossy().replace('\n', " "));
        for line in file.chunk_by(|a, b| sources.line(a.span) == sources.line(b.span)) {
            text += &sources.line(line[0].span).unwrap_or(1).to_string();
            text.extend(line.iter().flat_map(|token| [" ", &token.text]));
            text.push('\n');
        }
    }
    text
}

/// A line of the text, and where its tokens went in the file that messages quote.
struct Run<'a> {
    file: &'a str,
    line: usize,
    column: usize,
    tokens: &'a str,
}

/// The tokens, and files that show each of them on its original line.
pub fn read(text: &str) -> Result<(Vec<Token>, Sources), BinaryError> {
    const MALFORMED: BinaryError = BinaryError::Damaged("its text is malformed");
    const OVERSIZED: BinaryError = BinaryError::Damaged("it is larger than any program");

    let (mut files, mut runs, mut current) = (BTreeMap::<&str, BTreeMap<usize, String>>::new(), Vec::new(), None);
    for line in text.split_terminator('\n') {
        match line.split_once(' ').ok_or(MALFORMED)? {
            ("file", name) => current = Some(name),
            (number, tokens) => {
                let line = number.parse().ok().filter(|&line| line > 0).ok_or(MALFORMED)?;
                let file = current.ok_or(MALFORMED)?;
                let shown = files.entry(file).or_default().entry(line).or_default();
                runs.push(Run { file, line, column: shown.len(), tokens });
                shown.extend([tokens, " "]);
            }
        }
    }

    let (mut sources, mut places, mut lines_left) = (Sources::default(), BTreeMap::new(), limits::SOURCE_BYTES);
    for (name, lines) in &files {
        let (mut shown, mut starts, mut previous) = (String::new(), BTreeMap::new(), 1);
        for (&line, text) in lines {
            lines_left = lines_left.checked_sub(line - previous).ok_or(OVERSIZED)?;
            shown += &"\n".repeat(line - previous);
            starts.insert(line, shown.len());
            shown += text;
            previous = line;
        }
        places.insert(name, (sources.add(*name, shown), starts));
    }

    let mut tokens = Vec::new();
    for run in runs {
        let (file, starts) = &places[&run.file];
        let (mut rest, mut at) = (run.tokens, starts[&run.line] + run.column);
        while let Some((kind, length)) = token_at(rest) {
            if tokens.len() >= limits::TOKENS {
                return Err(OVERSIZED);
            }
            tokens.push(Token { kind, text: rest[..length].into(), span: Span::new(*file, at..at + length) });
            let after = &rest[length..];
            rest = after.strip_prefix(' ').or(after.is_empty().then_some(after)).ok_or(MALFORMED)?;
            at += length + 1;
        }
    }
    tokens.push(Token::end(tokens.last().map_or(Span::default(), |last| last.span)));
    Ok((tokens, sources))
}
