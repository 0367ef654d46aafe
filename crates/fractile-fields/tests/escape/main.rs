//! Escape-time sets, against plain orbits, closed forms and dense samples of the sets themselves.

mod distances;
mod members;
mod reference;
