//! The commands, one file each.

mod examples;
mod export;
mod functions;
mod march;
mod measure;
mod mesh;
mod query;
mod regions;
mod render;
mod rivers;
mod shader;
mod sites;
mod tiles;

use clap::CommandFactory;

use crate::failure::Result;
use crate::{Cli, console, output};

#[derive(Debug, clap::Subcommand)]
pub(crate) enum Command {
    /// Draw a field to a picture, a height map or an array
    Render(render::Render),
    /// Print the values of fields at some points, as CSV
    Query(query::Query),
    /// Print the sites of some regions in a box, as CSV
    Sites(sites::Sites),
    /// Trace regions into polygons as GeoJSON or SVG, or number them in a picture
    Regions(regions::Regions),
    /// List the rivers of eroded land as lines, in GeoJSON or SVG
    Rivers(rivers::Rivers),
    /// Write a terrain as Unity, Unreal or Godot imports it, and print the numbers to type in
    Export(export::Export),
    /// Find the Hurst exponent and fractal dimension of a height file or a recipe
    Measure(measure::Measure),
    /// Make a triangle mesh of a height field or a solid, as GLB, OBJ or STL
    Mesh(mesh::Mesh),
    /// Draw a solid or a landscape in 3D
    March(march::March),
    /// Make a zoomable web map of colours or heights, as PMTiles
    Tiles(tiles::Tiles),
    /// Print a shader that shows the same world: WGSL, GLSL, HLSL, Shadertoy or Godot
    Shader(shader::Shader),
    /// List the built-in recipes, or print one
    Examples(examples::Examples),
    /// List the functions of the recipe language, or explain one
    Functions(functions::Functions),
    /// Print a shell's completion script
    Completions {
        /// The shell to complete for
        #[arg(ignore_case = true)]
        shell: clap_complete::Shell,
    },
}

impl Command {
    pub(crate) fn run(self) -> Result<()> {
        output::all_or_nothing(|context| match self {
            Self::Render(command) => command.run(context),
            Self::Query(command) => command.run(context),
            Self::Sites(command) => command.run(context),
            Self::Regions(command) => command.run(context),
            Self::Rivers(command) => command.run(context),
            Self::Export(command) => command.run(context),
            Self::Mesh(command) => command.run(context),
            Self::Measure(command) => command.run(context),
            Self::March(command) => command.run(context),
            Self::Tiles(command) => command.run(context),
            Self::Shader(command) => command.run(context),
            Self::Examples(command) => command.run(),
            Self::Functions(command) => command.run(),
            Self::Completions { shell } => {
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut Cli::command(), "fractile", &mut script);
                console::print(&String::from_utf8_lossy(&script))
            }
        })
    }
}
