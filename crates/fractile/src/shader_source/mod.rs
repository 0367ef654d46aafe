//! The source of a shader for people to paste: its function, its uniforms, and a picture around it.

#[cfg(feature = "translate")]
mod translate;

use std::fmt::Write;

use crate::functions::Value;
use crate::recipe::Liveness;
use crate::shader::{Module, Template, float, text, vector};
use crate::suggest::brief;
use crate::{Error, Field, FieldKind, Param, Recipe, Scene, limits};

/// What a shader is written in. All but WGSL need the crate's feature `translate`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Language {
    /// A function for WebGPU, wgpu and Bevy.
    #[default]
    Wgsl,
    /// A function in GLSL 3.30.
    #[cfg(feature = "translate")]
    Glsl,
    /// A function in HLSL, for shader model 5.
    #[cfg(feature = "translate")]
    Hlsl,
    /// A whole Image tab for Shadertoy, which draws the recipe's view or its solid.
    #[cfg(feature = "translate")]
    Shadertoy,
    /// A whole `canvas_item` shader for Godot 4, which draws the same.
    #[cfg(feature = "translate")]
    Godot,
}

impl Language {
    /// Whether its shader is a whole picture.
    fn draws(self) -> bool {
        match self {
            #[cfg(feature = "translate")]
            Self::Shadertoy | Self::Godot => true,
            _ => false,
        }
    }
}

/// The settings of a shader, from [`Recipe::shader`].
///
/// The shader has the function `{prefix}{field}_at(p, t, pixel)`, and only the helpers that this needs. It uses
/// the CPU's hash, so it shows the same world, but in 32-bit arithmetic.
///
/// ```
/// let recipe = fractile::Recipe::new("param tall = 300\nheight = tall * perlin(size: 400, octaves: 5)")?;
/// let wgsl = recipe.shader().prefix("land_").source()?;
/// assert!(wgsl.contains("fn land_height_at(p: vec3<f32>, t: f32, pixel: f32) -> f32"));
/// assert!(wgsl.contains("land_params.tall_param"));
/// # Ok::<(), fractile::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use = "a builder does nothing until its source is asked for"]
pub struct ShaderBuilder<'r> {
    recipe: &'r Recipe,
    field: Option<String>,
    language: Language,
    prefix: String,
    time: f64,
    uniforms: bool,
}

/// A shader in WGSL. Unless that is the language asked for, its uniforms are private variables.
struct Draft {
    wgsl: String,
    /// Each with its name in the shader, but for the prefix.
    #[cfg_attr(not(feature = "translate"), expect(dead_code, reason = "WGSL declares its own"))]
    uniforms: Vec<(String, Param)>,
    functions: Vec<(Field, String)>,
}

/// What is drawn around the field's function.
enum Picture {
    None,
    Map(Template),
    Solid(Box<Scene>),
}

/// A picture must be able to tell this many columns apart.
const LEAST_COLUMNS: f64 = 64.0;

impl Recipe {
    /// Starts a shader of the last definition, in WGSL.
    pub fn shader(&self) -> ShaderBuilder<'_> {
        let (field, language, time) = Default::default();
        ShaderBuilder { recipe: self, field, language, prefix: "fractile_".to_owned(), time, uniforms: true }
    }
}

