//! Plain data that every other layer uses: errors, limits, views, and the contents of input files.

pub(crate) mod diagnostic;
pub(crate) mod earth;
pub(crate) mod error;
pub(crate) mod inputs;
pub(crate) mod kind;
pub(crate) mod layout;
pub mod limits;
pub(crate) mod projection;
pub(crate) mod raster;
pub(crate) mod suggest;
pub(crate) mod table;
pub(crate) mod vector;
pub(crate) mod view;
mod voids;
