//! The recipe API, tested from outside.

mod blends;
mod conformance;
mod defaults;
mod derivatives;
mod diagnostics;
mod faults;
mod framing;
mod graphs;
mod interrupts;
mod language;
mod limits;
mod marching;
mod measure;
mod pictures;
mod pinned;
mod polygons;
mod random_recipes;
mod rasters;
mod regions;
mod sets;
mod shaders;
mod shortcuts;
mod solids;
mod support;
