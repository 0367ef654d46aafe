//! The kinds of argument, and the check of each.

use super::{Problem, Value};
use crate::data::suggest::{brief, did_you_mean};
use crate::graph::{Builder, Input};

/// What a parameter accepts. A constant is an expression of literals and params.
#[derive(Clone, Copy, Debug)]
pub(super) enum Accepts {
    Number,
    NumberOrColour,
    /// Given a vector, the function works on each of its parts in turn.
    NumberOrVector,
    /// As [`Self::NumberOrVector`], or a colour.
    NumberVectorOrColour,
    /// A vector whose length is from the first bound to the second.
    Vector(usize, usize),
    /// A number or a vector, which the function takes whole.
    Numbers,
    /// The name of a `fn`, which the checker calls.
    Function,
    Regions,
    Sites,
    Text,
    /// Any finite constant.
    AnyConstant,
    /// A constant from the first bound to the second.
    Constant(f64, f64),
    /// A finite constant above 0.
    Positive,
    /// A whole constant from the first bound to the second.
    Whole(u32, u32),
    /// As [`Self::Whole`], or `auto`.
    Detail(u32, u32),
    Seed,
    /// One constant, or one for each of up to this many axes.
    Period(usize),
    Choice(&'static [&'static str]),
    /// A tuple of finite constants, named by these words.
    Constants(&'static [&'static str]),
    /// A number that may depend on t, but not on position.
    Moving,
    /// A tuple of such numbers, named by these words.
    MovingTuple(&'static [&'static str]),
    /// Whatever these words describe. The function checks it.
    Other(&'static str),
}

impl Accepts {
    pub(super) fn describe(self) -> String {
        match self {
            Self::Number => "a number".to_owned(),
            Self::NumberOrColour => "a number or a colour".to_owned(),
            Self::NumberOrVector | Self::Numbers => "a number or a vector".to_owned(),
            Self::NumberVectorOrColour => "a number, a vector or a colour".to_owned(),
            Self::Vector(least, most) if least == most => format!("a vector of {least}"),
            Self::Vector(least, most) if least + 1 == most => format!("a vector of {least} or {most}"),
            Self::Vector(..) => "a vector".to_owned(),
            Self::Function => "the name of a `fn`".to_owned(),
            Self::Regions => "regions".to_owned(),
            Self::Sites => "a site list".to_owned(),
            Self::AnyConstant => "a constant".to_owned(),
            Self::Text => "a string".to_owned(),
            Self::Constant(low, high) => format!("a constant from {low} to {high}"),
            Self::Positive => "a constant above 0".to_owned(),
            Self::Whole(low, high) if high == low + 1 => format!("{low} or {high}"),
            Self::Whole(low, high) => format!("a whole constant from {low} to {high}"),
            Self::Detail(low, high) => format!("a whole constant from {low} to {high}, or `auto`"),
            Self::Seed => "a whole constant of up to 64 bits, or below 2^53 if it is computed".to_owned(),
            Self::Period(2) => "a constant or `(px, py)`".to_owned(),
            Self::Period(3) => "a constant, `(px, py)` or `(px, py, pz)`".to_owned(),
            Self::Period(_) => "a constant, `(px, py)`, `(px, py, pz)` or `(px, py, pz, pt)`".to_owned(),
            Self::Choice(choices) => format!("one of \"{}\"", choices.join("\", \"")),
            Self::Constants(parts) => format!("constants `({})`", parts.join(", ")),
            Self::Moving => "a constant, or an expression of `t`".to_owned(),
            Self::MovingTuple(parts) => format!("`({})`, constants or expressions of `t`", parts.join(", ")),
            Self::Other(words) => words.to_owned(),
        }
    }

    /// Whether a vector makes the function work part by part.
    pub(super) fn splits_vectors(self) -> bool {
        matches!(self, Self::NumberOrVector | Self::NumberVectorOrColour)
    }

