//! Pictures with text in them: sheets of seeds, and plots.

mod canvas;
pub(crate) mod plot;
pub(crate) mod sheet;
