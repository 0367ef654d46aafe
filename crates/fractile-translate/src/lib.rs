//! fractile's own WGSL as GLSL and HLSL. This is a part of `fractile`, and has no stable API of its own.
//!
//! General translators such as naga go through an intermediate form, which has no comments, no `for` loops and no
//! nested calls. Their output is for compilers. Ours is for people, so it is rewritten line for line, and keeps its
//! names, its brackets and its comments.
//!
//! That is simple only because fractile writes a small part of WGSL, and keeps to these rules:
//!
//! - Each declaration comes after those that it uses.
//! - A literal has the type that it looks like, so an `f32` has a point or an exponent.
//! - No name is a word of another language, and none hides a name from an outer scope.
//! - A variable is written before it is read, so none needs WGSL's initial zeros.
//!
//! The translator is a crate of its own so that it need not be optimised, which shortens a release build.

mod declarations;
mod dialect;
mod expressions;
mod tokens;
mod types;

use declarations::Translator;
use dialect::Dialect;

/// Declarations that GLSL ES 3.00, GLSL 3.30 and Godot's language all accept. A `var<private>` is left out, for the
/// caller to declare.
///
/// # Errors
/// If the WGSL is outside the part that fractile writes.
pub fn to_glsl(wgsl: &str) -> Result<String, String> {
    Translator::new(wgsl, Dialect::Glsl).module()
}

/// The same, for shader model 5.
///
/// # Errors
/// As [`to_glsl`].
pub fn to_hlsl(wgsl: &str) -> Result<String, String> {
    Translator::new(wgsl, Dialect::Hlsl).module()
}