impl ShaderBuilder<'_> {
    /// Chooses another definition, or any expression, as [`Recipe::field`] does.
    pub fn field(self, expression: impl Into<String>) -> Self {
        Self { field: Some(expression.into()), ..self }
    }

    /// Chooses the language.
    pub fn language(self, language: Language) -> Self {
        Self { language, ..self }
    }

    /// What every name in the shader starts with, so that two can share a file. An underscore is added if it does
    /// not end in one. The default is `fractile_`.
    pub fn prefix(self, prefix: &str) -> Self {
        Self { prefix: format!("{}_", prefix.strip_suffix('_').unwrap_or(prefix)), ..self }
    }

    /// The time at which a picture's view, or a solid's bounds, are taken. The default is 0.
    pub fn time(self, time: f64) -> Self {
        Self { time, ..self }
    }

    /// With `false`, every param is fixed at its present value. By default only those are that set a
    /// generator's structure, and the others are uniforms.
    pub fn uniforms(self, uniforms: bool) -> Self {
        Self { uniforms, ..self }
    }

    /// The shader's text.
    ///
    /// # Errors
    /// If the field is unknown or uses something that has no shader, or the prefix is no plain name.
    pub fn source(&self) -> Result<String, Error> {
        self.check_prefix()?;
        let (name, picture) = self.subject()?;
        let field = name.as_deref();
        let fixed = self.draft(self.recipe, field, &picture)?;
        let (draft, live) = self.liveliest(field, &picture).unwrap_or((fixed, Vec::new()));
        let header = self.header(&draft, &live);
        match self.language {
            Language::Wgsl => Ok(header + &text::with_private_tables(&draft.wgsl)),
            #[cfg(feature = "translate")]
            language => translate::translate(
                &draft,
                language,
                &self.prefix,
                &header,
                matches!(picture, Picture::Solid(_)),
            ),
        }
    }

    fn check_prefix(&self) -> Result<(), Error> {
        let (stem, lower) = (&self.prefix[..self.prefix.len() - 1], self.prefix.to_ascii_lowercase());
        let problem = if !stem.starts_with(|c: char| c.is_ascii_alphabetic()) || text::stem(stem) != stem {
            format!(
                "must be a letter and then letters, digits and single underscores, {} at most",
                text::NAME_LENGTH
            )
        } else if ["gl_", "webgl_", "naga_"].iter().any(|reserved| lower.starts_with(reserved)) {
            "is reserved by a shading language".to_owned()
        } else {
            return Ok(());
        };
        Err(Error::Invalid(format!(
            "the prefix `{}` {problem}",
            brief(if stem.is_empty() { "_" } else { stem })
        )))
    }

    /// The field, unless it is the last definition, and how it is drawn.
    fn subject(&self) -> Result<(Option<String>, Picture), Error> {
        let recipe = self.recipe;
        let field = find(recipe, self.field.as_deref())?;
        if !self.language.draws() {
            return Ok((self.field.clone(), Picture::None));
        }
        // Noise in three dimensions has a range, and a distance has none.
        let is_solid = |field: &Field| {
            field.kind() == FieldKind::Number
                && field.uses_z()
                && (field.range().is_none() || field.name() == "distance")
        };
        let last = [(self.field.clone(), field.clone())];
        let named = recipe
            .field("distance")
            .ok()
            .filter(|_| self.field.is_none())
            .map(|solid| (Some(solid.name().to_owned()), solid));
        if let Some((name, solid)) = last.into_iter().chain(named).find(|(_, field)| is_solid(field)) {
            let scene = Scene::builder(recipe).distance(solid).time(self.time).build()?;
            return Ok((name, Picture::Solid(scene.into())));
        }
        let (view, mut map) = (recipe.view(self.time)?, Template::new(Template::MAP));
        if view.center.iter().any(|at| at.abs() * f64::from(f32::EPSILON) * LEAST_COLUMNS > view.span) {
            return Err(Error::Invalid(
                "a shader's 32 bits cannot resolve the recipe's view, so far from the origin; widen it"
                    .to_owned(),
            ));
        }
        map.set("center", vector([view.center[0], view.center[1], 0.0])).set("span", float(view.span));
        match field.kind() {
            FieldKind::Id => {
                let name = field.to_string();
                return Err(Error::Invalid(format!(
                    "`{name}` gives ids, which are no picture; draw the regions themselves"
                )));
            }
            FieldKind::Number => {
                let (low, high) = field
                    .range()
                    .map_or_else(|| seen_range(&field, view.grid(64, 64).with_time(self.time)), Ok)?;
                map.flag("grey", true)
                    .set("low", float(low))
                    .set("extent", float(if high > low { high - low } else { 1.0 }));
            }
            FieldKind::Regions | FieldKind::Colour => {}
        }
        Ok((self.field.clone(), Picture::Map(map)))
    }

    /// The shader of `recipe`, which is the builder's own with some params left open.
    fn draft(&self, recipe: &Recipe, field: Option<&str>, picture: &Picture) -> Result<Draft, Error> {
        let (mut module, names) = (Module::new(), uniform_names(recipe.params()));
        let is_wgsl = self.language == Language::Wgsl;
        module.params =
            names.iter().map(|name| if is_wgsl { format!("params.{name}") } else { name.clone() }).collect();
        for (name, value) in recipe.definitions() {
            if let Value::Number(id) | Value::RegionId(id) = value {
                module.labels.entry(*id).or_insert_with(|| text::stem(name));
            }
        }
        let field = find(recipe, field)?;
        let root = match picture {
            Picture::None => module.function(&field, "field")?,
            Picture::Map(map) => {
                let drawn = field.pictured()?;
                let function = module.function(&drawn, "field")?;
                module.add(map.clone().set("field", function), "view");
                "view_picture".to_owned()
            }
            Picture::Solid(scene) => {
                let marcher = scene.picture_template(recipe, &field, &mut module)?;
                module.add(&marcher, "view");
                "view_picture".to_owned()
            }
        };
        let uniforms: Vec<_> = module
            .used_params
            .iter()
            .map(|&index| (names[index].clone(), recipe.params()[index].clone()))
            .collect();
        if is_wgsl {
            let members: String = uniforms
                .iter()
                .map(|(name, param)| format!("    {name}: f32, // {}\n", describe(param)))
                .collect();
            module.declare(format!("struct Params {{\n{members}}}"));
            module.declare("@group(0) @binding(0) var<uniform> params: Params;".to_owned());
        } else {
            uniforms.iter().for_each(|(name, _)| module.declare(format!("var<private> {name}: f32;")));
        }
        let functions = module.functions.clone();
        Ok(Draft { wgsl: module.link(&[root], &self.prefix), uniforms, functions })
    }

    /// The shader with as many params left open as can be, and their indices.
    ///
    /// A param can be open if the recipe still checks and has a shader, and that shader is the same whether the
    /// param's range is its present value or all that it may be. A ramp's ends, for one, follow a range.
    fn liveliest(&self, field: Option<&str>, picture: &Picture) -> Option<(Draft, Vec<usize>)> {
        let attempt = |live: &[usize]| {
            let draft =
                |liveness| self.draft(&self.recipe.reopened(live, liveness).ok()?, field, picture).ok();
            let (narrow, wide) = (draft(Liveness::AtValue)?, draft(Liveness::OverRange)?);
            (narrow.wgsl == wide.wgsl).then(|| (wide, live.to_vec()))
        };
        let all: Vec<usize> = (0..self.recipe.params().len().min(limits::SHADER_UNIFORMS)).collect();
        if all.is_empty() || !self.uniforms {
            return None;
        }
        attempt(&all).or_else(|| {
            all.iter().fold(None, |best: Option<(Draft, Vec<usize>)>, &index| {
                let live = best.as_ref().map_or(&[][..], |(_, live)| live);
                attempt(&[live, &[index]].concat()).or(best)
            })
        })
    }

    fn header(&self, draft: &Draft, live: &[usize]) -> String {
        let mut header = format!(
            "// Written by fractile {}, for seed {}.\n",
            env!("CARGO_PKG_VERSION"),
            self.recipe.seed()
        );
        for (field, function) in &draft.functions {
            let gives = match field.kind() {
                FieldKind::Number => "a number",
                FieldKind::Colour => "red, green, blue and alpha",
                FieldKind::Id | FieldKind::Regions => {
                    "the low and high word of an id, all ones for no region"
                }
            };
            let _ = writeln!(
                header,
                "// {}{function}(p, t, pixel) is `{}`: {gives}.",
                self.prefix,
                text::remark(field.name())
            );
        }
        header.push_str(
            "// p is the position, with y north and z up. pixel is the distance between samples.\n",
        );
        for (_, param) in self.recipe.params().iter().enumerate().filter(|(index, _)| !live.contains(index)) {
            let _ = writeln!(header, "// `{}` is fixed at {:?}.", text::remark(&param.name), param.value);
        }
        header + "\n"
    }
}

