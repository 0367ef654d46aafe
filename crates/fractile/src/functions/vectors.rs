//! Tuples of numbers as vectors. A vector is no node of its own: each of its parts is an ordinary number.

use fractile_fields::engine::Unary;

use super::{Accepts, Call, Function, Parameter, Problem, Receiver, Value};
use crate::graph::Term;
use crate::limits;

const ANY: Accepts = Accepts::Vector(2, limits::TUPLE_VALUES);

macro_rules! member {
    ($name:literal, $summary:literal) => {
        Function::new($name, $summary, |call| {
            swizzle(call.receiver(), &call.name()[1..]).expect("it is a swizzle")
        })
        .of(Receiver::Tuple)
    };
}

pub(super) const FUNCTIONS: &[Function] = &[
    member!(".x", "The first part of a vector, or the first item of any tuple.").as_in("rotate((x, y), 0.5).x"),
    member!(".y", "The second part of a vector.").as_in("cmul((x, y), (x, y)).y"),
    member!(".z", "The third part of a vector.").as_in("normalize((x, y, 3)).z"),
    member!(".w", "The fourth part of a vector.").as_in("normalize((x, y, 1, 2)).w"),
    member!(
        ".xy",
        "The first two parts of a vector. Any two to four of the letters x, y, z and w pick parts in that order, as in \
         `.xyz`, `.xz` or `.yx`."
    )
    .giving("a vector")
    .as_in("length((x, y, z).xy)"),
    Function::new("length", "The length of a vector. `length(a - b)` is the distance between two points.", |call| {
        Ok(length(&call.numbers("v")).into())
    })
    .takes(&[Parameter::new("v", ANY, "")])
    .as_in("length((x, y) - (3, 1))"),
    Function::new("dot", "The dot product: the sum of the products of two vectors' parts.", |call| {
        let [a, b] = call.vectors(["a", "b"])?;
        Ok(dot(&a, &b).into())
    })
    .takes(&[Parameter::new("a", ANY, ""), Parameter::new("b", ANY, "")])
    .as_in("sin(dot((x, y), (0.6, 0.8)))"),
    Function::new(
        "cross",
        "The cross product. Of two vectors in the plane it is a number, which is positive if `b` lies anticlockwise of `a`.",
        |call| {
            let [a, b] = call.vectors(["a", "b"])?;
            Ok(if a.len() == 2 { (a[0] * b[1] - a[1] * b[0]).into() } else { Value::of_vector(cross(&a, &b)) })
        },
    )
    .takes(&[Parameter::new("a", Accepts::Vector(2, 3), ""), Parameter::new("b", Accepts::Vector(2, 3), "")])
    .giving("a vector or a number")
    .as_in("length(cross((x, y, z), (0, 0.6, 0.8)))"),
    Function::new("normalize", "The vector of length 1 in the same direction. A vector of zeros stays as it is.", |call| {
        Ok(Value::of_vector(normalized(&call.numbers("v"))))
    })
    .takes(&[Parameter::new("v", ANY, "")])
    .giving("a vector")
    .shader_function()
    .as_in("normalize((x, y)).x"),
    Function::new(
        "rotate",
        "Turns a vector anticlockwise about the origin. Reading a field at a turned position turns the field the other way.",
        rotate,
    )
    .takes(&[
        Parameter::new("v", Accepts::Vector(2, 3), ""),
        Parameter::new("angle", Accepts::Number, "In radians. `radians(30)` converts degrees."),
        Parameter::new("axis", Accepts::Vector(3, 3), "What a vector of 3 turns about, anticlockwise as seen from its tip.")
            .or_else("(0, 0, 1)"),
    ])
    .giving("a vector")
    .shader_function()
    .as_in("perlin(100).at(rotate((x, 4 * y), radians(30)))"),
    Function::new("cmul", "The product of two complex numbers, each written as `(real, imaginary)`.", |call| {
        let [a, b] = call.vectors(["a", "b"])?;
        Ok(Value::of_vector([a[0] * b[0] - a[1] * b[1], a[0] * b[1] + a[1] * b[0]]))
    })
    .takes(&[Parameter::new("a", Accepts::Vector(2, 2), ""), Parameter::new("b", Accepts::Vector(2, 2), "")])
    .giving("a vector")
    .shader_function()
    .as_in("sin(cmul((x, y), (x, y)).x)"),
];

/// The items of a tuple that `letters` pick, as in `.x` or `.zy`. It is `None` if they are no such letters.
pub(crate) fn swizzle(value: &Value, letters: &str) -> Option<Result<Value, Problem>> {
    let Value::Tuple(tuple) = value else { return None };
    let indices: Vec<usize> = letters.chars().map(|letter| "xyzw".find(letter)).collect::<Option<_>>()?;
    let picked: Option<Vec<Value>> = indices.iter().map(|&index| tuple.items().get(index).cloned()).collect();
    Some(match picked {
        _ if indices.len() > 4 => return None,
        Some(mut items) if items.len() == 1 => Ok(items.remove(0)),
        Some(items) => Value::tuple(items),
        None => {
            Err(Problem::new(format!("{} of {} has no `.{letters}`", value.describe(), tuple.items().len())))
        }
    })
}

