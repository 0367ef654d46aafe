//! A recipe as it was written.
//!
//! Runs of operators and of members are flat lists, so the tree is only as deep as its brackets.

use std::sync::Arc;

use crate::data::diagnostic::Span;

#[derive(Clone, Debug)]
pub(super) struct Name {
    pub(super) text: Arc<str>,
    pub(super) span: Span,
}

#[derive(Debug)]
pub(super) enum Statement {
    Binding(Binding),
    Param(ParamDeclaration),
    Use(Use),
    View(Call),
    Output(Expression),
}

/// A statement that gives a name, and that may also stand in a block.
#[derive(Debug)]
pub(super) enum Binding {
    Definition(Name, Expression),
    Function(Arc<Function>),
}

impl Binding {
    pub(super) fn name(&self) -> &Name {
        match self {
            Self::Definition(name, _) => name,
            Self::Function(function) => &function.name,
        }
    }
}

#[derive(Debug)]
pub(super) struct Use {
    /// The string, as it was written.
    pub(super) path: Name,
    pub(super) alias: Option<Name>,
}

#[derive(Debug)]
pub(super) struct ParamDeclaration {
    pub(super) name: Name,
    pub(super) default: Expression,
    pub(super) allowed: Allowed,
}

/// What follows a param's `in`.
#[derive(Debug)]
pub(super) enum Allowed {
    Any,
    Range([Expression; 2]),
    Words(Expression),
}

#[derive(Debug)]
pub(super) struct Function {
    pub(super) name: Name,
    pub(super) parameters: Vec<Name>,
    pub(super) body: Expression,
}

#[derive(Debug)]
pub(super) struct Expression {
    pub(super) form: Form,
    pub(super) span: Span,
}

#[derive(Debug)]
pub(super) enum Form {
    Number(f64),
    /// A whole number that an f64 would round, kept exact in case it is a seed.
    LongWhole(u64),
    Text(Box<str>),
    Name(Name),
    Tuple(Vec<Expression>),
    Call(Call),
    /// `-` or `not`.
    Prefix(&'static str, Box<Expression>),
    /// Operators of one rank, applied from the left.
    Chain(Box<Expression>, Vec<(&'static str, Expression)>),
    Members(Box<Expression>, Vec<Member>),
    /// Local names, and then a value.
    Block(Vec<Binding>, Box<Expression>),
}

#[derive(Debug)]
pub(super) struct Call {
    pub(super) name: Name,
    pub(super) arguments: Vec<Argument>,
    pub(super) span: Span,
}

#[derive(Debug)]
pub(super) struct Argument {
    pub(super) name: Option<Name>,
    pub(super) value: Expression,
}

#[derive(Debug)]
pub(super) struct Member {
    pub(super) call: Call,
    pub(super) has_brackets: bool,
}

impl Expression {
    /// The expressions directly inside this one. Those of a block see other names, so they are left out.
    pub(super) fn parts(&self) -> Vec<&Self> {
        fn values(call: &Call) -> impl Iterator<Item = &Expression> {
            call.arguments.iter().map(|argument| &argument.value)
        }
        match &self.form {
            Form::Number(_) | Form::LongWhole(_) | Form::Text(_) | Form::Name(_) | Form::Block(..) => {
                Vec::new()
            }
            Form::Tuple(items) => items.iter().collect(),
            Form::Call(call) => values(call).collect(),
            Form::Prefix(_, operand) => vec![operand],
            Form::Chain(first, rest) => {
                [&**first].into_iter().chain(rest.iter().map(|(_, operand)| operand)).collect()
            }
            Form::Members(base, members) => {
                [&**base].into_iter().chain(members.iter().flat_map(|member| values(&member.call))).collect()
            }
        }
    }
}