fn find(recipe: &Recipe, name: Option<&str>) -> Result<Field, Error> {
    name.map_or_else(|| recipe.output(), |name| recipe.field(name))
}

/// A param's value and range.
fn describe(param: &Param) -> String {
    let range = param.range.map(|(low, high)| format!(", from {} to {}", float(low), float(high)));
    float(param.value) + &range.unwrap_or_default()
}

/// No keyword and no helper ends in `_param`.
fn uniform_names(params: &[Param]) -> Vec<String> {
    let mut names: Vec<String> = Vec::new();
    for param in params.iter().take(limits::SHADER_UNIFORMS) {
        let mut name = text::stem(&param.name) + "_param";
        // It is also a member's name, which has no prefix.
        while names.contains(&name) || name.starts_with(|c: char| c.is_ascii_digit()) {
            name.insert_str(0, "other_");
        }
        names.push(name);
    }
    names
}

/// The least and greatest finite sample.
fn seen_range(field: &Field, grid: crate::Grid) -> Result<(f64, f64), Error> {
    let mut samples = vec![0.0_f64; grid.len()];
    field.grid(&grid, &mut samples)?;
    let seen = crate::graph::Interval::around(samples.into_iter().filter(|sample| sample.is_finite()));
    Ok(if seen.is_finite() { (seen.low, seen.high) } else { (0.0, 1.0) })
}
