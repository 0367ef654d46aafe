//! fractile for JavaScript: a thin front over the `fractile` and `fractile-formats` crates.
//!
//! `cargo xtask wasm` builds it into the npm package in `package/`. Doc comments here become those of its
//! TypeScript types.

mod error;
mod exports;
mod files;
mod options;
mod pictures;
mod recipe;
mod reference;
mod samples;
mod solids;

pub use reference::functions;
use serde::Serialize;
use wasm_bindgen::prelude::*;

#[wasm_bindgen(typescript_custom_section)]
const TYPES: &str = include_str!("types.d.ts");

/// Plain objects, arrays and nulls.
fn plain(value: &serde_json::Value) -> JsValue {
    value.serialize(&serde_wasm_bindgen::Serializer::json_compatible()).unwrap_throw()
}
