//! A shader that shows the same world, as text or as a file.

use std::path::Path;

use fractile::{Language, Recipe};

use crate::run::context::Context;
use crate::run::error::Result;
use crate::run::job::Job;
use crate::run::outputs::extension;
use crate::sampling::choose;

/// The job of `fractile shader`. See [`fractile::ShaderBuilder`] for what the shader holds.
///
/// ```
/// use fractile::{Language, Recipe};
/// use fractile_jobs::{Context, Shader};
///
/// let source = Shader::new(Language::Glsl).source(&Recipe::new("height = perlin(400)")?, &Context::new())?;
/// assert!(source.contains("float fractile_height_at("));
/// # Ok::<(), fractile_jobs::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Shader {
    /// What it is written in.
    pub language: Language,
    /// A definition or an expression. The default is the last definition.
    pub field: Option<String>,
    /// What every name in the shader starts with. The default is `fractile_`.
    pub prefix: Option<String>,
    /// Whether params are uniforms where they can be, as they are by default.
    pub uniforms: bool,
    /// The time at which a picture's view, or a solid's bounds, are taken.
    pub time: f64,
}

impl Shader {
    /// The shader of the last definition.
    pub fn new(language: Language) -> Self {
        Self { language, field: None, prefix: None, uniforms: true, time: 0.0 }
    }

    /// The language that a file's extension stands for: `.wgsl`, `.glsl`, `.hlsl` or `.gdshader`.
    pub fn language_of(path: impl AsRef<Path>) -> Option<Language> {
        match &*extension(path.as_ref()) {
            "wgsl" => Some(Language::Wgsl),
            "glsl" => Some(Language::Glsl),
            "hlsl" => Some(Language::Hlsl),
            "gdshader" => Some(Language::Godot),
            _ => None,
        }
    }

    /// The shader's text.
    ///
    /// # Errors
    /// As [`fractile::ShaderBuilder::source`].
    pub fn source(&self, recipe: &Recipe, context: &Context) -> Result<String> {
        self.source_in(&Job::start(context), recipe)
    }

    /// Writes the shader's text to a file.
    ///
    /// # Errors
    /// As [`source`](Self::source), or if the file cannot be written.
    pub fn write(&self, recipe: &Recipe, path: impl AsRef<Path>, context: &Context) -> Result<()> {
        let job = Job::start(context);
        job.outputs().write(path.as_ref(), self.source_in(&job, recipe)?.as_bytes())?;
        job.finish()
    }

    fn source_in(&self, job: &Job<'_>, recipe: &Recipe) -> Result<String> {
        let mut builder = recipe.shader().language(self.language).uniforms(self.uniforms).time(self.time);
        if let Some(field) = &self.field {
            builder = builder.field(field);
        }
        if let Some(prefix) = &self.prefix {
            builder = builder.prefix(prefix);
        }
        let source = builder.source()?;
        if self.field.is_some() {
            // The builder keeps its own field to itself, and so that field's warnings.
            choose::field(job, recipe, self.field.as_deref())?;
        }
        job.check_not_interrupted()?;
        Ok(source)
    }
}
