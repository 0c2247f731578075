//! Errors and warnings that point at the user's source.
//!
//! Every stage reports a [`Diagnostic`], which holds only spans. [`Diagnostics`] pairs some of them with the
//! [`Sources`] to make the text that a person reads.

use std::fmt;
use std::ops::Range;

use annotate_snippets::{Annotation, AnnotationKind, Group, Level, Renderer, Snippet};

/// A file in [`Sources`]. The default is no file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct FileId(u32);

/// A range of bytes in a file. The default is nowhere.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Span {
    file: FileId,
    start: u32,
    end: u32,
}

impl Span {
    /// The given bytes of a file, which is shorter than 4 GiB.
    pub fn new(file: FileId, bytes: Range<usize>) -> Span {
        Span { file, start: bytes.start as u32, end: bytes.end as u32 }
    }

    /// The file that the span lies in.
    pub fn file(self) -> FileId {
        self.file
    }

    /// The smallest span that covers both, or `self` if they lie in different files.
    pub fn to(self, other: Span) -> Span {
        if self.file != other.file {
            return self;
        }
        Span { file: self.file, start: self.start.min(other.start), end: self.end.max(other.end) }
    }

    fn bytes(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

/// The files that a program was compiled from.
#[derive(Clone, Debug, Default)]
pub struct Sources {
    files: Vec<File>,
}

#[derive(Clone, Debug)]
struct File {
    name: String,
    text: String,
    line_starts: Vec<usize>,
}

impl File {
    /// The line, counted from 1, that holds a byte.
    fn line(&self, byte: usize) -> usize {
        self.line_starts.partition_point(|&start| start <= byte)
    }

    /// The marked lines alone, since the renderer takes time for every line that it is given.
    fn snippet<'a>(&'a self, marks: &[(AnnotationKind, Span, Option<&'a str>)]) -> Snippet<'a, Annotation<'a>> {
        let all = marks.iter().fold(marks[0].1, |all, mark| all.to(mark.1)).bytes();
        let first = self.line(all.start);
        let start = self.line_starts[first - 1];
        let end = self.line_starts.get(self.line(all.end)).map_or(self.text.len(), |&next| next);
        let annotations = marks
            .iter()
            .map(|&(kind, span, text)| kind.span(span.bytes().start - start..span.bytes().end - start).label(text));
        Snippet::source(&self.text[start..end]).path(self.name.as_str()).line_start(first).annotations(annotations)
    }
}

/// Turns each carriage return that ends a line by itself into a line feed. No byte moves.
fn with_line_feeds(text: String) -> String {
    if !text.contains('\r') {
        return text;
    }
    let convert = |line: &str| {
        let content = line.strip_suffix('\n').map_or(line, |content| content.trim_end_matches('\r'));
        content.replace('\r', "\n") + &line[content.len()..]
    };
    text.split_inclusive('\n').map(convert).collect()
}

/// A place in a file, as a person would name it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Location {
    /// The file's name.
    pub file: String,
    /// The line, counted from 1.
    pub line: usize,
    /// The character in the line, counted from 1.
    pub column: usize,
}

impl Sources {
    /// Adds a file.
    pub fn add(&mut self, name: impl Into<String>, text: impl Into<String>) -> FileId {
        let text = with_line_feeds(text.into());
        let line_starts = std::iter::once(0).chain(text.match_indices('\n').map(|(at, _)| at + 1)).collect();
        self.files.push(File { name: name.into(), text, line_starts });
        FileId(self.files.len() as u32)
    }

    /// A file's name.
    pub fn name(&self, file: FileId) -> Option<&str> {
        Some(&self.file(file)?.name)
    }

    /// Every file's name.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.files.iter().map(|file| file.name.as_str())
    }

    /// The source text under a span.
    pub fn text(&self, span: Span) -> Option<&str> {
        self.file(span.file)?.text.get(span.bytes())
    }

    /// The line, counted from 1, where a span starts.
    pub fn line(&self, span: Span) -> Option<usize> {
        Some(self.file(span.file)?.line(span.start as usize))
    }

    /// Where a span starts.
    pub fn locate(&self, span: Span) -> Option<Location> {
        let file = self.file(span.file)?;
        let line = file.line(span.start as usize);
        let column = file.text.get(file.line_starts[line - 1]..span.start as usize)?.chars().count() + 1;
        Some(Location { file: file.name.clone(), line, column })
    }

    fn file(&self, file: FileId) -> Option<&File> {
        self.files.get((file.0 as usize).checked_sub(1)?)
    }
}

/// Whether a diagnostic stops the work.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    /// The program or kernel cannot be used.
    Error,
    /// The program works, but may not be what was meant.
    Warning,
}

/// One error or warning.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    /// Whether it stops the work.
    pub severity: Severity,
    /// What it is about.
    pub span: Span,
    /// What is wrong, in one line.
    pub message: String,
    details: Vec<Detail>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum Detail {
    Label(String),
    Note(Span, String),
    Help(String),
}

impl Diagnostic {
    /// An error at `span`.
    pub fn error(span: Span, message: impl Into<String>) -> Diagnostic {
        Diagnostic { severity: Severity::Error, span, message: message.into(), details: Vec::new() }
    }

