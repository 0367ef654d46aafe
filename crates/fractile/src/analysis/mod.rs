//! Questions that are asked of a compiled field: where to look, how rough it is, where its borders
//! run, and where its solid lies.

mod columns;
pub(crate) mod framing;
pub(crate) mod measure;
pub(crate) mod polygons;
pub(crate) mod solid_search;
