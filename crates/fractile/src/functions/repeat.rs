//! The descriptor of `repeat`. Only the checker can call a recipe's `fn`s, so the loop itself is in `recipe/repeat.rs`.

use super::{Accepts, Function, Parameter};
use crate::limits;

pub(super) const FUNCTIONS: &[Function] = &[Function::new(
    "repeat",
    "Applies a `fn` to its own result, again and again. It is how to write a fractal of your own. In a shader it is a loop.",
    |_| unreachable!("the checker builds a function that takes functions"),
)
.takes(&[
    Parameter::new("count", Accepts::Whole(0, limits::REPEATS), "The most turns that are taken."),
    Parameter::new(
        "start",
        Accepts::Other("a number, a vector, a colour, or a tuple of those"),
        "The state before the first turn.",
    ),
    Parameter::new(
        "step",
        Accepts::Function,
        "It takes the state and gives the next. If it has a second parameter, that is the number of the turn, from 0.",
    ),
    Parameter::new(
        "until",
        Accepts::Function,
        "It tests the state before each turn. Where it gives anything but 0, the state stays as it is.",
    )
    .or_else("never"),
])
.giving("the last state")
.as_in(
    "view(span: 3)\nfn square(z) = cmul(z, z) + (x, y)\nfn escaped(z) = length(z) > 2\n\
     length(repeat(20, (0, 0), square, until: escaped))",
)];
