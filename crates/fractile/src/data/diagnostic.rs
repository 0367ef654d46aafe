//! A mistake or a warning in a recipe, with its place and a suggestion.

use std::fmt;
use std::ops::Range;

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};

use crate::ErrorKind;

/// Bytes of a recipe's text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Span {
    pub(crate) start: usize,
    pub(crate) end: usize,
}

impl Span {
    pub(crate) fn to(self, other: Self) -> Self {
        Self { start: self.start, end: other.end }
    }

    pub(crate) fn fault(self, message: impl Into<String>) -> Fault {
        Fault { span: self, message: message.into(), kind: ErrorKind::Invalid, help: None, called_at: None }
    }
}

/// A [`Diagnostic`] before it has met the text.
#[derive(Clone, Debug)]
pub(crate) struct Fault {
    pub(crate) span: Span,
    pub(crate) kind: ErrorKind,
    pub(crate) message: String,
    pub(crate) help: Option<String>,
    /// The call that led here, when the fault is in the body of a `fn`.
    pub(crate) called_at: Option<Span>,
}

impl Fault {
    pub(crate) fn help(self, help: impl Into<Option<String>>) -> Self {
        Self { help: help.into(), ..self }
    }

    pub(crate) fn hint(self, help: &str) -> Self {
        self.help(help.to_owned())
    }

    pub(crate) fn of_kind(self, kind: ErrorKind) -> Self {
        Self { kind, ..self }
    }

    /// Shows the fault as an error in `text`, whose first byte is at `base` in the spans.
    pub(crate) fn locate(self, name: &str, text: &str, base: usize) -> Diagnostic {
        self.show(Level::ERROR.no_name(), name, text, base)
    }

    /// As [`locate`](Self::locate), but as a warning.
    pub(crate) fn locate_warning(self, name: &str, text: &str, base: usize) -> Diagnostic {
        self.show(Level::WARNING, name, text, base)
    }

    fn show(self, level: Level<'static>, name: &str, text: &str, base: usize) -> Diagnostic {
        let inside = |span: Span| (span.start >= base).then(|| span.start - base..span.end - base);
        let called_at = self.called_at.and_then(inside);
        let (span, called_at) = match inside(self.span) {
            Some(span) => (span, called_at),
            None => (called_at.unwrap_or(0..text.len()), None),
        };
        // The same number of bytes, so that the spans hold.
        let text = text.replace("\r\n", " \n").replace('\r', "\n");
        let before = &text[..span.start];
        let line = 1 + before.matches('\n').count();
        let column = 1 + before.rsplit('\n').next().unwrap_or_default().chars().count();

        // A fault that spans a whole long recipe is shown by its first line.
        let first_line = |span: &Range<usize>| {
            span.start..text[span.clone()].find('\n').map_or(span.end, |at| span.start + at)
        };
        let call =
            called_at.map(|call| AnnotationKind::Context.span(first_line(&call)).label("in this call"));
        let snippet =
            Snippet::source(&text).path(name).annotation(AnnotationKind::Primary.span(first_line(&span)));
        let report = level
            .primary_title(&self.message)
            .element(snippet.annotations(call))
            .elements(self.help.as_deref().map(|help| Level::HELP.message(help)));
        let shown = Renderer::plain().render(&[report]);
        Diagnostic { kind: self.kind, summary: self.message, help: self.help, line, column, span, shown }
    }
}

/// A mistake in a recipe, or a [warning](crate::Recipe::warnings) about it.
///
/// It displays as the summary, the line with a caret, and any suggestion. A warning starts with `warning: `.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    pub(super) kind: ErrorKind,
    summary: String,
    help: Option<String>,
    line: usize,
    column: usize,
    span: Range<usize>,
    shown: String,
}

impl Diagnostic {
    /// What is wrong, in one line.
    pub fn summary(&self) -> &str {
        &self.summary
    }

    /// What might put it right.
    pub fn help(&self) -> Option<&str> {
        self.help.as_deref()
    }

    /// The line, from 1.
    pub fn line(&self) -> usize {
        self.line
    }

    /// The character in that line, from 1.
    pub fn column(&self) -> usize {
        self.column
    }

    /// The bytes of the text that are at fault.
    pub fn span(&self) -> Range<usize> {
        self.span.clone()
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.shown)
    }
}

impl std::error::Error for Diagnostic {}
