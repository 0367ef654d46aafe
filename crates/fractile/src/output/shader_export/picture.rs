//! What a shader that is a whole picture draws: a map of the recipe's view, or a solid.

use super::{ShaderBuilder, find};
use crate::graph::Interval;
use crate::wgsl::{Template, float, vector};
use crate::{Error, Field, FieldKind, Grid, Scene};

/// What is drawn around the field's function.
pub(super) enum Picture {
    None,
    Map(Template),
    Solid(Box<Scene>),
}

/// A picture must be able to tell this many columns apart.
const LEAST_COLUMNS: f64 = 64.0;

impl ShaderBuilder<'_> {
    /// The field, unless it is the last definition, and how it is drawn.
    pub(super) fn subject(&self) -> Result<(Option<String>, Picture), Error> {
        let (recipe, name) = (self.recipe, self.field.clone());
        let field = find(recipe, name.as_deref())?;
        if !self.language.draws() {
            return Ok((name, Picture::None));
        }
        let solid = if name.is_some() { Some(field.clone()) } else { recipe.solid().ok() };
        // Noise in three dimensions has a range, and a distance has none.
        let is_distance = |solid: &Field| solid.range().is_none() || solid.name() == "distance";
        // Any other definition that depends on z may be only a part of a map.
        let is_meant = |solid: &Field| solid.name() == field.name() || solid.name() == "distance";
        match solid.filter(|solid| solid.kind() == FieldKind::Number && solid.uses_z()) {
            Some(solid) if is_distance(&solid) && is_meant(&solid) => {
                let name = if solid.name() == field.name() { name } else { Some(solid.name().to_owned()) };
                let scene = Scene::builder(recipe).distance(solid).time(self.time).build()?;
                Ok((name, Picture::Solid(scene.into())))
            }
            _ => Ok((name, Picture::Map(self.map(&field)?))),
        }
    }

    fn map(&self, field: &Field) -> Result<Template, Error> {
        let (view, mut map) = (self.recipe.view(self.time)?, Template::new(include_str!("picture.wgsl")));
        if view.center.iter().any(|at| at.abs() * f64::from(f32::EPSILON) * LEAST_COLUMNS > view.span) {
            return Err(Error::Invalid(
                "a shader's 32 bits cannot resolve the recipe's view, so far from the origin; widen it"
                    .to_owned(),
            ));
        }
        map.set("center", vector([view.center[0], view.center[1], 0.0])).set("span", float(view.span));
        match field.kind() {
            FieldKind::Id => {
                return Err(Error::Invalid(format!(
                    "`{field}` gives ids, which are no picture; draw the regions themselves"
                )));
            }
            FieldKind::Number => {
                let seen = || seen_range(field, view.grid(64, 64).with_time(self.time));
                let (low, high) = field.range().map_or_else(seen, Ok)?;
                map.flag("grey", true)
                    .set("low", float(low))
                    .set("extent", float(if high > low { high - low } else { 1.0 }));
            }
            FieldKind::Regions | FieldKind::Colour => {}
        }
        Ok(map)
    }
}

/// The least and greatest finite sample.
fn seen_range(field: &Field, grid: Grid) -> Result<(f64, f64), Error> {
    let mut samples = vec![0.0_f64; grid.len()];
    field.grid(&grid, &mut samples)?;
    let seen = Interval::around(samples.into_iter().filter(|sample| sample.is_finite()));
    Ok(if seen.is_finite() { (seen.low, seen.high) } else { (0.0, 1.0) })
}
