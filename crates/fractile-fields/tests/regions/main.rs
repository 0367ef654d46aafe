//! The generators of regions, against plain references.

mod partition;
mod reference;
mod support;
