//! A recipe's settings, and building it from them.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::checker::Checked;
use super::files::{Files, Step};
use super::params::Setting;
use super::reader::Reader;
use super::scope::RECIPE;
use super::syntax::Statement;
use super::{Liveness, Param, Recipe};
use crate::data::diagnostic::{Fault, Span, Text};
use crate::data::suggest::{brief, did_you_mean_or_list};
use crate::functions::{LoadedInputs, World};
use crate::{Error, ErrorKind, Inputs, Projection};

/// The settings of a [`Recipe`], from [`Recipe::builder`].
#[derive(Clone, Debug)]
#[must_use]
pub struct RecipeBuilder {
    text: Arc<str>,
    settings: Settings,
    world: World,
    projection: Projection,
    /// The params, by index, that are to be no constants.
    pub(super) open: Vec<(usize, Liveness)>,
    /// Whether the graph gets an outline, for a shader.
    pub(super) is_outlined: bool,
}

/// What a recipe remembers of its builder, to be built again.
#[derive(Clone, Debug)]
pub(super) struct Settings {
    name: String,
    /// Whether a file that cannot be read fails only the fields that need it.
    pub(super) tolerates_missing_files: bool,
    /// The params that have been set. The others follow their defaults, which may depend on these.
    pub(super) params: Vec<(String, Setting)>,
}

impl Recipe {
    /// A builder of this same world, in which the seed or some params can be changed.
    ///
    /// The files that this recipe has read are not read again, so this is the quick way to follow a
    /// slider or to step through seeds. To read them afresh, give the builder its
    /// [`inputs`](RecipeBuilder::inputs) again.
    ///
    /// ```
    /// let world = fractile::Recipe::builder("param tall = 300; tall * perlin(400)").seed(7).build()?;
    /// let taller = world.to_builder().param("tall", 900.0).build()?;
    /// assert_eq!((taller.seed(), taller.output()?.range()), (7, Some((-900.0, 900.0))));
    /// # Ok::<(), fractile::Error>(())
    /// ```
    pub fn to_builder(&self) -> RecipeBuilder {
        let inputs = self.checked.world.inputs.for_rebuild();
        let world = World { seed: self.seed(), inputs, ..World::default() };
        let (text, settings) = (self.checked.files.recipe().content.clone(), self.settings.clone());
        RecipeBuilder {
            text,
            settings,
            world,
            projection: self.projection,
            open: Vec::new(),
            is_outlined: false,
        }
    }
}

impl RecipeBuilder {
    pub(super) fn new(text: &str) -> Self {
        let settings =
            Settings { name: "recipe".to_owned(), tolerates_missing_files: false, params: Vec::new() };
        Self {
            text: text.into(),
            settings,
            world: World::default(),
            projection: Projection::default(),
            open: Vec::new(),
            is_outlined: false,
        }
    }

    /// Chooses the world. The default is 0.
    pub fn seed(mut self, seed: u64) -> Self {
        self.world.seed = seed;
        self
    }

    /// Gives a `param` another value than its default. For a [choice](Self::choice), that is the index of a word.
    pub fn param(self, name: impl Into<String>, value: f64) -> Self {
        self.set(name, Setting::Number(value))
    }

    /// Gives a `param` that is a choice another of its words.
    ///
    /// ```
    /// let text = r#"param style = "ridged" in ("ridged", "billow"); perlin(100, octaves: 4, style: style)"#;
    /// let world = fractile::Recipe::builder(text).choice("style", "billow").build()?;
    /// assert_eq!((world.params()[0].word(), world.params()[0].value), (Some("billow"), 1.0));
    /// # Ok::<(), fractile::Error>(())
    /// ```
    pub fn choice(self, name: impl Into<String>, word: impl Into<String>) -> Self {
        self.set(name, Setting::Word(word.into()))
    }

    /// [`param`](Self::param) or [`choice`](Self::choice), for the fronts that keep both kinds in one list.
    #[doc(hidden)]
    pub fn set(mut self, name: impl Into<String>, setting: Setting) -> Self {
        let name = name.into();
        self.settings.params.retain(|(earlier, _)| *earlier != name);
        self.settings.params.push((name, setting));
        self
    }

    /// Names the recipe in diagnostics, usually after its file.
    pub fn name(mut self, name: impl Into<String>) -> Self {
        self.settings.name = name.into();
        self
    }

    /// Supplies the files that the recipe names or uses. Without this, it can name none.
    pub fn inputs(mut self, inputs: Arc<dyn Inputs>) -> Self {
        self.world.inputs = LoadedInputs::new(inputs);
        self
    }

    /// With `true`, a file that cannot be read is a [warning](Recipe::warnings), and only the fields that need it
    /// fail. By default the whole recipe does.
    pub fn tolerate_missing_files(mut self, tolerates: bool) -> Self {
        self.settings.tolerates_missing_files = tolerates;
        self
    }

