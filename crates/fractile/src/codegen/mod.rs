//! A field as WGSL. Each generator has one twin in that language.

mod body;
mod device;
mod library;
mod module;
mod operations;
mod origin;
pub(crate) mod text;
mod twins;

pub use device::{Device, Pipeline};
pub(crate) use device::{Kernel, words};
pub(crate) use library::Template;
pub(crate) use module::Module;
pub(crate) use text::{float, vector};
