//! What a file says of how it was made.

use fractile::{Camera, Field, Grid, Recipe, Scene};

use crate::Levels;

/// The recipe, seed and view of a picture, as text from which `fractile render` can make it again.
#[derive(Clone, Debug)]
#[must_use]
pub struct Provenance<'a> {
    recipe: &'a Recipe,
    field: &'a Field,
    view: View,
    supersample: u32,
    levels: Option<Levels>,
}

#[derive(Clone, Copy, Debug)]
enum View {
    Grid(Grid),
    Camera(Camera, f64),
}

impl<'a> Provenance<'a> {
    /// That of `field`, which is one of `recipe`'s, over `grid`.
    pub fn new(recipe: &'a Recipe, field: &'a Field, grid: &Grid) -> Self {
        Self { recipe, field, view: View::Grid(*grid), supersample: 1, levels: None }
    }

    /// That of a picture of the solid whose distance is `field`, as `camera` sees it at `time`.
    pub fn marched(recipe: &'a Recipe, field: &'a Field, camera: &Camera, time: f64) -> Self {
        Self { recipe, field, view: View::Camera(*camera, time), supersample: 1, levels: None }
    }

    /// That of a picture of `scene`, which is `recipe`'s, as `camera` sees it at `time`.
    #[doc(hidden)]
    pub fn of_scene(recipe: &'a Recipe, scene: &'a Scene, camera: &Camera, time: f64) -> Self {
        let (distance, supersample) = scene.subject();
        Self::marched(recipe, distance, camera, time).supersample(supersample)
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
        let params = self.recipe.params().iter().map(|param| {
            format!("{}={}", param.name, param.word().map_or_else(|| decimal(param.value), str::to_owned))
        });
        let range = self.levels.map(|levels| decimals(&<[f64; 2]>::from(levels.range())));
        let chunks = [
            ("Software", concat!("fractile ", env!("CARGO_PKG_VERSION")).to_owned()),
            ("fractile:recipe", self.recipe.text().to_owned()),
            ("fractile:seed", self.recipe.seed().to_string()),
            ("fractile:params", params.collect::<Vec<_>>().join(" ")),
            ("fractile:field", self.field.name().to_owned()),
            self.view(),
            ("fractile:range", range.unwrap_or_default()),
        ];
        // A keyword is short and plain, so each file's path is the first line of its text.
        let used = (1..).zip(self.recipe.used_files());
        let used =
            used.map(|(number, (path, text))| (format!("fractile:use:{number}"), format!("{path}\n{text}")));
        let said = chunks.into_iter().filter(|(_, text)| !text.is_empty());
        said.map(|(keyword, text)| (keyword.to_owned(), text)).chain(used).collect()
    }

    /// The keyword of the flags that give exactly this view, and those flags.
    fn view(&self) -> (&'static str, String) {
        let (keyword, flags, time) = match self.view {
            View::Grid(grid) => ("fractile:view", grid_flags(&grid), grid.time),
            View::Camera(camera, time) => ("fractile:camera", camera_flags(&camera), time),
        };
        let projection = self.recipe.projection().map(|projection| format!(" --projection {projection}"));
        let flags = format!("{flags}{} --time {}", projection.unwrap_or_default(), decimal(time));
        (
            keyword,
            if self.supersample > 1 { format!("{flags} --supersample {}", self.supersample) } else { flags },
        )
    }
}

fn grid_flags(grid: &Grid) -> String {
    let Grid { size: [columns, rows, _], offset: [column, row, slice], origin, step, .. } = *grid;
    let (origin, step) = (decimals(&origin[..if origin[2] == 0.0 { 2 } else { 3 }]), decimal(step));
    let slice = if slice == 0 { String::new() } else { format!(",{slice}") };
    format!("--size {columns}x{rows} --origin {origin} --step {step} --offset {column},{row}{slice}")
}

fn camera_flags(camera: &Camera) -> String {
    format!(
        "--eye {} --target {} --fov {}",
        decimals(&camera.eye),
        decimals(&camera.target),
        decimal(camera.fov)
    )
}

/// The shortest text that reads back as the same f64.
#[doc(hidden)]
pub fn decimal(value: f64) -> String {
    let mut text = String::new();
    push_decimal(&mut text, value);
    text
}

/// Adds the [`decimal`] of a number to `text`.
#[doc(hidden)]
pub fn push_decimal(text: &mut String, value: f64) {
    use std::fmt::Write;
    write!(text, "{value:?}").expect("a string takes any text");
    text.truncate(text.strip_suffix(".0").unwrap_or(text).len());
}

/// Numbers as a flag takes them.
#[doc(hidden)]
pub fn decimals(values: &[f64]) -> String {
    values.iter().copied().map(decimal).collect::<Vec<_>>().join(",")
}
