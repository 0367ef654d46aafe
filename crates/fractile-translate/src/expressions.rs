//! Expressions, with their types.
//!
//! Wherever WGSL allows two operators without brackets, C ranks them in the same way. So the source's brackets are
//! copied, and only a `select`, which becomes `? :`, ever needs new ones.

use crate::declarations::Translator;
use crate::dialect::Dialect;
use crate::types::{Scalar, Type, vector_width};

/// The operators, from the loosest to the tightest.
const RANKS: [&[&str]; 6] = [
    &["&&", "||"],
    &["&", "|", "^"],
    &["<", "<=", ">", ">=", "==", "!="],
    &["<<", ">>"],
    &["+", "-"],
    &["*", "/", "%"],
];
const COMPARISON: usize = 2;

pub(crate) struct Value<'s> {
    pub(crate) text: String,
    pub(crate) of: Type<'s>,
    /// Whether it is a `? :`, which is looser than any operator.
    is_choice: bool,
}

impl<'s> Value<'s> {
    fn new(text: String, of: Type<'s>) -> Self {
        Self { text, of, is_choice: false }
    }

    /// Its text as an operand.
    fn bracketed(&self) -> String {
        if self.is_choice { format!("({})", self.text) } else { self.text.clone() }
    }
}

/// The arguments of a call.
struct Arguments<'s> {
    values: Vec<Value<'s>>,
    /// All of them with commas between, on the lines that the source has them on.
    text: String,
}

impl<'s> Translator<'s> {
    pub(crate) fn expression(&mut self) -> Result<Value<'s>, String> {
        self.ranked(0)
    }

    /// An expression whose operators all have at least this rank.
    fn ranked(&mut self, least: usize) -> Result<Value<'s>, String> {
        let mut left = self.operand()?;
        while let Some(rank) =
            (least..RANKS.len()).find(|&rank| RANKS[rank].contains(&self.tokens.peek().text))
        {
            let operator = self.tokens.next()?;
            let right = self.ranked(rank + 1)?;
            let ((scalar, left_width), (other, right_width)) = (left.of.numeric()?, right.of.numeric()?);
            if scalar != other {
                return Err(format!("`{} {operator} {}` mixes two types", left.text, right.text));
            }
            let width = left_width.max(right_width);
            let text =
                match self.dialect.vector_comparison(operator).filter(|_| rank == COMPARISON && width > 1) {
                    Some(function) => format!("{function}({}, {})", left.text, right.text),
                    None => format!("{} {operator} {}", left.bracketed(), right.bracketed()),
                };
            left =
                Value::new(text, Type::Vector(if rank == COMPARISON { Scalar::Bool } else { scalar }, width));
        }
        Ok(left)
    }

    /// A value with its prefixes, its members and its indices.
    pub(crate) fn operand(&mut self) -> Result<Value<'s>, String> {
        let first = self.tokens.next()?;
        let mut value = match first {
            "-" | "!" | "~" => {
                return self
                    .operand()
                    .map(|operand| Value::new(format!("{first}{}", operand.bracketed()), operand.of));
            }
            "(" => {
                let inner = self.expression()?;
                self.tokens.expect(")")?;
                Value::new(format!("({})", inner.text), inner.of)
            }
            _ if first.starts_with(|digit: char| digit.is_ascii_digit()) => {
                Value::new(first.to_owned(), Type::Vector(Scalar::of_literal(first), 1))
            }
            _ if self.tokens.is("(")
                || first == "array"
                || first == "bitcast"
                || vector_width(first).is_some() =>
            {
                self.call(first)?
            }
            _ => Value::new(
                first.to_owned(),
                self.types.get(first).ok_or_else(|| format!("`{first}` is unknown"))?.clone(),
            ),
        };
        loop {
            value = if self.tokens.take(".") {
                let member = self.tokens.next()?;
                Value::new(format!("{}.{member}", value.bracketed()), self.member_type(&value.of, member)?)
            } else if self.tokens.take("[") {
                let Type::Array(item, _) = value.of else {
                    return Err(format!("`{}` is no array", value.text));
                };
                let index = self.expression()?.text;
                self.tokens.expect("]")?;
                Value::new(format!("{}[{index}]", value.text), *item)
            } else {
                return Ok(value);
            };
        }
    }

    fn member_type(&self, of: &Type<'s>, member: &str) -> Result<Type<'s>, String> {
        let Type::Struct(name) = of else { return Ok(Type::Vector(of.numeric()?.0, member.len())) };
        let found = self.structs.get(name).into_iter().flatten().find(|(own, _)| *own == member);
        found.map(|(_, of)| of.clone()).ok_or_else(|| format!("`{name}` has no `{member}`"))
    }

    fn arguments(&mut self) -> Result<Arguments<'s>, String> {
        self.tokens.expect("(")?;
        let (mut values, mut text) = (Vec::new(), String::new());
        let new_line = format!("\n{}", "    ".repeat(self.indent));
        while !self.tokens.is(")") {
            text += match (values.is_empty(), self.tokens.peek().starts_line) {
                (true, false) => String::new(),
                (false, false) => ", ".to_owned(),
                (is_first, true) => format!("{}{new_line}    ", if is_first { "" } else { "," }),
            }
            .as_str();
            values.push(self.expression()?);
            text += &values[values.len() - 1].text;
            self.tokens.take(",");
        }
        if self.tokens.peek().starts_line {
            text += &new_line;
        }
        self.tokens.expect(")").map(|()| Arguments { values, text })
    }

    fn call(&mut self, name: &'s str) -> Result<Value<'s>, String> {
        if name == "bitcast" {
            self.tokens.expect("<")?;
            let of = Type::read(&mut self.tokens)?;
            self.tokens.expect(">")?;
            return Ok(Value::new(
                format!("{}({})", self.dialect.bit_cast(of.numeric()?.0), self.arguments()?.text),
                of,
            ));
        }
        let is_type = self.tokens.is("<") || Scalar::named(name).is_some() || self.structs.contains_key(name);
        let stated = is_type.then(|| Type::read_rest(name, &mut self.tokens)).transpose()?;
        let Arguments { values, text } = self.arguments()?;
        let first = || values.first().ok_or_else(|| format!("`{name}` has no arguments"))?.of.numeric();
        let constructed = match vector_width(name) {
            Some(width) if stated.is_none() => Some(Type::Vector(first()?.0, width)),
            _ => stated,
        };
        if let Some(of) = constructed {
            let is_splat = values.len() == 1 && matches!(first(), Ok((_, 1)));
            return Ok(Value::new(self.dialect.constructed(&of, &text, is_splat), of));
        }
        let of = match (name, &values[..]) {
            ("select", [no, yes, test]) if test.of == Type::Vector(Scalar::Bool, 1) => {
                let text = format!("{} ? {} : {}", test.bracketed(), yes.bracketed(), no.bracketed());
                return Ok(Value { text, of: yes.of.clone(), is_choice: true });
            }
            ("select", _) => return Err("a `select` tests a vector".to_owned()),
            // HLSL's gives a whole number.
            ("sign", [number]) if self.dialect == Dialect::Hlsl => {
                return Ok(Value::new(
                    format!("{}(sign({text}))", self.dialect.type_name(&number.of)),
                    number.of.clone(),
                ));
            }
            ("all" | "any" | "distance" | "dot" | "length", _) => Type::Vector(first()?.0, 1),
            _ => match self.types.get(name) {
                Some(result) => result.clone(),
                None => first().map(|(scalar, width)| Type::Vector(scalar, width))?,
            },
        };
        Ok(Value::new(format!("{}({text})", self.dialect.function(name)), of))
    }
}
