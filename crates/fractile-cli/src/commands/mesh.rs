//! `fractile mesh`.

mod height_field;
mod solid;

use std::path::{Path, PathBuf};

use fractile::{Field, Recipe};

use crate::failure::{Failure, Result, refuse};
use crate::world::WorldFlags;
use crate::{choose, console, flags, output};

#[derive(Debug, clap::Args)]
pub(crate) struct Mesh {
    #[command(flatten)]
    world: WorldFlags,

    /// The file to write: .glb or .obj, where Y is up, or .stl, which is closed and where Z is up
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,

    /// The definition to mesh, or any expression of the recipe's names [default: `height`, or else the last number; for a solid, as in `march`]
    #[arg(long, value_name = "NAME", allow_hyphen_values = true)]
    field: Option<String>,

    /// The colours of the vertices [default: a solid's `colour`, or the last definition if it is a colour]
    #[arg(long, aliases = ["color", "colours", "colors"], value_name = "NAME")]
    colour: Option<String>,

    /// Leave the colours out
    #[arg(long, aliases = ["no-color", "no-colours", "no-colors"], conflicts_with = "colour")]
    no_colour: bool,

    /// Scale the longest side to a length such as 80mm, and stand the mesh on the origin. A .glb is then in metres, the others in mm
    #[arg(long, value_name = "LENGTH", value_parser = flags::millimetres, allow_hyphen_values = true)]
    fit: Option<f64>,

    #[command(flatten)]
    solid: solid::SolidFlags,

    #[command(flatten)]
    height_field: height_field::HeightFieldFlags,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Format {
    Glb,
    Obj,
    Stl,
}

impl Mesh {
    pub(crate) fn run(self) -> Result<()> {
        let format = Format::of(&self.output)?;
        let recipe = self.world.recipe()?;
        let (name, time) = (self.field.as_deref(), self.world.time);
        let colours = self.colours(&recipe, format)?;
        let mut mesh = if self.solid.solid {
            self.solid.mesh(&recipe, time, &choose::solid(&recipe, name)?, colours.as_ref())?
        } else {
            let heights = choose::heights(&recipe, name, &[])?;
            if heights.uses_z() {
                console::note("this is the height field at one z; `--solid` meshes a 3D distance field");
            }
            self.height_field.mesh(&recipe, time, &heights, colours.as_ref(), format == Format::Stl)?
        };
        if let Some(millimetres) = self.fit {
            mesh.fit(if format == Format::Glb { millimetres / 1000.0 } else { millimetres })?;
            let [low, high] = mesh.bounds().unwrap_or_default();
            let scale = if format == Format::Glb { 1000.0 } else { 1.0 };
            let [x, y, z] = [0, 1, 2].map(|axis| (high[axis] - low[axis]) * scale);
            let triangles = mesh.triangles.len();
            console::note(&format!(
                "the mesh is {x:.1} by {y:.1} mm and {z:.1} mm tall, in {triangles} triangles"
            ));
        }
        format.write(&self.output, &mesh)
    }

    fn colours(&self, recipe: &Recipe, format: Format) -> Result<Option<Field>> {
        Ok(match &self.colour {
            Some(_) if format == Format::Stl => refuse!("an .stl has no colours; use .glb or .obj"),
            Some(name) => Some(choose::colour(recipe, name)?),
            None if self.no_colour || format == Format::Stl => None,
            None if self.solid.solid => recipe.solid_colour(),
            None => recipe.heights_colour(),
        })
    }
}

impl Format {
    fn of(path: &Path) -> Result<Self> {
        match &*output::extension(path) {
            "glb" => Ok(Self::Glb),
            "obj" => Ok(Self::Obj),
            "stl" => Ok(Self::Stl),
            _ => refuse!("cannot tell the format of {}: end it in .glb, .obj or .stl", path.display()),
        }
    }

    fn write(self, path: &Path, mesh: &fractile::Mesh) -> Result<()> {
        if self == Self::Stl && mesh.origin != [0.0; 3] {
            let origin = console::numbers(&mesh.origin);
            console::note(&format!("the mesh is too far out for an .stl, so it is measured from {origin}"));
        }
        let file = output::create(path)?;
        let written = match self {
            Self::Glb => fractile_formats::write_glb(file, mesh),
            Self::Obj => fractile_formats::write_obj(file, mesh),
            Self::Stl => fractile_formats::write_stl(file, mesh),
        };
        written.map_err(|error| Failure::writing(path, &error))
    }
}
