//! What generators share that work on a lattice of their own, a tile at a time: `erosion`, territories and the edges of
//! classes.

pub(crate) mod area;
pub(crate) mod input;
pub(crate) mod plane;
pub(crate) mod spots;
