//! Operators, on numbers, vectors and colours. Words can only be compared.

use fractile_fields::engine::{Binary, Unary};

use super::{Problem, Value, vectors};
use crate::graph::{Builder, Term};

pub(crate) fn prefix(graph: &Builder, operator: &str, operand: &Value) -> Result<Value, Problem> {
    if let ("-", Some(parts)) = (operator, operand.vector(graph)) {
        return Ok(Value::of_vector(parts.into_iter().map(|part| -part)));
    }
    let number = operand.number(graph).ok_or_else(|| refusal(operator, operand))?;
    Ok(number.unary(if operator == "not" { Unary::Not } else { Unary::Neg }).into())
}

pub(crate) fn infix(graph: &Builder, operator: &str, left: &Value, right: &Value) -> Result<Value, Problem> {
    if let ("==" | "!=", Value::Text(left), Value::Text(right)) = (operator, left, right) {
        return Ok(graph.number(f64::from((left == right) == (operator == "=="))).into());
    }
    let (op, takes_colours) = match operator {
        "+" => (Binary::Add, true),
        "-" => (Binary::Sub, true),
        "*" => (Binary::Mul, true),
        "/" => (Binary::Div, true),
        "^" => (Binary::Pow, true),
        "%" => (Binary::Mod, false),
        "<" | ">" => (Binary::Less, false),
        "<=" | ">=" => (Binary::LessEqual, false),
        "==" => (Binary::Equal, false),
        "!=" => (Binary::NotEqual, false),
        "and" => (Binary::And, false),
        _ => (Binary::Or, false),
    };
    if (takes_colours || op == Binary::Mod) && [left, right].iter().any(|side| side.vector(graph).is_some()) {
        return on_vectors(graph, operator, op, [left, right]);
    }
    let fits =
        |value: &&Value| value.number(graph).is_some() || takes_colours && matches!(value, Value::Colour(_));
    if let Some(misfit) = [left, right].into_iter().find(|value| !fits(value)) {
        return Err(refusal(operator, misfit));
    }
    Ok(if operator.starts_with('>') {
        combine(graph, op, right, left)
    } else {
        combine(graph, op, left, right)
    })
}

/// Applies `op` part by part. A number acts on every part.
fn on_vectors(graph: &Builder, operator: &str, op: Binary, sides: [&Value; 2]) -> Result<Value, Problem> {
    let length = vectors::common_length(&sides)?.unwrap_or(0);
    let [left, right] = sides.map(|side| {
        let spread = || side.number(graph).map(|number| vec![number; length]);
        side.vector(graph).or_else(spread).ok_or_else(|| refusal(operator, side))
    });
    Ok(Value::of_vector(left?.into_iter().zip(right?).map(|(left, right)| left.binary(op, right))))
}

/// Applies `op` to numbers or colours. A number acts on red, green and blue, and leaves alpha alone.
/// Two colours multiply their alphas under `*`, and otherwise keep the greater.
pub(super) fn combine(graph: &Builder, op: Binary, left: &Value, right: &Value) -> Value {
    let [a, b] = [left, right].map(|value| channels(graph, value));
    let channel = |index: usize| a[index].binary(op, b[index]);
    let alpha = match (left, right) {
        (Value::Colour(_), Value::Colour(_)) if op == Binary::Mul => a[3] * b[3],
        (Value::Colour(_), Value::Colour(_)) => a[3].max(b[3]),
        (Value::Colour(_), _) => a[3],
        (_, Value::Colour(_)) => b[3],
        _ => return channel(0).into(),
    };
    [channel(0), channel(1), channel(2), alpha].into()
}

/// Works out a number from numbers, or, if any of `values` is a colour, a colour channel by channel.
pub(super) fn channelwise<'g>(
    graph: &'g Builder,
    values: &[&Value],
    work: impl Fn(&[Term<'g>]) -> Term<'g>,
) -> Value {
    let all: Vec<_> = values.iter().map(|value| channels(graph, value)).collect();
    let channel = |index: usize| work(&all.iter().map(|channels| channels[index]).collect::<Vec<_>>());
    if values.iter().any(|value| matches!(value, Value::Colour(_))) {
        [0, 1, 2, 3].map(channel).into()
    } else {
        channel(0).into()
    }
}

/// A colour's channels. Among colours, a number is an opaque grey.
pub(super) fn channels<'g>(graph: &'g Builder, value: &Value) -> [Term<'g>; 4] {
    value.colour(graph).unwrap_or_else(|| {
        let grey = value.number(graph).expect("only numbers and colours are admitted");
        [grey, grey, grey, graph.number(1.0)]
    })
}

fn refusal(operator: &str, operand: &Value) -> Problem {
    Problem::new(format!("`{operator}` does not work on {}", operand.describe())).help(operand.advice())
}
