//! Regions with fractal borders: the fractal jittered Voronoi partition.
//!
//! # The method
//!
//! There is a stack of lattices. Layer 0 is the coarsest, and each further layer has cells half as wide. A
//! site's *parent* is the nearest site of the layer above. To find the owner of a sample, take its nearest
//! site in the finest layer, which is layer `depth`. Then go from parent to parent, up to the layer that
//! was asked for, which is layer `level`.
//!
//! Doing that for each sample is the *walk*. It takes a search in every layer, and it defines the result.
//! Everything else here is a way to skip most of those searches.
//!
//! # How a grid is filled
//!
//! The short cut goes the other way, from coarse to fine. A [`LabelWindow`](window::LabelWindow) holds the
//! region of every site in a rectangle of one layer's cells. If all the sites that could be a child's
//! parent are in one region, then so is the child, and it needs no search. So only the sites along borders
//! are searched for.
//!
//! ```text
//!   layer `level`    a b    Each site is a region of its own.
//!        |           c d
//!        | refine
//!        v          a a ? b b    A child inherits the label that all its possible parents agree on.
//!   next layer      a ? ? ? b    Each of the others, marked ?, searches for its parent,
//!        |          c c ? d d    and takes that parent's label.
//!        | refine, for as long as the window has not many more cells than the block has samples
//!        v
//!   the samples     A sample takes the label that the cells around it agree on.
//!                   Where they do not agree, it walks up as far as the last window.
//! ```
//!
//! A call passes through these files:
//!
//! 1. [`generator`] holds the public [`Partition`], which [`builder`] makes. It describes the request's
//!    layers in a [`stack`]. With only one layer the regions are Voronoi cells, so it hands those requests over.
//! 2. [`fill`] cuts the samples into blocks, and quarters a large block so that the quarters share its
//!    coarse windows.
//! 3. [`descent`] takes one block's window down the layers, until it has one label or would grow too large.
//! 4. [`refine`] makes each window from the one above. [`agreement`] finds the squares of cells that have
//!    one label.
//! 5. [`sample_labels`] gives each sample its label from the last window.
//! 6. [`ancestors`] walks the sites and the samples that are left over, 256 at a time. [`lattice_walk`]
//!    takes each step, and [`listed_walk`] stops a walk that meets a listed site.
//!
//! [`window`] and [`cell_rect`] hold the data of steps 3 to 5, and [`listed_cells`] says which cells hold
//! listed sites.
//!
//! # The other paths
//!
//! A batch goes through the same steps, with a window over the box around its points. If the points are too
//! far apart for even the first window to pay, as a single point is, steps 3 to 5 are skipped and every
//! point walks all the way.
//!
//! [`adaptive`] runs the descent for one point. [`border`] gives the distance to the nearest border.
//!
//! All of that is for the plane. [`solid`] divides space, by the walk alone.

mod adaptive;
mod agreement;
mod ancestors;
mod border;
mod builder;
mod cell_rect;
mod descent;
mod fill;
mod generator;
mod lattice_walk;
mod listed_cells;
mod listed_walk;
mod refine;
mod sample_labels;
mod solid;
mod stack;
mod window;

pub use adaptive::Adaptive;
pub use builder::PartitionBuilder;
pub use generator::Partition;
pub use solid::Capitals;
