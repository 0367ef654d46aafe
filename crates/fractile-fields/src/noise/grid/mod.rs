//! The grid path: noise at every crossing of some columns and some rows.
//!
//! The lanes of a vector are neighbouring columns. A *strip* is one or a few vectors of columns, and the
//! inner loops run down a strip row by row. A call passes through these files:
//!
//! 1. [`tiling`] cuts the grid into tiles of about 64 by 64 samples, and adds the octaves to each tile one
//!    after another. The sum stays in the fastest cache, and only the last octave writes to the output.
//! 2. [`tile`] holds what one octave is given: the tile's coordinates, and the thread's buffers.
//! 3. One of two files then adds that octave to the tile. Each begins by [locating](super::locate) the tile's
//!    columns and its rows, which takes 64 + 64 coordinates in place of 64 * 64.
//!    - [`box_cells`] does Perlin and value noise. It blends a cell's corners once for all the rows in that cell.
//!    - [`simplex`] does simplex noise, whose skewed cells do not line up with the rows. It shares what it
//!      can through the tables of [`skewed_axis`] and [`slope_table`].
//! 4. [`output`] stores each vector of results, or adds it to the sum.

mod box_cells;
mod output;
mod simplex;
mod skewed_axis;
mod slope_table;
mod tile;
mod tiling;

pub(super) use tiling::fill_grid;
