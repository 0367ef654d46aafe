//! Writes a field's graph as WGSL, for shaders to paste and for `--gpu`.
//!
//! Each generator describes its own shader with the types of [`crate::wgsl`], so nothing here names one.

mod body;
mod device;
mod module;
mod operations;

pub use device::{Device, Pipeline};
pub(crate) use device::{Kernel, words};
pub(crate) use module::Module;
