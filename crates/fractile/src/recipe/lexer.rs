//! Cuts a recipe's text into tokens.

use crate::data::diagnostic::{Fault, Span};
use crate::data::suggest::brief;
use crate::functions::hex_colour;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Kind<'t> {
    Number(&'t str),
    Name(&'t str),
    Text(&'t str),
    Symbol(&'static str),
    End,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Token<'t> {
    pub(super) kind: Kind<'t>,
    pub(super) span: Span,
    /// How many characters are before the token, if it is the first of its line.
    pub(super) indent: Option<usize>,
}

/// Longer symbols come before those they start with.
const SYMBOLS: [&str; 24] = [
    "..", "<=", ">=", "==", "!=", "(", ")", "[", "]", ",", ":", ";", ".", "=", "<", ">", "+", "-", "*", "/",
    "%", "^", "{", "}",
];

/// What word processors and web pages turn our symbols into.
const TYPESET: [(char, &str); 4] = [('\u{2212}', "-"), ('\u{2013}', "-"), ('\u{d7}', "*"), ('\u{f7}', "/")];

/// Habits from other languages.
const FOREIGN: [(&str, &str); 8] = [
    ("//", "a comment starts with `#`"),
    ("/*", "a comment starts with `#`"),
    ("**", "a power is written `a ^ b`"),
    ("&", "write `a and b`"),
    ("|", "write `a or b`"),
    ("?", "write `if(condition, a, b)`"),
    ("\\", "a line goes on inside brackets, or after an operator"),
    ("!", "write `not a`"),
];

/// The tokens of `text`, ending with [`Kind::End`]. Spans count from `base`.
pub(super) fn tokens(text: &str, base: usize) -> Result<Vec<Token<'_>>, Fault> {
    let mut tokens: Vec<Token<'_>> = Vec::new();
    let (mut rest, mut indent) = (text, Some(0));
    while let Some(first) = rest.chars().next() {
        let start = base + text.len() - rest.len();
        let span = |len: usize| Span { start, end: start + len };
        let len = match first {
            '\n' | '\r' => {
                indent = Some(0);
                1
            }
            '#' if indent.is_none() && is_bare_colour(rest, tokens.last()) => {
                let len = 1 + name_len(&rest[1..]);
                let help = format!("write `\"{}\"`; without quotes, `#` starts a comment", &rest[..len]);
                return Err(span(len).fault("a colour goes in quotes").help(help));
            }
            '#' => rest.find(['\n', '\r']).unwrap_or(rest.len()),
            '\u{feff}' | '\u{200b}' => first.len_utf8(),
            _ if first.is_whitespace() => {
                indent = indent.map(|indent| indent + 1);
                first.len_utf8()
            }
            _ => {
                let (kind, len) = token(rest, first, span)?;
                tokens.push(Token { kind, span: span(len), indent: indent.take() });
                len
            }
        };
        rest = &rest[len..];
    }
    let end = tokens.last().map_or(base, |last| last.span.end);
    tokens.push(Token { kind: Kind::End, span: Span { start: end, end }, indent: Some(0) });
    Ok(tokens)
}

/// The token at the start of `rest`, and its length.
fn token(rest: &str, first: char, span: impl Fn(usize) -> Span) -> Result<(Kind<'_>, usize), Fault> {
    if rest.strip_prefix('.').unwrap_or(rest).starts_with(|c: char| c.is_ascii_digit()) {
        let len = number_len(rest);
        let stuck = name_len(&rest[len..]);
        if stuck > 0 {
            let (number, name) = (brief(&rest[..len]), brief(&rest[len..len + stuck]));
            let help = match &*name {
                "f" => format!("write `{number}` with no suffix, or to multiply, `{number} * f`"),
                _ => format!("to multiply, write `{number} * {name}`"),
            };
            return Err(span(len + stuck).fault(format!("`{number}{name}` is not a number")).help(help));
        }
        return Ok((Kind::Number(&rest[..len]), len));
    }
    if first.is_alphabetic() || first == '_' {
        return Ok((Kind::Name(&rest[..name_len(rest)]), name_len(rest)));
    }
    if let Some(closers) = closing_quotes(first) {
        let inside = &rest[first.len_utf8()..];
        return match inside.char_indices().find(|(_, c)| closers.contains(c) || matches!(c, '\n' | '\r')) {
            Some((end, quote)) if closers.contains(&quote) => {
                Ok((Kind::Text(&inside[..end]), first.len_utf8() + end + quote.len_utf8()))
            }
            _ => Err(span(first.len_utf8()).fault("this quote is not closed on its line")),
        };
    }
    if let Some((habit, help)) =
        FOREIGN.iter().find(|(habit, _)| rest.starts_with(habit) && !rest.starts_with("!="))
    {
        return Err(span(habit.len())
            .fault(format!("`{habit}` is not part of the recipe language"))
            .hint(help));
    }
    let plain =
        SYMBOLS.iter().find(|symbol| rest.starts_with(**symbol)).map(|symbol| (*symbol, symbol.len()));
    let typeset = || TYPESET.iter().find(|(c, _)| *c == first).map(|(c, symbol)| (*symbol, c.len_utf8()));
    let (symbol, len) = plain.or_else(typeset).ok_or_else(|| {
        span(first.len_utf8()).fault(format!("unexpected character `{}`", first.escape_debug()))
    })?;
    Ok((Kind::Symbol(symbol), len))
}

/// Whether a `#` and its hex digits stand where a value belongs, with no words of a comment after them.
fn is_bare_colour(rest: &str, previous: Option<&Token<'_>>) -> bool {
    let (code, after) = rest.split_at(1 + name_len(&rest[1..]));
    let next = after.trim_start_matches([' ', '\t']).chars().next().unwrap_or('\n');
    let is_value = match previous.map(|token| token.kind) {
        Some(Kind::Symbol("=" | ":" | "*" | "+")) => "\r\n,)];#*+".contains(next),
        Some(Kind::Symbol("(" | "[" | ",")) => ",)]".contains(next),
        _ => false,
    };
    is_value && hex_colour(code).is_some()
}

fn closing_quotes(opening: char) -> Option<&'static [char]> {
    match opening {
        '"' => Some(&['"']),
        '\'' => Some(&['\'']),
        '\u{201c}' | '\u{201e}' => Some(&['\u{201d}', '\u{201c}']),
        '\u{2018}' => Some(&['\u{2019}']),
        _ => None,
    }
}

fn name_len(text: &str) -> usize {
    text.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(text.len())
}

/// The length of the number that `text` starts with: `12`, `1_000`, `1.`, `.5` or `2.5e-3`.
fn number_len(text: &str) -> usize {
    let digits = |from: usize| {
        text[from..].find(|c: char| !c.is_ascii_digit() && c != '_').map_or(text.len(), |len| from + len)
    };
    let exponent = |from: usize| {
        let signed = text[from..].strip_prefix(['e', 'E'])?;
        let unsigned = signed.strip_prefix(['+', '-']).unwrap_or(signed);
        unsigned.starts_with(|c: char| c.is_ascii_digit()).then(|| digits(text.len() - unsigned.len()))
    };
    let mut len = digits(0);
    // In `0..1` and `2.at(...)` the dot is not the number's.
    if let Some(after) = text[len..].strip_prefix('.')
        && (!after.starts_with(|c: char| c == '.' || c.is_alphabetic()) || exponent(len + 1).is_some())
    {
        len = digits(len + 1);
    }
    exponent(len).unwrap_or(len)
}