    /// A warning at `span`.
    pub fn warning(span: Span, message: impl Into<String>) -> Diagnostic {
        Diagnostic { severity: Severity::Warning, ..Diagnostic::error(span, message) }
    }

    /// Sets the text beside the underline.
    pub fn label(self, text: impl Into<String>) -> Diagnostic {
        self.with(Detail::Label(text.into()))
    }

    /// Adds a way out.
    pub fn help(self, text: impl Into<String>) -> Diagnostic {
        self.with(Detail::Help(text.into()))
    }

    /// Points at another place that plays a part.
    pub fn note_at(self, span: Span, text: impl Into<String>) -> Diagnostic {
        self.with(Detail::Note(span, text.into()))
    }

    fn with(mut self, detail: Detail) -> Diagnostic {
        self.details.push(detail);
        self
    }

    /// The text that a person reads, with the source lines.
    pub fn render(&self, sources: &Sources) -> String {
        let level = match self.severity {
            Severity::Error => Level::ERROR,
            Severity::Warning => Level::WARNING,
        };
        let mut marks = vec![(AnnotationKind::Primary, self.span, None)];
        let mut helps = Vec::new();
        for detail in &self.details {
            match detail {
                Detail::Label(text) => marks[0].2 = Some(text.as_str()),
                Detail::Note(span, text) => marks.push((AnnotationKind::Context, *span, Some(text.as_str()))),
                Detail::Help(text) => helps.push(Level::HELP.message(text.as_str())),
            }
        }

        let mut group = Group::with_title(level.primary_title(self.message.as_str()));
        for marks in marks.chunk_by(|a, b| a.1.file == b.1.file) {
            group = match sources.file(marks[0].1.file) {
                Some(file) => group.element(file.snippet(marks)),
                None => group.elements(marks.iter().filter_map(|mark| Some(Level::NOTE.message(mark.2?)))),
            };
        }
        Renderer::plain().render(&[group.elements(helps)])
    }
}

/// An error or warning, made ready to show.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Report {
    /// Whether it stops the work.
    pub severity: Severity,
    /// Where it is, if it has a place in the source.
    pub location: Option<Location>,
    /// What is wrong, in one line.
    pub message: String,
    /// The message with its source lines, notes and help.
    pub text: String,
}

/// The errors and warnings of a compilation. They print as a compiler's log.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Diagnostics {
    reports: Vec<Report>,
}

impl Diagnostics {
    /// Renders diagnostics against the files that their spans lie in.
    pub fn new<'a>(sources: &Sources, diagnostics: impl IntoIterator<Item = &'a Diagnostic>) -> Diagnostics {
        let report = |diagnostic: &Diagnostic| Report {
            severity: diagnostic.severity,
            location: sources.locate(diagnostic.span),
            message: diagnostic.message.clone(),
            text: diagnostic.render(sources),
        };
        Diagnostics { reports: diagnostics.into_iter().map(report).collect() }
    }

    /// The reports, in the order in which they were found.
    pub fn iter(&self) -> impl Iterator<Item = &Report> {
        self.reports.iter()
    }

    /// Whether there is nothing to report.
    pub fn is_empty(&self) -> bool {
        self.reports.is_empty()
    }
}

impl FromIterator<Diagnostics> for Diagnostics {
    fn from_iter<Logs: IntoIterator<Item = Diagnostics>>(logs: Logs) -> Diagnostics {
        Diagnostics { reports: logs.into_iter().flat_map(|log| log.reports).collect() }
    }
}

impl fmt::Display for Diagnostics {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.iter().map(|report| report.text.as_str()).collect::<Vec<_>>().join("\n\n"))
    }
}

// `unwrap` and `fn main() -> Result` print with `Debug`, and should show the log too.
impl fmt::Debug for Diagnostics {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "\n{self}\n")
    }
}

impl std::error::Error for Diagnostics {}

#[cfg(test)]
mod tests {
    use super::{Diagnostic, Diagnostics, Location, Sources, Span};

    #[test]
    fn an_error_shows_its_place_line_and_help() {
        let mut sources = Sources::default();
        let file = sources.add("a.cl", "// é\r\n/* é */ bins[x] = 1;\r\n");
        let error = Diagnostic::error(Span::new(file, 16..23), "bad store").label("here").help("gather instead");
        let diagnostics = Diagnostics::new(&sources, [&error]);

        let location = diagnostics.iter().next().unwrap().location.clone();
        assert_eq!(location, Some(Location { file: "a.cl".into(), line: 2, column: 9 }));
        let text = diagnostics.to_string();
        for part in ["error: bad store", "--> a.cl:2:9", "bins[x] = 1;", "^^^^^^^ here", "= help: gather instead"] {
            assert!(text.contains(part), "{text}");
        }
    }

    #[test]
    fn an_error_without_a_place_keeps_its_words() {
        let text = Diagnostic::error(Span::default(), "too large").label("by far").render(&Sources::default());
        assert!(text.contains("error: too large") && text.contains("by far"), "{text}");
    }
}
