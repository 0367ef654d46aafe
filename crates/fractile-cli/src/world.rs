//! The flags that choose a world: a recipe, its seed, its params and the time.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use fractile::{Field, FieldKind, Recipe, RecipeBuilder};

use crate::failure::{Failure, Result, refuse};
use crate::{files, flags};

#[derive(Debug, clap::Args)]
pub(crate) struct WorldFlags {
    /// The recipe's file, or - for standard input
    #[arg(value_name = "RECIPE", required_unless_present = "text", conflicts_with = "text")]
    pub(crate) path: Option<PathBuf>,

    /// The recipe itself, in place of a file
    #[arg(short = 'e', long = "expression", value_name = "TEXT", allow_hyphen_values = true)]
    text: Option<String>,

    /// Which world: any whole number of up to 64 bits
    #[arg(long, value_name = "N", default_value = "0", value_parser = flags::seed, allow_hyphen_values = true)]
    pub(crate) seed: u64,

    /// Give a `param` another value; may be repeated
    #[arg(long = "set", value_name = "NAME=VALUE", value_parser = flags::setting)]
    pub(crate) settings: Vec<(String, f64)>,

    /// The value of t
    #[arg(long, value_name = "T", default_value = "0", value_parser = flags::finite, allow_hyphen_values = true)]
    pub(crate) time: f64,
}

impl WorldFlags {
    pub(crate) fn recipe(&self) -> Result<Recipe> {
        Ok(self.builder()?.build()?)
    }

    /// The recipe before it is checked, for a command that tries it with several seeds.
    pub(crate) fn builder(&self) -> Result<RecipeBuilder> {
        let builder = match &self.path {
            None => Recipe::builder(self.text.as_deref().unwrap_or_default()).name("-e"),
            Some(path) => {
                let text = files::read_recipe(path).map_err(Failure::BadInput)?;
                self.warn_of_unused_tuning(&text);
                Recipe::builder(&text).name(path.display().to_string())
            }
        };
        let folder = self.path.as_deref().and_then(Path::parent).unwrap_or(Path::new(""));
        let builder = builder.seed(self.seed).inputs(Arc::new(files::Folder(folder.to_owned())));
        Ok(self.settings.iter().fold(builder, |builder, (name, value)| builder.param(name, *value)))
    }

    /// The playground ends a downloaded recipe with a comment of its seed and params. A comment changes no world.
    fn warn_of_unused_tuning(&self, text: &str) {
        let last = text.trim_end().lines().next_back().unwrap_or_default();
        if let Some(flags) = last.strip_prefix("# As it was tuned: ")
            && (self.seed == 0 && self.settings.is_empty())
        {
            let flags: String = flags.chars().filter(|letter| !letter.is_control()).collect();
            crate::console::warn(&format!("for the world as it was tuned in the playground, add {flags}"));
        }
    }
}

/// The field of this name, or the recipe's last.
pub(crate) fn field(recipe: &Recipe, name: Option<&str>) -> Result<Field> {
    Ok(name.map_or_else(|| recipe.output(), |name| recipe.field(name))?)
}

/// The field of this name, or else the recipe's regions.
pub(crate) fn regions(recipe: &Recipe, name: Option<&str>) -> Result<Field> {
    let regions = name.map_or_else(|| recipe.regions(), |name| recipe.field(name))?;
    let has_others = recipe.fields().filter(|&(_, kind)| kind == FieldKind::Regions).count() > 1;
    if name.is_none() && has_others && !is_output(recipe, &regions) {
        let last = regions.name();
        crate::console::note(&format!("using `{last}`, the recipe's last regions; `--field` chooses others"));
    }
    Ok(regions)
}

/// The number of this name, or else the recipe's heights, unless they are one of these `masks`.
pub(crate) fn heights(recipe: &Recipe, name: Option<&str>, masks: &[Field]) -> Result<Field> {
    let Some(name) = name else { return default_heights(recipe, masks) };
    let heights = recipe.field(name)?;
    if heights.kind() != FieldKind::Number {
        refuse!("`{heights}` is not a number; choose one with `--field NAME`");
    }
    Ok(heights)
}

fn default_heights(recipe: &Recipe, masks: &[Field]) -> Result<Field> {
    let is_mask = |name: &str| masks.iter().any(|mask| mask.name().trim() == name);
    let mut heights = recipe.heights()?;
    if is_mask(heights.name()) {
        let others = recipe.fields().filter(|&(name, kind)| kind == FieldKind::Number && !is_mask(name));
        match others.last() {
            Some((other, _)) if heights.name() != "height" => heights = recipe.field(other)?,
            _ => refuse!("`{heights}` is a mask, so say which field is the heights with `--field NAME`"),
        }
    }
    if !recipe.output().is_ok_and(|output| output.name() == heights.name()) {
        crate::console::note(&format!("the heights are `{heights}`; `--field` chooses others"));
    }
    Ok(heights)
}

fn is_output(recipe: &Recipe, field: &Field) -> bool {
    recipe.output().is_ok_and(|output| output.kind() == field.kind())
}

/// The distance of this name, or else the recipe's solid.
pub(crate) fn solid(recipe: &Recipe, name: Option<&str>) -> Result<Field> {
    let distance = name.map_or_else(|| recipe.solid(), |name| recipe.field(name))?;
    if distance.kind() == FieldKind::Number && !distance.uses_z() {
        crate::console::note(&format!("`{distance}` does not depend on z, so its solid is a prism"));
    }
    Ok(distance)
}

/// Says that a solid is cut to the view, which `flag` would prevent.
pub(crate) fn note_cut(distance: &Field, flag: &str) {
    crate::console::note(&format!(
        "no end to `{distance}` was found, so it is cut to the view; `{flag}` chooses where"
    ));
}

/// The colour of this name or `#rrggbb`. Regions are drawn in their palette.
pub(crate) fn colour(recipe: &Recipe, name: &str) -> Result<Field> {
    // Bare, it would be a comment.
    let field = if name.starts_with('#') { recipe.field(&format!("{name:?}")) } else { recipe.field(name) }?;
    Ok(field.pictured()?)
}

/// The fields of these names, or the recipe's last.
pub(crate) fn fields(recipe: &Recipe, names: &[String]) -> Result<Vec<Field>> {
    if names.is_empty() {
        return Ok(vec![recipe.output()?]);
    }
    names.iter().map(|name| field(recipe, Some(name))).collect()
}
