//! Params: what a recipe declares, and the values that its user gives them.

use super::checker::Checker;
use super::scope::Frame;
use super::syntax::{Allowed, Expression, Form, ParamDeclaration};
use crate::data::diagnostic::{Fault, Span};
use crate::data::suggest::{brief, did_you_mean_or_list};
use crate::{ErrorKind, limits};

/// A number, or a choice among words, that a recipe lets its user set.
///
/// A choice is also a number: the index of its word among the [`choices`](Self::choices).
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Param {
    /// Its name. That of a param in a file which is used `as stone` starts with `stone.`.
    pub name: String,
    /// Its value in this world.
    pub value: f64,
    /// Its value in the text.
    pub default: f64,
    /// The least and greatest value allowed, if the text states them.
    pub range: Option<(f64, f64)>,
    /// The words that a choice may be. A number has none.
    pub choices: Vec<String>,
}

impl Param {
    /// The word that a choice is in this world.
    pub fn word(&self) -> Option<&str> {
        self.choices.get(self.value as usize).map(String::as_str)
    }
}

/// The value that a user has given a param.
#[derive(Clone, Debug, PartialEq)]
pub enum Setting {
    /// A number, or the index of one of a choice's words.
    Number(f64),
    /// One of a choice's words.
    Word(String),
}

impl Setting {
    /// Whether a value that is given as text is meant as a word. No number starts as a word does.
    pub fn is_word(text: &str) -> bool {
        text.starts_with(|first: char| first.is_alphabetic() || first == '#')
    }
}

/// Checks a declaration, and gives the param its `setting`.
///
/// With `fits`, no setting is an error. A number is then held within its range, and any other that is not allowed
/// leaves the default.
pub(super) fn declare(
    checker: &mut Checker,
    declaration: &ParamDeclaration,
    frame: Frame<'_>,
    setting: Option<&Setting>,
    fits: bool,
) -> Result<Param, Fault> {
    let (mut param, span) = declared(checker, declaration, frame)?;
    let set = |setting| allowed_value(&param, setting, span);
    param.value = match (setting, param.range) {
        (Some(Setting::Number(number)), Some((low, high))) if fits && param.choices.is_empty() => {
            set(&Setting::Number(number.clamp(low, high))).unwrap_or(param.default)
        }
        (Some(setting), _) if fits => set(setting).unwrap_or(param.default),
        (Some(setting), _) => set(setting)?,
        (None, _) => set(&Setting::Number(param.default))?,
    };
    Ok(param)
}

/// The param at its default, and the part of the text that says which values it allows.
fn declared(
    checker: &mut Checker,
    declaration: &ParamDeclaration,
    frame: Frame<'_>,
) -> Result<(Param, Span), Fault> {
    let ParamDeclaration { name, default, allowed } = declaration;
    let (default, range, choices, span) = match allowed {
        Allowed::Any => (constant(checker, default, frame)?, None, Vec::new(), name.span),
        Allowed::Range([low, high]) => {
            let (default, span) = (constant(checker, default, frame)?, low.span.to(high.span));
            let (low, high) = (constant(checker, low, frame)?, constant(checker, high, frame)?);
            if low > high {
                return Err(span.fault("a range runs from the lower number to the higher"));
            }
            (default, Some((low, high)), Vec::new(), span)
        }
        Allowed::Words(list) => {
            let choices = words(list)?;
            let index = index_of(word(default)?, &name.text, &choices, default.span)?;
            (index, Some((0.0, (choices.len() - 1) as f64)), choices, list.span)
        }
    };
    Ok((Param { name: name.text.to_string(), value: default, default, range, choices }, span))
}

fn allowed_value(param: &Param, setting: &Setting, span: Span) -> Result<f64, Fault> {
    let shown = brief(&param.name);
    let value = match setting {
        Setting::Number(value) => *value,
        Setting::Word(word) if param.choices.is_empty() => {
            return Err(span.fault(format!("`{shown}` must be a number, not \"{}\"", brief(word))));
        }
        Setting::Word(word) => return index_of(word, &param.name, &param.choices, span),
    };
    let (low, high) = param.range.unwrap_or((f64::MIN, f64::MAX));
    let is_within = (low..=high).contains(&value);
    if !(param.choices.is_empty() || is_within && value.fract() == 0.0) {
        Err(span.fault(format!("`{shown}` must be one of its words, not {value}")))
    } else if !value.is_finite() {
        Err(span.fault(format!("`{shown}` must be a finite number, not {value}")))
    } else if !is_within {
        Err(span.fault(format!("`{shown}` must be from {low} to {high}, not {value}")))
    } else {
        Ok(value)
    }
}

fn index_of(word: &str, name: &str, choices: &[String], span: Span) -> Result<f64, Fault> {
    let known: Vec<&str> = choices.iter().map(String::as_str).collect();
    known.iter().position(|&choice| choice == word).map(|index| index as f64).ok_or_else(|| {
        span.fault(format!("`{}` must be one of its words, not \"{}\"", brief(name), brief(word)))
            .help(did_you_mean_or_list(word, &known, "they are"))
    })
}

fn words(list: &Expression) -> Result<Vec<String>, Fault> {
    let items = if let Form::Tuple(items) = &list.form { &items[..] } else { std::slice::from_ref(list) };
    if !(1..=limits::CHOICES).contains(&items.len()) {
        let message = format!("a choice has from 1 to {} words", limits::CHOICES);
        return Err(list.span.fault(message).of_kind(ErrorKind::Limit));
    }
    let mut words: Vec<String> = Vec::new();
    for item in items {
        let word = word(item)?;
        if words.iter().any(|earlier| earlier == word) {
            return Err(item.span.fault(format!("\"{}\" is already among the words", brief(word))));
        }
        words.push(word.to_owned());
    }
    Ok(words)
}

/// A word needs no quotes in `--set name=word`, and no front takes it for a number.
fn word(expression: &Expression) -> Result<&str, Fault> {
    let Form::Text(text) = &expression.form else {
        let help =
            "write `param style = \"a\" in (\"a\", \"b\")`, or for numbers `param count = 1 in 0 .. 4`";
        return Err(expression.span.fault("a choice is among words in quotes").hint(help));
    };
    if Setting::is_word(text)
        && text.chars().skip(1).all(|letter| letter.is_alphanumeric() || "_-./".contains(letter))
    {
        return Ok(text);
    }
    Err(expression.span.fault(
        "a choice's word starts with a letter or `#`, and goes on with letters, digits, `_`, `-`, `.` or `/`",
    ))
}

fn constant(checker: &mut Checker, expression: &Expression, frame: Frame<'_>) -> Result<f64, Fault> {
    let value = checker.value(expression, frame)?;
    let constant = value.number(&checker.graph).and_then(|number| number.constant());
    constant.filter(|constant| constant.is_finite()).ok_or_else(|| {
        let fault =
            expression.span.fault("a param is a finite number that is the same everywhere and always");
        let is_word = matches!(expression.form, Form::Text(_));
        fault.help(
            is_word
                .then(|| "for a choice, list its words: `param style = \"a\" in (\"a\", \"b\")`".to_owned()),
        )
    })
}
