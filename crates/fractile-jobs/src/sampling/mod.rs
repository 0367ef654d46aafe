//! The steps that jobs share: choosing fields and samples, and streaming those samples to files.

pub(crate) mod bands;
pub mod choose;
pub(crate) mod earth;
pub(crate) mod film;
pub(crate) mod interleave;
pub(crate) mod planet;
pub(crate) mod precision;
pub(crate) mod quantizer;
pub(crate) mod viewport;
