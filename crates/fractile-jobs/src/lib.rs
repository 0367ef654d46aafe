//! Whole jobs for fractile's worlds: what the `fractile` command and the Python package do, for any program.
//!
//! A job is a struct of plain options, which are named as the command line's flags are. It runs on a
//! [`Recipe`](fractile::Recipe) in a [`Context`], which hears its progress and warnings and can interrupt it.
//! Its files appear whole or not at all, and it returns what it made.
//!
//! ```
//! use fractile::Recipe;
//! use fractile_jobs::{Context, Engine, Event, Export};
//!
//! # let temporary = tempfile::tempdir()?;
//! # let folder = temporary.path();
//! let world = Recipe::new("height = 300 * perlin(size: 400, octaves: 5)")?;
//! let context = Context::new().on_event(|event| {
//!     if let Event::Warning(text) = event {
//!         eprintln!("warning: {text}");
//!     }
//! });
//! let mut export = Export::new(Engine::Unity);
//! export.view.size = Some([129, 129]);
//! export.normal = true;
//! let terrain = export.write(&world, folder, &context)?;
//! assert_eq!(terrain.files, ["terrain.raw", "terrain_normal.png", "terrain_import.cs", "terrain.json"].map(|name| folder.join(name)));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Jobs share their work among the threads of the current rayon pool.

// The layers, from the bottom up. Each imports only from those that stand before it here.

mod run;

mod sampling;

mod drawing;

mod jobs;

#[doc(no_inline)]
pub use fractile_formats::{Engine, GreyRange};
pub use jobs::export::{Edges, Export, ExportedTerrain, HeightFormat, Mask, PointLayer};
pub use jobs::march::{Frames, March};
pub use jobs::mesh::{Colouring, HeightField, Meshing, Shape, Solid};
pub use jobs::shader::Shader;
pub use run::context::{Context, Event};
pub use run::error::Error;
pub use sampling::film::Animation;
pub use sampling::viewport::{RegionAt, Viewport};

/// What fractile's own fronts need. No part of the public API: it changes without notice.
#[doc(hidden)]
pub mod fronts {
    pub use crate::drawing::plot::PlotFile;
    pub use crate::jobs::export::check_name;
    pub use crate::jobs::regions::{MapExtras, Tracing};
    pub use crate::jobs::render::{Render, Seeds};
    pub use crate::jobs::rivers::RiverTracing;
    pub use crate::jobs::web_map::WebMap;
    pub use crate::run::context::Device;
    pub use crate::run::job::Job;
    pub use crate::run::limits;
    pub use crate::run::outputs::{Outputs, extension};
    pub use crate::run::progress::Progress;
    pub use crate::sampling::choose;
}
