//! Running a graph: an immutable [`Program`], a [`Machine`] for each thread, and blocks shared out by rayon.
//!
//! A program runs each operation over a whole block of samples before the next, so the cost of
//! interpreting is spread over thousands of samples and every inner loop is a vector kernel.

mod buffer;
mod counter;
mod guards;
mod machine;
pub(crate) mod offload;
mod plane;
mod program;
mod sample;
mod sampler;
mod several;
mod sub_field;

pub use buffer::Buffer;
pub(crate) use counter::Counter;
pub use counter::Work;
pub(crate) use machine::Machine;
pub(crate) use plane::{Block, Shape};
pub(crate) use program::Program;
pub use sample::Sample;
pub(crate) use sample::Stored;
pub(crate) use sampler::Sampler;
pub(crate) use sub_field::{SubField, TooDeep};
