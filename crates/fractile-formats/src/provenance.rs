//! What a file says of how it was made.

use fractile::{Field, Grid, Recipe};

use crate::Levels;

/// The recipe, seed and view of a picture, as text from which `fractile render` can make it again.
#[derive(Clone, Debug)]
#[must_use]
pub struct Provenance<'a> {
    recipe: &'a Recipe,
    field: &'a Field,
    grid: Option<Grid>,
    supersample: u32,
    levels: Option<Levels>,
}

impl<'a> Provenance<'a> {
    /// That of `field`, which is one of `recipe`'s, over `grid`.
    pub fn new(recipe: &'a Recipe, field: &'a Field, grid: &Grid) -> Self {
        Self { grid: Some(*grid), ..Self::without_grid(recipe, field) }
    }

    /// That of a picture which is no grid of samples, such as a ray-marched one. It names no view.
    pub fn without_grid(recipe: &'a Recipe, field: &'a Field) -> Self {
        Self { recipe, field, grid: None, supersample: 1, levels: None }
    }

    /// Each pixel is the mean of this many samples, squared.
    pub fn supersample(self, supersample: u32) -> Self {
        Self { supersample, ..self }
    }

    /// Numbers became greys through these.
    pub fn levels(self, levels: impl Into<Option<Levels>>) -> Self {
        Self { levels: levels.into(), ..self }
    }

    /// Each keyword and its text, as the PNG writers take them.
    pub fn text(&self) -> Vec<(String, String)> {
        let params =
            self.recipe.params().iter().map(|param| format!("{}={}", param.name, decimal(param.value)));
        let range = self.levels.map(|levels| decimals(&<[f64; 2]>::from(levels.range())));
        let chunks = [
            ("Software", concat!("fractile ", env!("CARGO_PKG_VERSION")).to_owned()),
            ("fractile:recipe", self.recipe.text().to_owned()),
            ("fractile:seed", self.recipe.seed().to_string()),
            ("fractile:params", params.collect::<Vec<_>>().join(" ")),
            ("fractile:field", self.field.name().to_owned()),
            ("fractile:view", self.grid.map(|grid| self.view(&grid)).unwrap_or_default()),
            ("fractile:range", range.unwrap_or_default()),
        ];
        let said = chunks.into_iter().filter(|(_, text)| !text.is_empty());
        said.map(|(keyword, text)| (keyword.to_owned(), text)).collect()
    }

    /// The flags that give exactly this grid.
    fn view(&self, grid: &Grid) -> String {
        let Grid { size: [columns, rows, _], offset: [column, row, _], origin, step, time, .. } = *grid;
        let origin = decimals(&origin[..if grid.z(0) == 0.0 { 2 } else { 3 }]);
        let (step, time) = (decimal(step), decimal(time));
        let flags = format!(
            "--size {columns}x{rows} --origin {origin} --step {step} --offset {column},{row} --time {time}"
        );
        if self.supersample > 1 { format!("{flags} --supersample {}", self.supersample) } else { flags }
    }
}

/// The shortest text that reads back as the same f64.
#[doc(hidden)]
pub fn decimal(value: f64) -> String {
    let mut text = format!("{value:?}");
    text.truncate(text.strip_suffix(".0").unwrap_or(&text).len());
    text
}

/// Numbers as a flag takes them.
#[doc(hidden)]
pub fn decimals(values: &[f64]) -> String {
    values.iter().copied().map(decimal).collect::<Vec<_>>().join(",")
}
