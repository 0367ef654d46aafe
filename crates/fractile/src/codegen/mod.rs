//! Writes a field's graph as WGSL, for shaders to paste and for `--gpu`.
//!
//! Each generator describes its own shader with the types of [`crate::wgsl`], so nothing here names one.
//!
//! If the graph has an [outline](crate::graph::outline), the shader keeps the recipe's names, `fn`s and loops.
//! Without one, as for `--gpu`, the field is a single function.
//!
//! | File | Job |
//! |---|---|
//! | [`module`] | Holds a whole shader, with its generators. |
//! | [`functions`] | Writes the function of a field, and each function that it calls. |
//! | [`homes`] | Decides which function each definition is written in. |
//! | [`body`] | Turns the nodes of one function into expressions, with [`operations`] and [`generators`]. |
//! | [`operand`] | Says what is known of a number. |
//! | [`code`] | Holds the expressions. [`vectors`] joins them into vectors, and [`printer`] writes them out. |

mod body;
mod code;
mod device;
mod functions;
mod generators;
mod homes;
mod module;
mod operand;
mod operations;
mod printer;
mod vectors;

pub use device::{Device, Pipeline};
pub(crate) use device::{Kernel, words};
pub(crate) use module::Module;
