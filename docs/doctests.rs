//! The pages of the manual that hold Rust programs.

#[cfg(doctest)]
#[doc = include_str!("rust.md")]
mod rust {}

#[cfg(doctest)]
#[doc = include_str!("shaders.md")]
mod shaders {}

#[cfg(doctest)]
#[doc = include_str!("tutorials/chunks.md")]
mod chunks {}
