//! The options that several jobs share.

use fractile_jobs::{RegionAt, Viewport};
use pyo3::prelude::*;

use crate::error::refusal;

/// What `fractile._arguments.viewport` gives.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub(super) struct View {
    size: Option<[usize; 2]>,
    center: Option<[f64; 3]>,
    span: Option<f64>,
    origin: Option<[f64; 3]>,
    step: Option<f64>,
    offset: Option<[i64; 3]>,
    zoom_to: Option<(Option<String>, [f64; 3])>,
    pub(super) time: f64,
}

impl View {
    pub(super) fn viewport(self) -> Viewport {
        let mut view = Viewport::default();
        view.size = self.size;
        view.center = self.center;
        view.span = self.span;
        view.origin = self.origin;
        view.step = self.step;
        view.offset = self.offset;
        view.zoom_to = self.zoom_to.map(|(field, [x, y, z])| {
            let mut region = RegionAt::new([x, y]);
            region.field = field;
            region.z = (z != 0.0).then_some(z);
            region
        });
        view
    }
}

/// The one of `choices` that `word` names, in any letter case. `argument` is what the user gave it as.
pub(super) fn one_of<T: Copy>(argument: &str, word: &str, choices: &[(&str, T)]) -> PyResult<T> {
    let found = choices.iter().find(|(name, _)| name.eq_ignore_ascii_case(word));
    found.map(|&(_, choice)| choice).ok_or_else(|| {
        let names: Vec<&str> = choices.iter().map(|&(name, _)| name).collect();
        refusal(format!("`{argument}` is one of \"{}\", not {word:?}", names.join("\", \"")))
    })
}