/// The length of the vectors among `values`, if there are any.
pub(super) fn common_length(values: &[&Value]) -> Result<Option<usize>, Problem> {
    let mut lengths = values.iter().filter_map(|value| match value {
        Value::Tuple(tuple) => Some(tuple.items().len()),
        _ => None,
    });
    let Some(first) = lengths.next() else { return Ok(None) };
    if let Some(other) = lengths.find(|&other| other != first) {
        let help = "`.xy` shortens a vector, and `(v.x, v.y, 0)` lengthens one".to_owned();
        return Err(
            Problem::new(format!("a vector of {first} does not go with a vector of {other}")).help(help)
        );
    }
    if values.iter().any(|value| matches!(value, Value::Colour(_))) {
        let help = "`rgb(v.x, v.y, v.z)` makes a colour of a vector".to_owned();
        return Err(Problem::new("a vector does not go with a colour").help(help));
    }
    Ok(Some(first))
}

/// If a function that works part by part has been given vectors, its arguments for each part.
pub(super) fn split_arguments(
    parameters: &[Parameter],
    arguments: &[Option<Value>],
) -> Result<Option<Vec<Vec<Option<Value>>>>, Problem> {
    let mut values = Vec::new();
    for (parameter, argument) in
        parameters.iter().zip(arguments).filter(|(parameter, _)| parameter.splits_vectors())
    {
        match argument {
            Some(Value::Tuple(all)) if parameter.repeats() => values.extend(all.items()),
            one => values.extend(one),
        }
    }
    let Some(length) = common_length(&values)? else { return Ok(None) };
    let mut parts = vec![Vec::new(); length];
    for (index, part) in parts.iter_mut().enumerate() {
        let part_of = |value: &Value| {
            if let Value::Tuple(vector) = value { &vector.items()[index] } else { value }.clone()
        };
        for (parameter, argument) in parameters.iter().zip(arguments) {
            part.push(match argument {
                _ if !parameter.splits_vectors() => argument.clone(),
                Some(Value::Tuple(all)) if parameter.repeats() => {
                    Some(Value::tuple(all.items().iter().map(part_of).collect())?)
                }
                one => one.as_ref().map(part_of),
            });
        }
    }
    Ok(Some(parts))
}

impl<'c> Call<'c> {
    /// Arguments that must be vectors of one length. Where a number is allowed, it stands for every part.
    pub(super) fn vectors<const N: usize>(
        &self,
        names: [&'static str; N],
    ) -> Result<[Vec<Term<'c>>; N], Problem> {
        let length = common_length(&names.map(|name| self.value(name)))?.unwrap_or(1);
        Ok(names.map(|name| self.parts(name).into_iter().cycle().take(length).collect()))
    }
}

pub(super) fn sum<'g>(terms: impl IntoIterator<Item = Term<'g>>) -> Term<'g> {
    terms.into_iter().reduce(|sum, term| sum + term).expect("there is at least one term")
}

pub(super) fn difference<'g>(a: &[Term<'g>], b: &[Term<'g>]) -> Vec<Term<'g>> {
    a.iter().zip(b).map(|(&a, &b)| a - b).collect()
}

pub(super) fn dot<'g>(a: &[Term<'g>], b: &[Term<'g>]) -> Term<'g> {
    // A square has a range that starts at 0, which a product does not.
    let product = |(&a, &b): (&Term<'g>, &Term<'g>)| if a.id == b.id { a.squared() } else { a * b };
    sum(a.iter().zip(b).map(product)).known_as("dot", &[a, b])
}

pub(super) fn length<'g>(v: &[Term<'g>]) -> Term<'g> {
    dot(v, v).sqrt().known_as("length", &[v])
}

fn cross<'g>(a: &[Term<'g>], b: &[Term<'g>]) -> [Term<'g>; 3] {
    let product = [(1, 2), (2, 0), (0, 1)].map(|(next, last)| a[next] * b[last] - a[last] * b[next]);
    Term::all_known_as(&product, "cross", &[a, b]);
    product
}

fn normalized<'g>(v: &[Term<'g>]) -> Vec<Term<'g>> {
    let length = length(v);
    let divisor = length.equals(0.0).choose(1.0, length);
    v.iter().map(|&part| part / divisor).collect()
}

fn rotate(call: &Call<'_>) -> Result<Value, Problem> {
    let (v, axis) = (call.numbers("v"), call.numbers("axis"));
    let [cos, sin] = [Unary::Cos, Unary::Sin].map(|part| call.number("angle").unary(part));
    if axis.is_empty() {
        let turned = [cos * v[0] - sin * v[1], sin * v[0] + cos * v[1]];
        return Ok(Value::of_vector(turned.into_iter().chain(v.get(2).copied())));
    }
    if v.len() == 2 {
        return Err(Problem::with("axis", "only a vector of 3 turns about an `axis`"));
    }
    if axis.iter().all(|part| part.constant() == Some(0.0)) {
        return Err(Problem::with("axis", "`axis` must have a direction"));
    }
    // Rodrigues' formula.
    let axis = normalized(&axis);
    let (across, along) = (cross(&axis, &v), dot(&axis, &v) * (1.0 - cos));
    Ok(Value::of_vector([0, 1, 2].map(|part| v[part] * cos + across[part] * sin + axis[part] * along)))
}
