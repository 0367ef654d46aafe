//! The grammar of statements and blocks.

use super::{Parser, RESERVED};
use crate::data::diagnostic::Fault;
use crate::data::suggest::{brief, did_you_mean};
use crate::recipe::habits;
use crate::recipe::lexer::Kind;
use crate::recipe::syntax::{
    Allowed, Binding, Expression, Form, Function, Name, ParamDeclaration, Statement, Use,
};

impl<'t> Parser<'t> {
    pub(super) fn statements(&mut self) -> Result<Vec<Statement>, Fault> {
        let mut statements = Vec::new();
        self.version()?;
        while self.start_statement() != Kind::End {
            statements.push(self.statement()?);
            self.end_of_statement()?;
        }
        Ok(statements)
    }

    /// Local names and then a value, in braces. Line breaks end statements there, even if the block is in brackets.
    pub(super) fn block(&mut self) -> Result<Form, Fault> {
        let brace = self.expect("{")?;
        let outer = (std::mem::take(&mut self.brackets), self.indent);
        let unclosed = || brace.fault("this brace is never closed");
        let mut bindings = Vec::new();
        let value = loop {
            match self.start_statement() {
                Kind::End => return Err(unclosed()),
                Kind::Symbol("}") => {
                    let help = "write its value on a last line, with no name";
                    return Err(self.peek().span.fault("this block has no value").hint(help));
                }
                Kind::Name(word @ ("param" | "use" | "view")) if !self.at_definition() => {
                    return Err(self.peek().span.fault(format!("`{word}` cannot stand in a block")));
                }
                _ => {}
            }
            match self.binding()? {
                Some(binding) => bindings.push(binding),
                None => break self.expression(0)?,
            }
            if !self.is("}") {
                self.end_of_statement()?;
            }
        };
        if !self.is("}") {
            self.end_of_statement()?;
        }
        if self.start_statement() != Kind::Symbol("}") {
            let is_closed_later =
                self.tokens[self.next..].iter().any(|token| token.kind == Kind::Symbol("}"));
            let early = value.span.fault("only the last line of a block may go without a name");
            return Err(if is_closed_later {
                early.hint("name it, or close the block after it")
            } else {
                unclosed()
            });
        }
        self.advance();
        (self.brackets, self.indent) = outer;
        Ok(Form::Block(bindings, value.into()))
    }

    fn version(&mut self) -> Result<(), Fault> {
        if !self.is("version") || self.at_definition() {
            return Ok(());
        }
        self.advance();
        match self.peek().kind {
            Kind::Number("1") => self.advance(),
            Kind::Number(other) => {
                let message =
                    format!("this recipe is of version {}, and this fractile reads version 1", brief(other));
                return Err(self.peek().span.fault(message).hint("a newer fractile may read it"));
            }
            _ => return Err(self.unexpected("a version number")),
        };
        self.end_of_statement()
    }

    fn end_of_statement(&mut self) -> Result<(), Fault> {
        if self.at_line_break() || self.is(";") {
            return Ok(());
        }
        let help = match (self.tokens[self.next - 1].kind, self.peek().kind) {
            (_, Kind::Symbol(",")) => Some("a decimal is written with a point, as in `0.5`".to_owned()),
            (Kind::Symbol(")"), Kind::Symbol("=")) => {
                Some("a function is defined as `fn name(a, b) = ...`".to_owned())
            }
            (Kind::Name(word), Kind::Name(_) | Kind::Number(_) | Kind::Text(_)) => {
                habits::for_statement(word)
                    .map(str::to_owned)
                    .or_else(|| did_you_mean(word, ["param", "fn", "use"]))
            }
            _ => None,
        };
        let fault = self.unexpected("an operator or the end of the line");
        Err(if help.is_some() { fault.help(help) } else { fault })
    }

    /// Passes any `;`, and gives the token that the next statement starts with.
    fn start_statement(&mut self) -> Kind<'t> {
        while self.take(";").is_some() {}
        self.indent = self.peek().indent.unwrap_or(self.indent);
        self.peek().kind
    }

    fn statement(&mut self) -> Result<Statement, Fault> {
        if let Some(binding) = self.binding()? {
            return Ok(Statement::Binding(binding));
        }
        if self.take("param").is_some() {
            let (name, default) = (self.new_name()?, self.right_side()?);
            let allowed = self.allowed(&default)?;
            return Ok(Statement::Param(ParamDeclaration { name, default, allowed }));
        }
        match self.peek().kind {
            Kind::Name("view") => self.name().and_then(|name| self.call(name)).map(Statement::View),
            Kind::Name("version") => Err(self.peek().span.fault("`version` must come first in a recipe")),
            Kind::Name("use") => self.use_statement().map(Statement::Use),
            _ => self.expression(0).map(Statement::Output),
        }
    }

    /// A definition or a `fn`, if one comes next.
    fn binding(&mut self) -> Result<Option<Binding>, Fault> {
        if self.at_definition() {
            let name = self.new_name()?;
            return Ok(Some(Binding::Definition(name, self.right_side()?)));
        }
        if self.take("fn").is_none() {
            return Ok(None);
        }
        let (name, parameters) = (self.new_name()?, self.list("(", ")", Self::parameter)?);
        if self.is("{") {
            return Err(self.unexpected("`=`").hint("write `fn name(a, b) = { ... }`"));
        }
        Ok(Some(Binding::Function(Function { name, parameters, body: self.right_side()? }.into())))
    }

    fn use_statement(&mut self) -> Result<Use, Fault> {
        self.advance();
        let Kind::Text(path) = self.peek().kind else {
            return Err(self.unexpected("a file's name in quotes").hint("write `use \"stone.frac\"`"));
        };
        let path = Name { text: path.into(), span: self.advance() };
        let has_alias = !self.at_line_break() && self.take("as").is_some();
        Ok(Use { path, alias: has_alias.then(|| self.new_name()).transpose()? })
    }

    fn allowed(&mut self, default: &Expression) -> Result<Allowed, Fault> {
        if self.at_line_break() || self.take("in").is_none() {
            return Ok(Allowed::Any);
        }
        let first = self.expression(0)?;
        if matches!(first.form, Form::Text(_)) && self.is(",") {
            return Err(first
                .span
                .fault("a choice's words go in brackets")
                .hint("write `in (\"a\", \"b\")`"));
        }
        if !self.is("..") && (matches!(first.form, Form::Tuple(_)) || matches!(default.form, Form::Text(_))) {
            return Ok(Allowed::Words(first));
        }
        self.expect("..")?;
        Ok(Allowed::Range([first, self.expression(0)?]))
    }

    fn right_side(&mut self) -> Result<Expression, Fault> {
        self.expect("=")?;
        self.expression(0)
    }

    fn new_name(&mut self) -> Result<Name, Fault> {
        let name = self.name()?;
        if RESERVED.contains(&&*name.text) {
            return Err(name
                .span
                .fault(format!("`{}` is a reserved word, and cannot name anything", name.text)));
        }
        Ok(name)
    }

    fn parameter(&mut self) -> Result<Name, Fault> {
        let name = self.new_name()?;
        if self.is("=") || self.is(":") {
            return Err(self.peek().span.fault("the parameters of a `fn` have no defaults or types"));
        }
        Ok(name)
    }
}
