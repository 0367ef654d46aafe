//! Running a graph: an immutable [`Program`], a [`Machine`] for each thread, and blocks shared out by rayon.
//!
//! A program runs each operation over many samples before the next, so the cost of interpreting is spread over
//! hundreds of samples and every inner loop is a vector kernel. A request passes through these files:
//!
//! 1. [`plan`] puts the nodes of a graph in order, and [`guards`] finds the branches of `if`s that each is needed in.
//!    [`writer`] turns that into the steps of a [`program`], over registers. This happens once, when a field is compiled.
//!    A field may get further programs, which copy neighbours or share work between slices.
//! 2. [`sampler`] and [`several`] cut a request into blocks of up to 64 by 64 samples. [`neighbours`] says whether a
//!    block can copy what it reads one pixel away.
//! 3. [`machine`] runs the steps on one block. Each [`register`] stores its values in a [`plane`], no more often than they vary,
//!    which is its [`shape`]. [`verdicts`] says which branches of `if`s can be skipped, or run on fewer samples.
//! 4. Generators fill whole blocks. The arithmetic between them waits in a [`queue`], which runs it a few rows at a time.
//!    Where [`bounds`] show that a result is constant over the block, it is not queued at all.
//! 5. [`buffer`] and [`sample`] convert the outputs to the caller's type.

mod bounds;
mod buffer;
mod counter;
mod guards;
mod machine;
mod neighbours;
pub(crate) mod offload;
mod plan;
mod plane;
mod program;
mod queue;
mod register;
mod sample;
mod sampler;
mod several;
mod shape;
mod sub_field;
mod verdicts;
mod writer;

pub use buffer::Buffer;
pub(crate) use counter::Counter;
pub use counter::Work;
pub(crate) use machine::Machine;
pub(crate) use program::Program;
pub use sample::Sample;
pub(crate) use sample::Stored;
pub(crate) use sampler::Sampler;
pub(crate) use several::task_len;
pub(crate) use shape::{Block, Shape};
pub(crate) use sub_field::{SubField, TooDeep};
