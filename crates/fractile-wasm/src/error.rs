//! What is thrown.

use std::io;

use fractile::{Diagnostic, ErrorKind};
use serde_json::{Value, json};
use wasm_bindgen::prelude::*;

pub(crate) type Result<T> = std::result::Result<T, Thrown>;

/// A JavaScript `Error`.
#[derive(Debug)]
pub struct Thrown(js_sys::Error);

impl Thrown {
    pub(crate) fn new(message: impl AsRef<str>) -> Self {
        Self(js_sys::Error::new(message.as_ref()))
    }

    /// What a caller's own function threw.
    pub(crate) fn passed_on(error: JsValue) -> Self {
        Self(error.unchecked_into())
    }

    /// The same error, with one more property.
    pub(crate) fn with(self, name: &str, value: &JsValue) -> Self {
        js_sys::Reflect::set(&self.0, &name.into(), value).unwrap_throw();
        self
    }

    /// A `RecipeError` if the mistake has a place in `text`. `missing` is a file that was asked for and not supplied.
    pub(crate) fn in_text(error: fractile::Error, text: &str, missing: Option<String>) -> Self {
        let thrown = Self::new(error.to_string());
        if let fractile::Error::Recipe(diagnostic) = &error {
            let mut properties = described(diagnostic, text);
            properties["name"] = "RecipeError".into();
            properties["missingFile"] = missing.filter(|_| error.kind() == ErrorKind::Input).into();
            js_sys::Object::assign(
                thrown.0.unchecked_ref::<js_sys::Object>(),
                crate::plain(&properties).unchecked_ref::<js_sys::Object>(),
            );
        }
        thrown
    }
}

/// The `Diagnostic` of types.d.ts, without its `message`. JavaScript counts places in `text` in UTF-16.
pub(crate) fn described(diagnostic: &Diagnostic, text: &str) -> Value {
    let utf16 = |byte: usize| text.get(..byte).unwrap_or(text).encode_utf16().count();
    json!({
        "summary": diagnostic.summary(),
        "help": diagnostic.help(),
        "file": diagnostic.file(),
        "line": diagnostic.line(),
        "column": diagnostic.column(),
        "from": utf16(diagnostic.span().start),
        "to": utf16(diagnostic.span().end),
    })
}

impl From<fractile::Error> for Thrown {
    fn from(error: fractile::Error) -> Self {
        match error {
            fractile::Error::NeedsPixel(_) => Self::new(format!("{error}: add the option `step`")),
            _ => Self::new(error.to_string()),
        }
    }
}

impl From<io::Error> for Thrown {
    fn from(error: io::Error) -> Self {
        Self::new(error.to_string())
    }
}

impl From<Thrown> for JsValue {
    fn from(thrown: Thrown) -> Self {
        thrown.0.into()
    }
}
