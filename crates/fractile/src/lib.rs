//! Endless fractal worlds from one small recipe: regions with natural borders, terrain and distance
//! fields. The same recipe, seed and position give the same bits, everywhere, for good.
//!
//! There are two ways in. A [`Recipe`] is text that combines generators; its [`Field`]s answer a
//! point, a batch or a [`Grid`]:
//!
//! ```
//! use fractile::{Grid, Recipe};
//!
//! let world = Recipe::builder("countries = partition(size: 512, depth: 9)").seed(7).build()?;
//! let mut ids = vec![0_i64; 256 * 256];
//! world.field("countries")?.grid(&Grid::new(256, 256), &mut ids)?;
//!
//! // The typed generators need no parser, and give the same bits.
//! use fractile::{Generator, generators::Partition};
//!
//! let countries = Partition::builder(512.0).depth(9).seed(7).build()?;
//! assert_eq!(countries.point([3.0, -1.0]), ids[256 + 3]);
//! # Ok::<(), fractile::Error>(())
//! ```
//!
//! x is east, y is north and z is up. Row 0 of every grid is its north edge. This crate reads no
//! files: a recipe gets the ones that it names from the caller's [`Inputs`].

mod columns;
mod diagnostic;
mod error;
mod eval;
mod field;
mod framing;
mod functions;
mod graph;
mod inputs;
mod kind;
pub mod limits;
mod march;
mod measure;
mod mesh;
mod offload;
mod polygons;
mod raster;
mod recipe;
mod shader;
mod shader_source;
mod solid;
mod suggest;
mod table;
mod vector;
mod view;

pub use diagnostic::Diagnostic;
pub use error::Error;
pub use eval::Sample;
pub use field::Field;
#[doc(no_inline)]
pub use fractile_fields::{self as generators, Generator, Grid, NO_REGION, Point, Points, Site};
pub use framing::Framing;
pub use functions::{Function, Parameter, functions};
pub use inputs::{CoordinateColumns, InputError, Inputs, RawLayout};
pub use kind::FieldKind;
pub use march::{Aim, Camera, Scene, SceneBuilder};
pub use measure::Measurement;
pub use mesh::{HeightFieldBuilder, Mesh, SolidBuilder};
pub use polygons::{Neighbour, Polygon, Region, RegionMap};
pub use raster::{Raster, RasterBuilder};
pub use recipe::{Param, Recipe, RecipeBuilder};
pub use shader_source::{Language, ShaderBuilder};
pub use table::{Column, SiteTable};
pub use view::View;

/// What fractile's other crates need. No part of the public API: it changes without notice.
#[doc(hidden)]
pub mod engine {
    pub use crate::functions::hex_colour;
    pub use crate::shader::{Device, Pipeline};
    pub use crate::suggest::brief;
}
