//! A mistake or a warning in a recipe, with its place and a suggestion.

use std::fmt;
use std::ops::{Deref, DerefMut, Range};
use std::sync::Arc;

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};

use crate::ErrorKind;

/// A text that spans can point into: a recipe, a file that it uses, or an expression.
#[derive(Clone, Debug)]
pub(crate) struct Text {
    /// What diagnostics call it. For a used file, that is its path from the recipe's folder.
    pub(crate) name: String,
    pub(crate) content: Arc<str>,
    /// The place of its first byte among the spans. No two texts of one recipe overlap.
    pub(crate) base: usize,
    /// For a used file, the `use` in the recipe itself that led to it.
    pub(crate) used_at: Option<Span>,
}

impl Text {
    pub(crate) fn new(name: &str, content: Arc<str>, base: usize) -> Self {
        Self { name: name.to_owned(), content, base, used_at: None }
    }

    /// Where the spans of the next text may start.
    pub(crate) fn end(&self) -> usize {
        self.base + self.content.len() + 1
    }

    /// The bytes of this text that `span` covers, if it is one of its spans.
    fn bytes(&self, span: Span) -> Option<Range<usize>> {
        (self.base..self.end()).contains(&span.start).then(|| span.start - self.base..span.end - self.base)
    }

    /// With every line ending as `\n`. It has the same number of bytes, so the spans hold.
    fn with_plain_lines(&self) -> String {
        self.content.replace("\r\n", " \n").replace('\r', "\n")
    }
}

/// Bytes of a [`Text`].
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
        let (message, kind) = (message.into(), ErrorKind::Invalid);
        Fault(Box::new(Finding { span: self, message, kind, help: None, called_at: None }))
    }
}

/// A [`Diagnostic`] before it has met the text. It is boxed because the checker recurses, and each of its stack frames
/// holds several results.
#[derive(Clone, Debug)]
pub(crate) struct Fault(Box<Finding>);

impl Deref for Fault {
    type Target = Finding;

    fn deref(&self) -> &Finding {
        &self.0
    }
}

impl DerefMut for Fault {
    fn deref_mut(&mut self) -> &mut Finding {
        &mut self.0
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Finding {
    pub(crate) span: Span,
    pub(crate) kind: ErrorKind,
    pub(crate) message: String,
    pub(crate) help: Option<String>,
    /// The call that led here, when the fault is in the body of a `fn`.
    pub(crate) called_at: Option<Span>,
}

impl Fault {
    pub(crate) fn help(mut self, help: impl Into<Option<String>>) -> Self {
        self.0.help = help.into();
        self
    }

    pub(crate) fn hint(self, help: &str) -> Self {
        self.help(help.to_owned())
    }

    pub(crate) fn of_kind(mut self, kind: ErrorKind) -> Self {
        self.kind = kind;
        self
    }

    pub(crate) fn in_call(mut self, call: Span) -> Self {
        self.called_at = Some(call);
        self
    }

    /// Shows the fault as an error about `own`. If it lies in one of the `used` files, that is shown first.
    pub(crate) fn locate(self, own: &Text, used: &[Text]) -> Diagnostic {
        self.show(Level::ERROR.no_name(), own, used)
    }

    /// As [`locate`](Self::locate), but as a warning.
    pub(crate) fn locate_warning(self, own: &Text, used: &[Text]) -> Diagnostic {
        self.show(Level::WARNING, own, used)
    }

    fn show(self, level: Level<'static>, own: &Text, used: &[Text]) -> Diagnostic {
        let elsewhere = used.iter().find_map(|file| Some((file, file.bytes(self.span)?)));
        // What led to the fault in the caller's own text.
        let call = self.called_at.and_then(|call| Some((own.bytes(call)?, "in this call")));
        let cause = call.or_else(|| Some((own.bytes(elsewhere.as_ref()?.0.used_at?)?, "used here")));
        let own_span =
            own.bytes(self.span).or(cause.clone().map(|(bytes, _)| bytes)).unwrap_or(0..own.content.len());
        let (file, span) = elsewhere.clone().unwrap_or((own, own_span.clone()));

        let (text, own_text) = (file.with_plain_lines(), own.with_plain_lines());
        let before = &text[..span.start];
        let line = 1 + before.matches('\n').count();
        let column = 1 + before.rsplit('\n').next().unwrap_or_default().chars().count();
        let folder = own.name.trim_end_matches(|letter| !['/', '\\'].contains(&letter));
        let is_relative = elsewhere.is_some() && !file.name.starts_with('/');
        let path = format!("{}{}", if is_relative { folder } else { "" }, file.name);

        let primary = AnnotationKind::Primary.span(first_line(&text, &span));
        let mut snippets = vec![Snippet::source(&text).path(&path).annotation(primary)];
        let context = cause
            .map(|(bytes, label)| AnnotationKind::Context.span(first_line(&own_text, &bytes)).label(label));
        match context {
            Some(context) if elsewhere.is_some() => {
                snippets.push(Snippet::source(&own_text).path(&own.name).annotation(context));
            }
            Some(context) if own.bytes(self.span).is_some() => {
                snippets = snippets.into_iter().map(|snippet| snippet.annotation(context.clone())).collect();
            }
            _ => {}
        }
        let help = self.help.as_deref().map(|help| Level::HELP.message(help));
        let shown =
            Renderer::plain().render(&[level.primary_title(&self.message).elements(snippets).elements(help)]);
        let (Finding { kind, message: summary, help, .. }, file) =
            (*self.0, elsewhere.map(|(file, _)| file.name.clone()));
        Diagnostic { kind, summary, help, file, line, column, span: own_span, shown }
    }
}

/// A fault that spans a whole long recipe is shown by its first line.
fn first_line(text: &str, span: &Range<usize>) -> Range<usize> {
    span.start..text[span.clone()].find('\n').map_or(span.end, |at| span.start + at)
}

/// A mistake in a recipe, or a [warning](crate::Recipe::warnings) about it.
///
/// It displays as the summary, the line with a caret, and any suggestion. A warning starts with `warning: `.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    pub(super) kind: ErrorKind,
    summary: String,
    help: Option<String>,
    file: Option<String>,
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

    /// The file that it is in, if that is one which the recipe brought in with `use`. The path is from the recipe's folder.
    pub fn file(&self) -> Option<&str> {
        self.file.as_deref()
    }

    /// The line, from 1, of the recipe or else of the [file](Self::file).
    pub fn line(&self) -> usize {
        self.line
    }

    /// The character in that line, from 1.
    pub fn column(&self) -> usize {
        self.column
    }

    /// The bytes of the recipe's own text that are at fault. For a mistake in another [file](Self::file), they are
    /// the `use` or the call that led to it.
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
