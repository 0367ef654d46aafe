//! Shaders from a recipe. Each generator has one twin, in WGSL, and other languages are translated from that.

mod body;
mod builder;
mod device;
mod library;
mod module;
mod operations;
mod origin;
mod text;
#[cfg(feature = "translate")]
mod translate;
mod twins;

pub use builder::{Language, ShaderBuilder};
pub use device::{Device, Pipeline};
pub(crate) use device::{DeviceSampler, Kernel, TILE, words};
pub(crate) use library::Template;
pub(crate) use module::Module;
pub(crate) use text::{float, vector};
