//! Perlin, simplex and value noise, summed over octaves.
//!
//! # The method
//!
//! A noise is a sum of *octaves*. Each octave has its own lattice of cells, and its value at a sample
//! takes three steps:
//!
//! 1. **Locate.** Along each axis, split the sample's coordinate into a cell and the fraction of the way
//!    through it. Hash the cell's low and high side, which gives two *axis hashes*.
//! 2. **Randomise the corners.** A corner of the cell is one side from each axis. The xor of their axis
//!    hashes picks the corner's random slope or height.
//! 3. **Blend the corners.** The formula for this is called the *basis*: Perlin, simplex or value.
//!
//! ```text
//!  y.sides[1]   +-------------+ <- this corner is random in x.sides[1] ^ y.sides[1]
//!               |             |
//!  y.fraction   |- - - o      |    o is the sample.
//!               |      :      |    x and y are its `AxisPosition`s.
//!  y.sides[0]   +-------------+
//!          x.sides[0]  :  x.sides[1]
//!                  x.fraction
//! ```
//!
//! Each axis is hashed on its own so that a grid can do step 1 once for a whole column or row.
//!
//! # The three paths
//!
//! A point, a batch and a grid each have a folder, whose `mod.rs` follows a call through its files. All
//! three give the same bits: they skip or share work, but never reorder floating-point arithmetic.
//!
//! | Path | Folder | What it gains from |
//! |---|---|---|
//! | One point | [`point`] | In 2D, the corners of the cell are the lanes of one short vector. |
//! | A batch | [`batch`] | Each lane holds one point. |
//! | A grid | [`grid`] | Each lane holds one column, and the rows that cross a cell share its corners. |
//!
//! The other files serve all three paths. From the public API down, they are:
//!
//! | File | Job |
//! |---|---|
//! | [`builder`] | Checks the arguments, and lays out the octaves. |
//! | [`spacetime`] | Gives noise in four dimensions, by a path of its own. |
//! | [`gradient`] | Gives the derivative. |
//! | [`steadiness`] | Tells whether the noise is the same at positions that differ only by rounding. |
//! | [`generator`] | Holds [`Noise`], which hands each request to its path. |
//! | [`octave_sum`], [`octave`], [`style`] | Describe a noise, as plain data. |
//! | [`family`] | Turns the choice of a basis at run time into a type. |
//! | [`basis`] | Holds steps 2 and 3. |
//! | [`locate`] | Holds step 1. |
//! | [`fixed_point`] | Defines how positions are rounded, and what *near* means. |
//! | [`nan`] | Makes all NaNs alike. |

mod basis;
mod batch;
mod builder;
mod family;
mod fixed_point;
mod generator;
mod gradient;
mod grid;
mod locate;
mod nan;
mod octave;
mod octave_sum;
mod point;
mod spacetime;
mod steadiness;
mod style;
#[cfg(test)]
mod tests;

pub use builder::NoiseBuilder;
pub use generator::Noise;
pub use gradient::NoiseGradient;
pub use spacetime::SpacetimeNoise;
pub use style::Style;
