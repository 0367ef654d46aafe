//! The grammar of expressions, by precedence climbing.

use super::{Parser, RESERVED};
use crate::data::diagnostic::{Fault, Span};
use crate::recipe::lexer::Kind;
use crate::recipe::syntax::{Argument, Call, Expression, Form, Member, Name};
use crate::{ErrorKind, limits};

/// Operators from the loosest to the tightest. A prefix has a rank of its own, with none listed.
const RANKS: [&[&str]; 8] =
    [&["or"], &["and"], &[], &["<", "<=", ">", ">=", "==", "!="], &["+", "-"], &["*", "/", "%"], &[], &["^"]];
const NOT: usize = 2;
const COMPARISON: usize = 3;
const MINUS: usize = 6;
const POWER: usize = 7;

impl Parser<'_> {
    pub(super) fn call(&mut self, name: Name) -> Result<Call, Fault> {
        let arguments = self.list("(", ")", |parser| {
            let name = (parser.ahead(1).kind == Kind::Symbol(":")).then(|| parser.name()).transpose()?;
            parser.next += usize::from(name.is_some());
            Ok(Argument { name, value: parser.nested(0)? })
        })?;
        Ok(Call { span: name.span.to(self.previous()), name, arguments })
    }

    fn nested(&mut self, lowest_rank: usize) -> Result<Expression, Fault> {
        self.deeper(|parser| parser.expression(lowest_rank))
    }

    fn deeper<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T, Fault>) -> Result<T, Fault> {
        if self.nesting == limits::NESTING {
            let message = format!("expressions are nested more than {} deep", limits::NESTING);
            return Err(self
                .peek()
                .span
                .fault(message)
                .of_kind(ErrorKind::Limit)
                .hint("give the inner parts names of their own"));
        }
        self.nesting += 1;
        let inner = read(self);
        self.nesting -= 1;
        inner
    }

    /// An expression whose operators all have at least this rank.
    pub(super) fn expression(&mut self, lowest_rank: usize) -> Result<Expression, Fault> {
        let mut left = self.operand()?;
        while let Some((_, rank)) = self.operator()?.filter(|&(_, rank)| rank >= lowest_rank) {
            let mut rest = Vec::new();
            while let Some((operator, _)) = self.operator()?.filter(|&(_, next)| next == rank) {
                let span = self.advance();
                if rank == COMPARISON && !rest.is_empty() {
                    return Err(span.fault("comparisons do not chain").hint("write `a < b and b < c`"));
                }
                rest.push((
                    operator,
                    if rank == POWER { self.nested(MINUS) } else { self.expression(rank + 1) }?,
                ));
            }
            left = Expression { span: left.span.to(self.previous()), form: Form::Chain(left.into(), rest) };
        }
        Ok(left)
    }

    /// The operator that comes next, and its rank.
    fn operator(&self) -> Result<Option<(&'static str, usize)>, Fault> {
        // Any other operator at the start of a line can only go on from the line above.
        if self.at_line_break() && self.is("-") {
            let is_spaced =
                self.tokens.get(self.next + 1).is_some_and(|after| after.span.start > self.peek().span.end);
            if is_spaced || self.peek().indent > Some(self.indent) {
                let help = "to subtract, end the line above with the `-`, or put brackets around both lines";
                return Err(self
                    .peek()
                    .span
                    .fault("this `-` could go on from the line above or start anew")
                    .hint(help));
            }
            return Ok(None);
        }
        let mut ranked =
            RANKS.iter().zip(0..).flat_map(|(operators, rank)| operators.iter().map(move |op| (*op, rank)));
        Ok(ranked.find(|(operator, _)| self.is(operator)))
    }

    fn operand(&mut self) -> Result<Expression, Fault> {
        if self.at_line_break() && self.at_definition() && self.next > 0 {
            return Err(self.previous().fault("expected an expression after this"));
        }
        for (prefix, rank) in [("not", NOT), ("-", MINUS), ("+", MINUS)] {
            if let Some(start) = self.take(prefix) {
                let operand = self.nested(rank)?;
                return Ok(match prefix {
                    "+" => operand,
                    _ => Expression {
                        span: start.to(operand.span),
                        form: Form::Prefix(prefix, operand.into()),
                    },
                });
            }
        }
        let base = self.atom()?;
        let mut members = Vec::new();
        while self.take(".").is_some() {
            let name = self.name()?;
            let has_brackets = self.at_arguments();
            let call = if has_brackets {
                self.call(name)?
            } else {
                Call { span: name.span, name, arguments: Vec::new() }
            };
            members.push(Member { call, has_brackets });
        }
        if members.is_empty() {
            return Ok(base);
        }
        Ok(Expression { span: base.span.to(self.previous()), form: Form::Members(base.into(), members) })
    }

    fn at_arguments(&self) -> bool {
        self.is("(") && !self.at_line_break()
    }

    fn atom(&mut self) -> Result<Expression, Fault> {
        let start = self.peek().span;
        let form = match self.peek().kind {
            Kind::Number(text) => number(text, self.advance())?,
            Kind::Text(text) => {
                self.advance();
                Form::Text(text.into())
            }
            Kind::Name(text) if !RESERVED.contains(&text) => {
                let name = self.name()?;
                if self.at_arguments() { Form::Call(self.call(name)?) } else { Form::Name(name) }
            }
            Kind::Symbol("[") => Form::Tuple(self.list("[", "]", |parser| parser.nested(0))?),
            Kind::Symbol("{") => self.deeper(Self::block)?,
            Kind::Symbol("(") => {
                let mut items = self.list("(", ")", |parser| parser.nested(0))?;
                if items.len() == 1 { items.remove(0).form } else { Form::Tuple(items) }
            }
            _ => return Err(self.unexpected("an expression")),
        };
        Ok(Expression { form, span: start.to(self.previous()) })
    }
}

fn number(text: &str, span: Span) -> Result<Form, Fault> {
    let digits = text.replace('_', "");
    match (digits.parse::<u64>(), digits.parse::<f64>()) {
        (Ok(whole), _) if whole > 1 << f64::MANTISSA_DIGITS => Ok(Form::LongWhole(whole)),
        (_, Ok(number)) if number.is_finite() => Ok(Form::Number(number)),
        _ => Err(span.fault("this number is too large").hint("the largest is about 1.8e308")),
    }
}
