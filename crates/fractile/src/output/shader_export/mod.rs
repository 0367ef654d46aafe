//! The source of a shader for people to paste: its function, its uniforms, and a picture around it.

mod language;
mod picture;
#[cfg(feature = "translate")]
mod translate;
mod uniforms;

use std::fmt::Write;

pub use language::Language;
use picture::Picture;
use uniforms::{describe, uniform_names};

use crate::codegen::Module;
use crate::data::suggest::brief;
use crate::recipe::Liveness;
use crate::wgsl::text;
use crate::{Error, Field, FieldKind, Param, Recipe};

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
        let fixed = self.draft(&[], Liveness::AtValue, field, &picture)?;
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

    /// The shader in which the params at the indices `live` are uniforms.
    ///
    /// It keeps the recipe's shape if it can. A recipe that is near a limit may be past it with an outline, and a
    /// `fn` may do what a shader can only do with a constant. The field is then one plain function.
    fn draft(
        &self,
        live: &[usize],
        liveness: Liveness,
        field: Option<&str>,
        picture: &Picture,
    ) -> Result<Draft, Error> {
        let attempt =
            |is_outlined| self.draft_of(&self.recipe.reopened(live, liveness, is_outlined)?, field, picture);
        attempt(true).or_else(|_| attempt(false))
    }

    fn draft_of(&self, recipe: &Recipe, field: Option<&str>, picture: &Picture) -> Result<Draft, Error> {
        let (mut module, names) = (Module::new(&self.prefix), uniform_names(recipe.params()));
        let is_wgsl = self.language == Language::Wgsl;
        module.params =
            names.iter().map(|name| if is_wgsl { format!("params.{name}") } else { name.clone() }).collect();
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
        Ok(Draft { wgsl: module.link(&[root]), uniforms, functions })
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
            "// p is the position, with y north and z up. pixel is the distance between samples.\n\
             // To edit it, go to the last section, which is headed \"The recipe\".\n",
        );
        for (_, param) in self.recipe.params().iter().enumerate().filter(|(index, _)| !live.contains(index)) {
            let value = param.word().map_or_else(|| format!("{:?}", param.value), text::remark);
            let _ = writeln!(header, "// `{}` is fixed at {value}.", text::remark(&param.name));
        }
        header + "\n"
    }
}

fn find(recipe: &Recipe, name: Option<&str>) -> Result<Field, Error> {
    name.map_or_else(|| recipe.output(), |name| recipe.field(name))
}
