//! The files that a recipe names, given as their contents.

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

use fractile_formats::FetchedFiles;
use js_sys::{Array, Object, Uint8Array};
use wasm_bindgen::prelude::*;

use crate::error::{Result, Thrown};

/// The files of the option `files`.
pub(crate) fn supplied(files: &JsValue) -> Result<FetchedFiles> {
    let file = |entry: JsValue| {
        let entry = Array::from(&entry);
        let (name, content) = (entry.get(0).as_string().unwrap_or_default(), entry.get(1));
        let bytes = content.dyn_ref::<Uint8Array>().map(Uint8Array::to_vec);
        let bytes = bytes.or_else(|| content.as_string().map(String::into_bytes));
        let wrong = || Thrown::new(format!("the file \"{name}\" must be a Uint8Array or a string"));
        bytes.ok_or_else(wrong).map(|bytes| (name, bytes))
    };
    if files.is_instance_of::<js_sys::Map>() || !(files.is_object() || files.is_undefined()) {
        return Err(Thrown::new("`files` must be a plain object of names and contents"));
    }
    let entries = files.dyn_ref::<Object>().map(Object::entries).unwrap_or_default();
    let contents: BTreeMap<String, Vec<u8>> = entries.into_iter().map(file).collect::<Result<_>>()?;
    let paths_by_name = Mutex::new(BTreeMap::<String, String>::new());
    Ok(FetchedFiles::new(move |path| {
        // The last part of a path is all that a browser knows of a file.
        let name = path.rsplit(['/', '\\']).next().unwrap_or(path);
        contents.get(path).cloned().or_else(|| {
            // One file must not stand for two paths, such as `rock/common.frac` and `wood/common.frac`.
            let content = contents.get(name)?;
            let mut paths = paths_by_name.lock().unwrap_or_else(PoisonError::into_inner);
            (paths.entry(name.to_owned()).or_insert_with(|| path.to_owned()) == path).then(|| content.clone())
        })
    }))
}
