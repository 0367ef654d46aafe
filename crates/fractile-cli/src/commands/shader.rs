//! `fractile shader`.

use std::path::PathBuf;

use fractile::Language;

use crate::failure::{Result, refuse};
use crate::world::WorldFlags;
use crate::{console, output};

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
    pub(crate) fn run(self) -> Result<()> {
        let language = match self.target()? {
            Target::Wgsl => Language::Wgsl,
            Target::Glsl => Language::Glsl,
            Target::Hlsl => Language::Hlsl,
            Target::Shadertoy => Language::Shadertoy,
            Target::Godot => Language::Godot,
        };
        let recipe = self.world.recipe()?;
        let mut shader = recipe.shader().language(language).prefix(&self.prefix).time(self.world.time);
        if let Some(field) = self.field {
            shader = shader.field(field);
        }
        let source = shader.uniforms(!self.no_uniforms).source()?;
        match self.output.as_ref().filter(|path| path.as_os_str() != "-") {
            Some(path) => output::write(path, source.as_bytes()),
            None => console::print(&source),
        }
    }

    fn target(&self) -> Result<Target> {
        Ok(match (self.target, self.output.as_deref().map(output::extension).as_deref()) {
            (Some(target), _) => target,
            (None, Some("wgsl")) => Target::Wgsl,
            (None, Some("glsl")) => Target::Glsl,
            (None, Some("hlsl")) => Target::Hlsl,
            (None, Some("gdshader")) => Target::Godot,
            (None, _) => refuse!("say where the shader is to go: --for wgsl, glsl, hlsl, shadertoy or godot"),
        })
    }
}
