//! Endless points that keep a least distance from each other, and the regions around them.
//!
//! # The method
//!
//! This is dart throwing, also known as random sequential adsorption. Each cell of a fine lattice holds one
//! *dart*, with a hashed place in its cell and a hashed *turn*. Darts land in the order of their turns. A dart
//! becomes a site unless an earlier site is nearer than the spacing.
//!
//! That rule is stated for the whole endless plane, but a dart's fate nearly always follows from the darts within
//! a few spacings. So a box is packed together with a margin, and the packing tracks which darts could be changed
//! by those that it cannot see. If one of these lies in the box, the margin is doubled. The sites are therefore
//! exactly those of the endless rule, whatever the box.
//!
//! ```text
//!   ? ? ? ? ? ? ? ? ? ? ?       ? is doubtful. Doubt starts at the rim, and spreads to later darts nearby.
//!   ? o . ? . o . . ? o ?       o is a site.
//!   ? . +-----------+ . ?       . is blocked by a site.
//!   ? o | . o . . o | . ?
//! ```
//!
//! A density then drops each site by a hash of its own. It never frees room for another dart, so a lower density
//! only removes sites.
//!
//! # The files
//!
//! | File | Job |
//! |---|---|
//! | [`generator`] | Thins the sites, lists them, and offers them to the recipe evaluator. |
//! | [`nearest`] | Finds the sites around a sample, from cached patches. |
//! | [`packing`] | Decides which darts of a box become sites. |
//! | [`darts`] | Places the darts, and turns cells into world positions. |

mod darts;
mod generator;
mod nearest;
mod packing;
#[cfg(test)]
mod tests;

pub use generator::Poisson;