    pub(super) fn choices(self) -> &'static [&'static str] {
        if let Self::Choice(choices) = self { choices } else { &[] }
    }

    pub(super) fn admit(self, name: &str, value: Value, graph: &Builder) -> Result<Value, Problem> {
        let constant =
            |value: &Value| value.number(graph)?.constant().filter(|constant| constant.is_finite());
        let moves = |value: &Value| {
            value.number(graph).is_some_and(|number| {
                [Input::X, Input::Y, Input::Z, Input::Pixel]
                    .iter()
                    .all(|&input| !graph.graph().reads(number.id, input))
                    && number.constant().is_none_or(f64::is_finite)
            })
        };
        let is = |test: &dyn Fn(f64) -> bool| constant(&value).is_some_and(test);
        let whole =
            |low: u32, high: u32| is(&|n| n.fract() == 0.0 && n >= f64::from(low) && n <= f64::from(high));
        let tuple = |lengths: &[usize], test: &dyn Fn(&Value) -> bool| matches!(&value, Value::Tuple(tuple) if lengths.contains(&tuple.items().len()) && tuple.items().iter().all(test));
        let admitted = match (self, &value) {
            (Self::Choice(choices), Value::Text(text)) => {
                match choices.iter().find(|choice| choice.eq_ignore_ascii_case(text.trim())) {
                    Some(choice) => return Ok(Value::text(choice, graph)),
                    None => false,
                }
            }
            (Self::Detail(..), Value::Text(text)) if text.eq_ignore_ascii_case("auto") => {
                return Ok(Value::Auto);
            }
            (Self::NumberOrColour | Self::NumberVectorOrColour, Value::Colour(_))
            | (Self::Regions, Value::Regions(_))
            | (Self::Sites, Value::Sites(_))
            | (Self::Text, Value::Text(_))
            | (Self::Detail(..), Value::Auto)
            | (Self::Seed, Value::LongWhole(_))
            | (Self::Other(_), _) => true,
            (Self::Number | Self::NumberOrColour, _) => value.number(graph).is_some(),
            (Self::NumberOrVector | Self::NumberVectorOrColour | Self::Numbers, _) => {
                value.number(graph).is_some() || value.vector(graph).is_some()
            }
            (Self::Vector(least, most), _) => {
                value.vector(graph).is_some_and(|parts| (least..=most).contains(&parts.len()))
            }
            (Self::Constant(low, high), _) => is(&|number| low <= number && number <= high),
            (Self::AnyConstant, _) => is(&|_| true),
            (Self::Positive, _) => is(&|number| number > 0.0),
            (Self::Whole(low, high) | Self::Detail(low, high), _) => whole(low, high),
            // From 2^53 on, arithmetic may have rounded one seed to another.
            (Self::Seed, _) => {
                is(&|seed| seed.fract() == 0.0 && seed.abs() < (1_u64 << f64::MANTISSA_DIGITS) as f64)
            }
            (Self::Period(axes), _) => {
                is(&|_| true) || tuple(&[2, 3, 4][..axes - 1], &|item| constant(item).is_some())
            }
            (Self::Constants(parts), _) => tuple(&[parts.len()], &|item| constant(item).is_some()),
            (Self::Moving, _) => moves(&value),
            (Self::MovingTuple(parts), _) => tuple(&[parts.len()], &moves),
            (Self::Regions | Self::Sites | Self::Text | Self::Choice(_) | Self::Function, _) => false,
        };
        if admitted { Ok(value) } else { Err(self.refusal(name, &value, graph)) }
    }

    fn refusal(self, name: &str, value: &Value, graph: &Builder) -> Problem {
        let takes_fields = matches!(
            self,
            Self::Number | Self::NumberOrColour | Self::Regions | Self::Text | Self::Choice(_)
        );
        let (found, help) = match (value, value.number(graph).map(|number| number.constant())) {
            (Value::Text(text), _) if !self.choices().is_empty() => {
                (format!("\"{}\"", brief(text)), did_you_mean(text, self.choices().iter().copied()))
            }
            (Value::Text(text), _) if matches!(self, Self::Sites) => {
                (value.describe().to_owned(), Some(format!("write `sites: sites(\"{}\")`", brief(text))))
            }
            (_, Some(_)) if matches!(self, Self::Vector(..)) => (
                "a number".to_owned(),
                Some("a vector has brackets of its own, as in `length((x, y))`".to_owned()),
            ),
            (Value::Tuple(tuple), _) if !takes_fields => {
                let is_nested = matches!(self, Self::Vector(..)) && value.weight() > 1 + tuple.items().len();
                let help = is_nested
                    .then(|| "a vector holds only numbers, so write `(p.x, p.y, 1)` for `(p, 1)`".to_owned());
                (format!("this tuple of {}", tuple.items().len()), help)
            }
            (_, Some(Some(number))) => (format!("{number:?}").trim_end_matches(".0").to_owned(), None),
            (_, Some(None)) if !takes_fields => {
                let help = "a generator's arguments are made of literals and params; to bend its space, use `.at(...)`";
                ("a number that varies".to_owned(), Some(help.to_owned()))
            }
            (_, Some(None)) if matches!(self, Self::Regions) => {
                (value.describe().to_owned(), Some("`classes(...)` makes regions from a number".to_owned()))
            }
            _ => (value.describe().to_owned(), value.advice()),
        };
        Problem::new(format!("`{name}` must be {}, not {found}", self.describe())).help(help)
    }
}
