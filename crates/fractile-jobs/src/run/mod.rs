//! What every job needs while it runs: a way to report, to be stopped, and to write files safely.

pub(crate) mod context;
pub(crate) mod error;
pub(crate) mod job;
pub mod limits;
pub(crate) mod outputs;
pub(crate) mod progress;
