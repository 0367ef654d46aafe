//! The function descriptors, for editors.

use fractile::{Function, Parameter};
use serde_json::json;
use wasm_bindgen::prelude::*;

/// The built-in functions and members of the recipe language.
#[wasm_bindgen(unchecked_return_type = "FunctionInfo[]")]
pub fn functions() -> JsValue {
    let parameter = |parameter: &Parameter| {
        json!({
            "name": parameter.name(),
            "summary": parameter.summary(),
            "accepts": parameter.accepts(),
            "default": parameter.default(),
            "choices": parameter.choices(),
        })
    };
    let function = |(topic, function): (&str, &Function)| {
        json!({
            "name": function.name(),
            "topic": topic,
            "signature": function.signature(),
            "summary": function.summary(),
            "gives": function.gives(),
            "example": function.example(),
            "parameters": function.parameters().iter().map(parameter).collect::<Vec<_>>(),
        })
    };
    crate::plain(&fractile::functions().map(function).collect())
}
