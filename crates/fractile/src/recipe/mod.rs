//! From a recipe's text to a checked graph.

mod arguments;
mod builder;
mod checker;
mod defaults;
mod expressions;
mod files;
mod habits;
mod lexer;
mod outlining;
mod own_functions;
mod params;
mod parser;
mod planet;
mod reader;
mod repeat;
mod scope;
mod syntax;
mod uniform;

use std::sync::Arc;

use fractile_fields::Point;
use rustc_hash::FxHashSet;

pub use builder::RecipeBuilder;
use builder::Settings;
use checker::Checked;
pub use params::{Param, Setting};
pub(crate) use uniform::Liveness;

use crate::functions::{Earth, Value};
use crate::graph::Builder;
use crate::{Crs, Diagnostic, Error, Field, FieldKind, Projection, View, limits};

/// A checked recipe: one world, with its seed and params fixed.
///
/// ```
/// use fractile::{Grid, Recipe};
///
/// let text = "param tall = 300\nheight = tall * perlin(size: 400, octaves: 5)";
/// let world = Recipe::builder(text).seed(7).param("tall", 500.0).build()?;
/// let height = world.field("height")?;
/// assert_eq!(height.range(), Some((-500.0, 500.0)));
///
/// let mut tile = vec![0.0_f32; 64 * 64];
/// height.grid(&Grid::new(64, 64).with_offset(128, 0), &mut tile)?;
/// assert_eq!(tile[1], height.point([129.0, 0.0])?);
/// # Ok::<(), fractile::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Recipe {
    settings: Settings,
    warnings: Arc<[Diagnostic]>,
    checked: Arc<Checked>,
    params: Vec<Param>,
    view: Option<Value>,
    /// The map of a planet.
    projection: Projection,
    output: Value,
    output_is_bare: bool,
    output_name: Arc<str>,
    /// What messages call the output: a bare expression is shown as it was written.
    output_shown: Arc<str>,
}

impl Recipe {
    /// Checks `text` with seed 0 and default params.
    ///
    /// # Errors
    /// As [`RecipeBuilder::build`].
    pub fn new(text: &str) -> Result<Self, Error> {
        Self::builder(text).build()
    }

    /// Starts a recipe whose seed, params or inputs are to be set.
    pub fn builder(text: &str) -> RecipeBuilder {
        RecipeBuilder::new(text)
    }

    /// The text, as it was given.
    pub fn text(&self) -> &str {
        &self.checked.files.recipe().content
    }

    /// The path and the text of each file that `use` has brought in, directly or not. With the recipe's own
    /// [text](Self::text), they are all of its source. The paths are those that [`Inputs::recipe`](crate::Inputs::recipe) was asked for.
    pub fn used_files(&self) -> impl Iterator<Item = (&str, &str)> {
        self.checked.files.used().iter().map(|file| (&*file.name, &*file.content))
    }

    /// The world's seed.
    pub fn seed(&self) -> u64 {
        self.checked.world.seed
    }

    /// The params, in order.
    pub fn params(&self) -> &[Param] {
        &self.params
    }

    /// What is allowed in the text, but is probably not what its author meant. Show these to that author.
    ///
    /// ```
    /// let world = fractile::Recipe::new("perlin(size: 100, hurst: 0.5)")?;
    /// assert_eq!(world.warnings()[0].summary(), "`hurst` has no effect on noise of one octave");
    /// # Ok::<(), fractile::Error>(())
    /// ```
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }

    /// The name and kind of each definition that can be sampled, in order. Params are left out.
    pub fn fields(&self) -> impl Iterator<Item = (&str, FieldKind)> {
        let params: FxHashSet<&str> = self.params.iter().map(|param| &*param.name).collect();
        let defined = self.checked.scope.values().filter(move |(name, _)| !params.contains(name));
        defined.filter_map(|(name, value)| Some((name, value.kind()?)))
    }

    /// The last definition, which is named `value` if it is a bare expression, or `value_` if that is taken.
    ///
    /// # Errors
    /// If that is nothing that can be sampled, such as a site list.
    pub fn output(&self) -> Result<Field, Error> {
        self.check_readable(Some(&self.output_name))?;
        let graph = Builder::new(self.checked.graph.clone());
        let field =
            Field::new(&self.output_shown, &self.on_map(&graph, self.output.clone()), graph.finish())?;
        Ok(self.placed(field.named(&self.output_name), &self.checked.world.earth))
    }

    /// Fails if the definition of this name, or with none any definition, needs a file that could not be read.
    fn check_readable(&self, name: Option<&str>) -> Result<(), Error> {
        match self.checked.scope.unreadable().find(|&(own, _)| name.is_none_or(|name| name == own)) {
            Some((_, fault)) => {
                Err(fault.clone().locate(self.checked.files.recipe(), self.checked.files.used()).into())
            }
            None => Ok(()),
        }
    }

    /// The system that the recipe's x and y are in: that of its input files, unless they disagree or `.at` moves one.
    /// A [field](Field::crs) that reads an input in its own place has that system even then.
    /// A planet has that of its [projection](Self::projected).
    pub fn crs(&self) -> Option<&Crs> {
        match self.projection() {
            Some(projection) => projection.crs(),
            None => self.earth().crs(),
        }
    }

    /// Whether some input has a coordinate system, for the jobs.
    #[doc(hidden)]
    pub fn has_placed_input(&self) -> bool {
        self.earth().has_placed_input() && self.projection().is_none()
    }

    pub(crate) fn earth(&self) -> &Earth {
        &self.checked.world.earth
    }

    /// Whether the text has a `view`.
    pub(crate) fn states_view(&self) -> bool {
        self.view.is_some()
    }

    /// Where to look at time `t`: the recipe's `view`, else the natural one of its first generator.
    ///
    /// # Errors
    /// If a view that moves has no finite centre or no positive span at that time.
    pub fn view(&self, t: f64) -> Result<View, Error> {
        let view = self.stated_view(t)?;
        Ok(self.projection().map_or(view, |projection| projection.view(view.center, view.span)))
    }

    /// The view before any projection. That of a planet is in degrees.
    fn stated_view(&self, t: f64) -> Result<View, Error> {
        let world = &self.checked.world;
        let natural = world.preferred_view.or(world.natural_view).unwrap_or_default();
        let Some(Value::Tuple(parts)) = &self.view else { return Ok(natural) };
        let graph = Builder::new(self.checked.graph.clone());
        let mut numbers = [natural.center[0], natural.center[1], natural.span];
        for (number, part) in numbers.iter_mut().zip(parts.items()) {
            if let Some(part) = part.number(&graph) {
                *number =
                    part.at(&[(crate::graph::Input::T, graph.number(t))]).constant().unwrap_or(f64::NAN);
            }
        }
        View::new(Point::new(numbers[0], numbers[1]), numbers[2])
    }
}

fn check_length(text: &str) -> Result<(), Error> {
    if text.len() > limits::TEXT_BYTES {
        return Err(Error::Invalid(format!(
            "the recipe is longer than the limit of {} bytes",
            limits::TEXT_BYTES
        )));
    }
    Ok(())
}
