//! Declarations and statements, which are translated as they are read.

use std::collections::HashMap;

use crate::dialect::{Dialect, struct_maker};
use crate::tokens::Tokens;
use crate::types::Type;

pub(crate) struct Translator<'s> {
    pub(crate) tokens: Tokens<'s>,
    pub(crate) dialect: Dialect,
    /// The type of each variable so far, and of each function's result. No name hides another, so none is ever removed.
    pub(crate) types: HashMap<&'s str, Type<'s>>,
    pub(crate) structs: HashMap<&'s str, Vec<(&'s str, Type<'s>)>>,
    pub(crate) indent: usize,
    written: String,
}

impl<'s> Translator<'s> {
    pub(crate) fn new(wgsl: &'s str, dialect: Dialect) -> Self {
        let (types, structs, written) = Default::default();
        Self { tokens: Tokens::new(wgsl), dialect, types, structs, indent: 0, written }
    }

    pub(crate) fn module(mut self) -> Result<String, String> {
        while !self.tokens.is("") {
            let start = self.written.len();
            self.comments();
            match self.tokens.next()? {
                "fn" => self.function()?,
                "struct" => self.structure()?,
                "const" => {
                    let storage = if self.dialect == Dialect::Hlsl { "static const" } else { "const" };
                    let declared = self.variable()?;
                    self.end_statement(&format!("{storage} {declared}"))?;
                }
                "var" => {
                    ["<", "private", ">"].into_iter().try_for_each(|word| self.tokens.expect(word))?;
                    self.variable().and_then(|_| self.tokens.expect(";"))?;
                }
                other => return Err(format!("`{other}` starts no declaration")),
            }
            if self.written.len() > start {
                self.written.push('\n');
            }
        }
        Ok(self.written)
    }

    fn line(&mut self, line: &str) {
        self.written += &format!("{}{line}\n", "    ".repeat(self.indent));
    }

    /// Copies the comments before the next token. One that is a rule of dashes keeps the blank line after it.
    fn comments(&mut self) {
        for comment in self.tokens.peek().comments.clone() {
            self.line(comment);
            if comment.ends_with("----") {
                self.written.push('\n');
            }
        }
    }

    /// Names with their types and commas between them, up to `end`.
    fn typed_names(&mut self, end: &str) -> Result<Vec<(&'s str, Type<'s>)>, String> {
        let mut names = Vec::new();
        while !self.tokens.take(end) {
            let name = self.tokens.next()?;
            self.tokens.expect(":")?;
            names.push((name, Type::read(&mut self.tokens)?));
            self.tokens.take(",");
        }
        Ok(names)
    }

    fn listed(&self, names: &[(&str, Type<'_>)]) -> String {
        names.iter().map(|(name, of)| self.dialect.declared(of, name)).collect::<Vec<_>>().join(", ")
    }

    fn structure(&mut self) -> Result<(), String> {
        let name = self.tokens.next()?;
        self.tokens.expect("{")?;
        let members = self.typed_names("}")?;
        self.line(&format!("struct {name} {{"));
        members
            .iter()
            .for_each(|(member, of)| self.line(&format!("    {};", self.dialect.declared(of, member))));
        self.line("};");
        if self.dialect == Dialect::Hlsl {
            let values: Vec<&str> = members.iter().map(|(member, _)| *member).collect();
            self.line(&format!("\n{name} {}({}) {{", struct_maker(name), self.listed(&members)));
            self.line(&format!("    {name} made_ = {{{}}};\n    return made_;\n}}", values.join(", ")));
        }
        self.structs.insert(name, members);
        Ok(())
    }

    fn function(&mut self) -> Result<(), String> {
        let name = self.tokens.next()?;
        self.tokens.expect("(")?;
        let parameters = self.typed_names(")")?;
        self.tokens.expect("->")?;
        let result = Type::read(&mut self.tokens)?;
        let heading = format!("{}({})", self.dialect.declared(&result, name), self.listed(&parameters));
        self.types.extend(parameters.into_iter().chain([(name, result)]));
        self.block(&heading)
    }

    /// Statements in braces, and any `else` that follows them.
    fn block(&mut self, heading: &str) -> Result<(), String> {
        self.tokens.expect("{")?;
        self.line(&format!("{heading} {{"));
        self.indent += 1;
        while !self.tokens.take("}") {
            self.statement()?;
        }
        self.indent -= 1;
        if !self.tokens.take("else") {
            self.line("}");
            return Ok(());
        }
        let test =
            if self.tokens.take("if") { format!(" if ({})", self.expression()?.text) } else { String::new() };
        self.block(&format!("}} else{test}"))
    }

    fn statement(&mut self) -> Result<(), String> {
        self.comments();
        match self.tokens.peek().text {
            keyword @ ("if" | "while") => {
                self.tokens.next()?;
                let test = self.expression()?.text;
                self.block(&format!("{keyword} ({test})"))
            }
            "for" => {
                ["for", "("].into_iter().try_for_each(|word| self.tokens.expect(word))?;
                let start = self.simple_statement()?;
                self.tokens.expect(";")?;
                let test = self.expression()?.text;
                self.tokens.expect(";")?;
                let step = self.simple_statement()?;
                self.tokens.expect(")")?;
                self.block(&format!("for ({start}; {test}; {step})"))
            }
            _ => self.simple_statement().and_then(|statement| self.end_statement(&statement)),
        }
    }

    fn end_statement(&mut self, statement: &str) -> Result<(), String> {
        self.line(&format!("{statement};"));
        self.tokens.expect(";")
    }

    /// A statement with no block, up to its `;`.
    fn simple_statement(&mut self) -> Result<String, String> {
        if self.tokens.take("let") || self.tokens.take("var") {
            return self.variable();
        }
        if self.tokens.take("break") {
            return Ok("break".to_owned());
        }
        if self.tokens.take("return") {
            return Ok(format!("return {}", self.expression()?.text));
        }
        let target = self.operand()?.text;
        Ok(match self.tokens.next()? {
            step @ ("++" | "--") => format!("{target}{step}"),
            assignment => format!("{target} {assignment} {}", self.expression()?.text),
        })
    }

    /// A name with its type, its value or both.
    fn variable(&mut self) -> Result<String, String> {
        let name = self.tokens.next()?;
        let stated = self.tokens.take(":").then(|| Type::read(&mut self.tokens)).transpose()?;
        let value = self.tokens.take("=").then(|| self.expression()).transpose()?;
        let of = stated
            .or(value.as_ref().map(|value| value.of.clone()))
            .ok_or_else(|| format!("`{name}` has no type"))?;
        let declared = self.dialect.declared(&of, name);
        self.types.insert(name, of);
        Ok(value.map_or_else(|| declared.clone(), |value| format!("{declared} = {}", value.text)))
    }
}
