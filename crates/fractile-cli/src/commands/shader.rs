//! `fractile shader`.

use std::path::PathBuf;

use fractile::Language;
use fractile_jobs::Context;

use crate::console;
use crate::failure::{Result, refuse};
use crate::world::WorldFlags;

#[derive(Debug, clap::Args)]
pub(crate) struct Shader {
    #[command(flatten)]
    world: WorldFlags,

    /// Where it is to be pasted [default: by the ending of the output: .wgsl, .glsl, .hlsl or .gdshader]
    #[arg(long = "for", value_name = "TARGET", ignore_case = true)]
    target: Option<Target>,

    /// The file to write, or - for standard output [default: -]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    /// The definition to write a function for, or any expression of the recipe's names [default: the last]
    #[arg(long, value_name = "NAME", allow_hyphen_values = true)]
    field: Option<String>,

    /// What every name in the shader starts with
    #[arg(long, value_name = "TEXT", default_value = "fractile_")]
    prefix: String,

    /// Fix every param at its present value
    #[arg(long)]
    no_uniforms: bool,
}

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
enum Target {
    /// A function for WebGPU, wgpu or Bevy
    Wgsl,
    /// A function in GLSL 3.30
    Glsl,
    /// A function for Direct3D or Unity
    Hlsl,
    /// A whole Image tab
    Shadertoy,
    /// A whole canvas item shader for Godot 4
    Godot,
}

impl Shader {
    pub(crate) fn run(self, context: &Context) -> Result<()> {
        let mut job = fractile_jobs::Shader::new(self.language()?);
        job.field = self.field;
        job.prefix = Some(self.prefix);
        job.uniforms = !self.no_uniforms;
        job.time = self.world.time;
        let recipe = self.world.recipe()?;
        match self.output.filter(|path| path.as_os_str() != "-") {
            Some(path) => Ok(job.write(&recipe, path, context)?),
            None => console::print(&job.source(&recipe, context)?),
        }
    }

    fn language(&self) -> Result<Language> {
        Ok(match self.target {
            Some(Target::Wgsl) => Language::Wgsl,
            Some(Target::Glsl) => Language::Glsl,
            Some(Target::Hlsl) => Language::Hlsl,
            Some(Target::Shadertoy) => Language::Shadertoy,
            Some(Target::Godot) => Language::Godot,
            None => match self.output.as_ref().and_then(fractile_jobs::Shader::language_of) {
                Some(language) => language,
                None => refuse!("say where the shader is to go: --for wgsl, glsl, hlsl, shadertoy or godot"),
            },
        })
    }
}
