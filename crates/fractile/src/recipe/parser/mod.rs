//! Tokens to statements. This file steps through the tokens, and the two beside it hold the grammar.

mod expressions;
mod statements;

use super::lexer::{Kind, Token, tokens};
use super::syntax::{Expression, Name, Statement};
use crate::ErrorKind;
use crate::data::diagnostic::{Fault, Span, Text};
use crate::data::suggest::brief;

const RESERVED: [&str; 8] = ["param", "view", "fn", "use", "version", "and", "or", "not"];

pub(super) fn statements(text: &Text) -> Result<Vec<Statement>, Fault> {
    parse(text, |parser| parser.statements())
}

/// One expression that is all of `text`.
pub(super) fn expression(text: &Text) -> Result<Expression, Fault> {
    parse(text, |parser| {
        let expression = parser.expression(0)?;
        if parser.peek().kind == Kind::End { Ok(expression) } else { Err(parser.unexpected("an operator")) }
    })
}

/// Runs `read` on the tokens of `text`. Any fault that has no more particular kind is one of syntax.
fn parse<T>(text: &Text, read: impl FnOnce(&mut Parser<'_>) -> Result<T, Fault>) -> Result<T, Fault> {
    let parsed = Parser::new(&text.content, text.base).and_then(|mut parser| read(&mut parser));
    parsed.map_err(
        |fault| if fault.kind == ErrorKind::Invalid { fault.of_kind(ErrorKind::Syntax) } else { fault },
    )
}

struct Parser<'t> {
    tokens: Vec<Token<'t>>,
    next: usize,
    /// Where each open bracket is, back to the start of the block that is being read.
    brackets: Vec<Span>,
    nesting: usize,
    /// Of the line on which the statement began.
    indent: usize,
}

impl<'t> Parser<'t> {
    fn new(text: &'t str, base: usize) -> Result<Self, Fault> {
        Ok(Self { tokens: tokens(text, base)?, next: 0, brackets: Vec::new(), nesting: 0, indent: 0 })
    }

    fn peek(&self) -> Token<'t> {
        self.ahead(0)
    }

    fn ahead(&self, by: usize) -> Token<'t> {
        self.tokens[(self.next + by).min(self.tokens.len() - 1)]
    }

    fn advance(&mut self) -> Span {
        self.next += 1;
        self.previous()
    }

    fn previous(&self) -> Span {
        self.tokens[self.next - 1].span
    }

    fn is(&self, word: &str) -> bool {
        matches!(self.peek().kind, Kind::Symbol(text) | Kind::Name(text) if text == word)
    }

    fn take(&mut self, word: &str) -> Option<Span> {
        self.is(word).then(|| self.advance())
    }

    fn expect(&mut self, word: &str) -> Result<Span, Fault> {
        self.take(word).ok_or_else(|| self.unexpected(&format!("`{word}`")))
    }

    /// Whether a line break lies before the next token, where one could end the statement.
    fn at_line_break(&self) -> bool {
        self.brackets.is_empty() && self.peek().indent.is_some()
    }

    fn at_definition(&self) -> bool {
        matches!(self.peek().kind, Kind::Name(_)) && self.ahead(1).kind == Kind::Symbol("=")
    }

    fn unexpected(&self, wanted: &str) -> Fault {
        let token = self.peek();
        let found = match token.kind {
            Kind::Number(text) | Kind::Name(text) | Kind::Symbol(text) => format!("`{}`", brief(text)),
            Kind::Text(_) => "a string".to_owned(),
            Kind::End => "the end".to_owned(),
        };
        let starts_statement = token.kind == Kind::End || token.indent.is_some() && self.at_definition();
        match self.brackets.last() {
            Some(bracket) if starts_statement => bracket.fault("this bracket is never closed"),
            _ if token.kind == Kind::Symbol("=") => {
                let help = match self.tokens[self.next.saturating_sub(1)].kind {
                    Kind::Symbol("+" | "-" | "*" | "/") => "a name is defined once, so write `b = a + 1`",
                    _ => "an argument is named as `size: 100`, and numbers are compared with `==`",
                };
                token.span.fault(format!("expected {wanted}, found `=`")).hint(help)
            }
            _ => token.span.fault(format!("expected {wanted}, found {found}")),
        }
    }

    fn name(&mut self) -> Result<Name, Fault> {
        let Kind::Name(text) = self.peek().kind else { return Err(self.unexpected("a name")) };
        Ok(Name { text: text.into(), span: self.advance() })
    }

    /// Items between brackets, with commas between them and perhaps after the last.
    fn list<T>(
        &mut self,
        open: &str,
        close: &str,
        item: fn(&mut Self) -> Result<T, Fault>,
    ) -> Result<Vec<T>, Fault> {
        let bracket = self.expect(open)?;
        self.brackets.push(bracket);
        let mut items = Vec::new();
        while self.take(close).is_none() {
            items.push(item(self)?);
            if self.take(",").is_none() && !self.is(close) {
                return Err(self.unexpected(&format!("`,` or `{close}`")));
            }
        }
        self.brackets.pop();
        Ok(items)
    }
}
