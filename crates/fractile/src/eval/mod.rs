//! Running a graph: an immutable [`Program`], a [`Machine`] for each thread, and tiles over rayon.
//!
//! A program runs each operation over a whole block of samples before the next, so the cost of
//! interpreting is spread over thousands of samples and every inner loop is a vector kernel.

mod guards;
mod interrupt;
mod machine;
pub(crate) mod offload;
mod plane;
mod program;
mod sample;
mod tiles;

pub(crate) use interrupt::Interrupt;
pub(crate) use machine::Machine;
pub(crate) use plane::{Block, Shape};
pub(crate) use program::Program;
pub use sample::Sample;
pub(crate) use sample::Stored;
pub(crate) use tiles::Sampler;
