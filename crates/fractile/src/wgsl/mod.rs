//! The parts that shaders are written from. Nothing here knows any particular generator.
//!
//! A generator keeps its WGSL beside its descriptor, as a [`Template`] with holes. It fills those in
//! with its settings, and describes how it is called in a [`Shader`]. `codegen` then writes the calls,
//! and the [`Library`] links only the declarations that they need.
//!
//! The `.wgsl` files in this folder hold what every shader may use: `maths.wgsl` has the recipe's
//! arithmetic, `lattice.wgsl` the cells and their hash, `ids.wgsl` the 53-bit ids, and `tile.wgsl`
//! the input of `--gpu`.

mod lattice;
mod library;
mod names;
mod origin;
mod shader;
mod template;
pub(crate) mod text;

pub(crate) use lattice::{Lattice, key_words};
pub(crate) use library::{Library, Section};
pub(crate) use names::{Names, unmarked};
pub(crate) use origin::{Far, Origin};
pub(crate) use shader::{Arguments, NoShader, Shader, ShaderOutput, Type};
pub(crate) use template::Template;
pub(crate) use text::{float, vector, words};
