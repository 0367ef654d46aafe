//! The field that a flag names, or else the one that the recipe has for that part.

use fractile::{Field, FieldKind, Recipe};

use crate::console;
use crate::failure::{Result, refuse};

/// The field of this name, or the recipe's last.
pub(crate) fn field(recipe: &Recipe, name: Option<&str>) -> Result<Field> {
    Ok(name.map_or_else(|| recipe.output(), |name| recipe.field(name))?)
}

/// The field of this name, which `flag` gives, or else the recipe's regions.
pub(crate) fn regions(recipe: &Recipe, name: Option<&str>, flag: &str) -> Result<Field> {
    let regions = name.map_or_else(|| recipe.regions(), |name| recipe.field(name))?;
    let has_others = recipe.fields().filter(|&(_, kind)| kind == FieldKind::Regions).count() > 1;
    if name.is_none() && has_others && !is_output(recipe, &regions) {
        let last = regions.name();
        console::note(&format!("using `{last}`, the recipe's last regions; {flag} chooses others"));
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
        console::note(&format!("the heights are `{heights}`; `--field` chooses others"));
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
        console::note(&format!(
            "`{distance}` does not depend on z, so its solid is a prism; the ground under heights `h` is `z - h`"
        ));
    }
    Ok(distance)
}

/// Says that a solid is cut to the view, which `flag` would prevent.
pub(crate) fn note_cut(distance: &Field, flag: &str) {
    console::note(&format!(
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
