//! Where a field is read, and where a recipe is looked at.

use super::{Accepts, Call, Function, Parameter, Problem, Receiver, Value};
use crate::graph::Input;

pub(super) const FUNCTIONS: &[Function] = &[Function::new(
    ".at",
    "Reads a field of any kind somewhere else. The new coordinates replace the old throughout it, which serves to \
     move, scale, turn and warp it, or to read it at a region's site. `pixel` passes through.",
    at,
)
.of(Receiver::AnyField)
.takes(&[
    Parameter::new("x", Accepts::Numbers, "A vector gives x, y and any further coordinates at once.").or_else("x"),
    Parameter::number("y").or_else("y"),
    Parameter::number("z").or_else("z"),
    Parameter::number("t").or_else("t"),
])
.giving("the same kind of field")
.as_in("simplex(200, octaves: 4).at(x + 80 * perlin(150), y + 80 * perlin(150, seed: 1))")];

/// The `view` statement, which is checked like a call. It gives centre x, centre y and span.
pub(crate) static VIEW: Function = Function::new("view", "Where the recipe is looked at by default.", view)
    .takes(&[
        Parameter::new("center", Accepts::MovingTuple(&["x", "y"]), "").or_else("natural"),
        Parameter::new("span", Accepts::Moving, "").or_else("natural"),
    ]);

fn at(call: &Call<'_>) -> Result<Value, Problem> {
    let axes = [("x", Input::X), ("y", Input::Y), ("z", Input::Z), ("t", Input::T)];
    let leading = call.parts("x");
    if leading.len() > axes.len() {
        return Err(Problem::with("x", "a position has at most four parts: x, y, z and t"));
    }
    let mut moves = Vec::new();
    for (index, (name, axis)) in axes.into_iter().enumerate() {
        let named = call.optional_number(name).filter(|_| index > 0);
        if named.is_some() && index < leading.len() {
            let help = "after a vector, name the coordinates that follow, as in `.at(p, t: 0)`".to_owned();
            return Err(Problem::with(name, format!("the vector already gives {name}")).help(help));
        }
        moves.extend(named.or(leading.get(index).copied()).map(|coordinate| (axis.id(), coordinate.id)));
    }
    if call.world.borrow().earth.has_placed_input() {
        let field = match call.receiver() {
            tuple @ Value::Tuple(_) => tuple.nodes(),
            field => field.channels(call.graph),
        };
        call.world.borrow_mut().earth.note_move(&call.graph.graph(), &field, &moves);
    }
    Ok(call.receiver().rewritten(|nodes| call.graph.edit(|graph| graph.substitute(nodes, &moves))))
}

fn view(call: &Call<'_>) -> Result<Value, Problem> {
    if call.optional_constant("span").is_some_and(|span| span <= 0.0) {
        return Err(Problem::with("span", "`span` must be above 0"));
    }
    let parts = [call.items("center").first(), call.items("center").get(1), call.get("span")];
    Value::tuple(parts.map(|part| part.cloned().unwrap_or(Value::Auto)).into())
}