    /// Checks the whole recipe. After that, no position can make it fail.
    ///
    /// # Errors
    /// [`Error::Recipe`] for a mistake in the text, a [limit](crate::limits) passed, or a param set
    /// outside its range; [`Error::Invalid`] for a param that the recipe does not have.
    pub fn build(self) -> Result<Recipe, Error> {
        let Self { text, mut world, settings, projection, open, is_outlined } = self;
        super::check_length(&text)?;
        let mut files = Files::new(Text::new(&settings.name, text.clone(), 0));
        let steps = files.load(&mut world.inputs);
        let files = Arc::new(files);
        let locate = |fault: Fault| Error::from(fault.locate(files.recipe(), files.used()));
        let steps = steps.map_err(locate)?;
        check_settings(&settings.params, &files, &steps)?;

        let mut checked = Checked::new(world, files.clone());
        if is_outlined {
            checked.graph.start_outline();
        }
        let mut reader = Reader::new(checked, &steps, &settings, &open);
        steps.iter().try_for_each(|step| reader.read(step)).map_err(locate)?;
        let Reader { mut checker, params, view, output, .. } = reader;
        let empty = || {
            let help = if files.used().is_empty() {
                "try `height = perlin(size: 100)`"
            } else {
                "end it with the name of a used file's definition, to show that"
            };
            Span::default().fault("the recipe defines nothing").hint(help)
        };
        let output = output.ok_or_else(empty).map_err(locate)?;
        if let Some((_, fault)) = checker.scope.unreadable().next() {
            let has_other_fields =
                checker.scope.values().filter(|(_, value)| value.kind().is_some()).count() > params.len();
            if !has_other_fields && output.value.kind().is_none() {
                return Err(locate(fault.clone()));
            }
        }
        let output_is_bare = output.name.is_none();
        let (output_name, output_shown) = match output.name {
            Some(name) => (name.text.clone(), name.text),
            None => {
                let words: Vec<&str> = text[output.span.start..output.span.end].split_whitespace().collect();
                let announced = checker.scope.announced.iter().filter(|(file, _)| *file == RECIPE);
                let taken =
                    announced.map(|(_, name)| &**name).chain(checker.scope.values().map(|(name, _)| name));
                (free_name(&taken.collect()), words.join(" ").into())
            }
        };
        let warnings =
            checker.warnings.drain(..).map(|warning| warning.locate_warning(files.recipe(), files.used()));
        let warnings = warnings.collect();
        Ok(Recipe {
            settings,
            warnings,
            checked: Arc::new(checker.finish()),
            params,
            view,
            projection,
            output: output.value,
            output_is_bare,
            output_name,
            output_shown,
        })
    }

    /// The params of a recipe that may not [build](Self::build), for an editor's controls. There are none if the text
    /// cannot be parsed.
    ///
    /// A statement with a mistake is passed over. A number that was set is held within its range, and any other
    /// setting that is not allowed leaves the default.
    #[doc(hidden)]
    pub fn fitted_params(mut self) -> Option<Vec<Param>> {
        super::check_length(&self.text).ok()?;
        let mut files = Files::new(Text::new(&self.settings.name, self.text, 0));
        let mut steps = files.load(&mut self.world.inputs).ok()?;
        let last = steps.iter().rposition(|step| matches!(step.statement, Statement::Param(_)));
        steps.truncate(last.map_or(0, |last| last + 1));
        let mut reader = Reader::new(Checked::new(self.world, files.into()), &steps, &self.settings, &[]);
        reader.fits_settings = true;
        for step in &steps {
            reader.output = None;
            if reader.read(step).is_err_and(|fault| fault.kind == ErrorKind::Limit) {
                break;
            }
        }
        Some(reader.params)
    }
}

/// The name of a bare expression: `value`, with as many `_` after it as tell it from those that are `taken`.
fn free_name(taken: &FxHashSet<&str>) -> Arc<str> {
    let mut name = "value".to_owned();
    while taken.contains(&*name) {
        name.push('_');
    }
    name.into()
}

fn check_settings(settings: &[(String, Setting)], files: &Files, steps: &[Step]) -> Result<(), Error> {
    let name = |step: &Step| match &step.statement {
        Statement::Param(param) => Some(files.param_name(step.file, &param.name.text)),
        _ => None,
    };
    let params: Vec<String> = steps.iter().filter_map(name).collect();
    let params: Vec<&str> = params.iter().map(String::as_str).collect();
    let Some((unknown, _)) = settings.iter().find(|(name, _)| !params.contains(&&**name)) else {
        return Ok(());
    };
    let unknown = brief(unknown);
    let help = did_you_mean_or_list(&unknown, &params, "its params are");
    let help = help.unwrap_or_else(|| format!("declare one as `param {unknown} = 1`"));
    Err(Error::Invalid(format!("the recipe has no param `{unknown}`; {help}")))
}
