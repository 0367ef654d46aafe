//! WGSL as a list of tokens.

/// Longer symbols come before those that they start with.
const SYMBOLS: [&str; 17] =
    ["->", "<<", ">>", "<=", ">=", "==", "!=", "&&", "||", "++", "--", "+=", "-=", "*=", "/=", "|=", "&="];

#[derive(Clone, Debug, Default)]
pub(crate) struct Token<'s> {
    /// It is empty at the end of the source.
    pub(crate) text: &'s str,
    /// The comments between the last token and this one.
    pub(crate) comments: Vec<&'s str>,
    pub(crate) starts_line: bool,
}

#[derive(Debug)]
pub(crate) struct Tokens<'s> {
    /// The next token is the last, and the end of the source is the first.
    reversed: Vec<Token<'s>>,
}

impl<'s> Tokens<'s> {
    pub(crate) fn new(source: &'s str) -> Self {
        let (mut tokens, mut next, mut rest) = (Vec::new(), Token::default(), source);
        while let Some(first) = rest.chars().next() {
            let length = match first {
                _ if rest.starts_with("//") => rest.find('\n').unwrap_or(rest.len()),
                _ if first.is_ascii_alphanumeric() || first == '_' => word_length(rest),
                _ => SYMBOLS
                    .iter()
                    .find(|symbol| rest.starts_with(**symbol))
                    .map_or(first.len_utf8(), |symbol| symbol.len()),
            };
            let text;
            (text, rest) = rest.split_at(length);
            if text.starts_with("//") {
                next.comments.push(text);
            } else if first.is_whitespace() {
                next.starts_line |= first == '\n';
            } else {
                tokens.push(Token { text, ..std::mem::take(&mut next) });
            }
        }
        tokens.push(next);
        tokens.reverse();
        Self { reversed: tokens }
    }

    pub(crate) fn peek(&self) -> &Token<'s> {
        &self.reversed[self.reversed.len() - 1]
    }

    pub(crate) fn is(&self, text: &str) -> bool {
        self.peek().text == text
    }

    /// The text of the next token, which is passed. The end is never passed, and is an error.
    pub(crate) fn next(&mut self) -> Result<&'s str, String> {
        let text = self.peek().text;
        if text.is_empty() {
            return Err("the source ends too soon".to_owned());
        }
        self.reversed.pop();
        Ok(text)
    }

    pub(crate) fn take(&mut self, text: &str) -> bool {
        self.is(text) && self.next().is_ok()
    }

    pub(crate) fn expect(&mut self, text: &str) -> Result<(), String> {
        // Two types may end together, as in `bitcast<vec4<u32>>`.
        if text == ">" && self.is(">>") {
            let last = self.reversed.len() - 1;
            self.reversed[last].text = ">";
            return Ok(());
        }
        if self.take(text) { Ok(()) } else { Err(format!("expected `{text}`, found `{}`", self.peek().text)) }
    }
}

/// The length of the name or the number that `text` starts with, such as `cell`, `0xffu` or `1.5e-7`.
fn word_length(text: &str) -> usize {
    let is_decimal = text.starts_with(|first: char| first.is_ascii_digit()) && !text.starts_with("0x");
    let goes_on = |(index, letter): &(usize, char)| match letter {
        '.' => is_decimal,
        '+' | '-' => is_decimal && text[..*index].ends_with('e'),
        _ => letter.is_ascii_alphanumeric() || *letter == '_',
    };
    text.char_indices().find(|letter| !goes_on(letter)).map_or(text.len(), |(index, _)| index)
}
