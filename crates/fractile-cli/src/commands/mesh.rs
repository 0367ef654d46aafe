//! `fractile mesh`.

use std::path::PathBuf;

use fractile_jobs::{Colouring, Context, HeightField, Meshing, Shape, Solid};

use crate::failure::Result;
use crate::flags;
use crate::view::ViewFlags;
use crate::world::WorldFlags;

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
    solid: SolidFlags,

    #[command(flatten)]
    height_field: HeightFieldFlags,
}

/// The flags of height fields. Each flag of solids names them, since clap waives a requirement that conflicts with a given flag.
const FLAT: [&str; 3] = ["max_error", "base", "ViewFlags"];

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Solids")]
struct SolidFlags {
    /// Mesh the closed surface of a 3D distance field, in place of a height field
    #[arg(long, conflicts_with_all = FLAT)]
    solid: bool,

    /// Cut the solid to this box [default: one that holds it, or the view's for an endless solid]
    #[arg(long, value_name = "X0,Y0,Z0,X1,Y1,Z1", requires = "solid", conflicts_with_all = FLAT)]
    #[arg(value_parser = flags::numbers::<6>, allow_hyphen_values = true)]
    bounds: Option<[f64; 6]>,

    /// Voxels along the box's longest side
    #[arg(long, value_name = "N", default_value = "256", requires = "solid", conflicts_with_all = FLAT)]
    resolution: usize,

    /// The distance at the surface [default: 0, or half a voxel for a distance that is never negative]
    #[arg(long, value_name = "D", requires = "solid", conflicts_with_all = FLAT, value_parser = flags::finite, allow_hyphen_values = true)]
    iso: Option<f64>,

    /// Which pieces to keep
    #[arg(long, default_value = "all", requires = "solid", conflicts_with_all = FLAT, ignore_case = true)]
    keep: Keep,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
enum Keep {
    /// Every piece and cavity
    All,
    /// The one with the most volume, with its cavities filled
    Largest,
}

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Height fields")]
struct HeightFieldFlags {
    /// Leave vertices out, so long as no sample is more than E above or below the mesh. Tiles still meet
    #[arg(long, value_name = "E", value_parser = flags::finite, allow_hyphen_values = true)]
    max_error: Option<f64>,

    /// Close the mesh with walls and a floor at this height [default for .stl: a little below the lowest point]
    #[arg(long, value_name = "Z", value_parser = flags::finite, allow_hyphen_values = true)]
    base: Option<f64>,

    #[command(flatten)]
    view: ViewFlags,
}

impl Mesh {
    pub(crate) fn run(self, context: &Context) -> Result<()> {
        let mut job = Meshing::new(self.shape());
        job.field = self.field;
        job.colour = match self.colour {
            Some(name) => Colouring::Field(name),
            None if self.no_colour => Colouring::None,
            None => Colouring::Usual,
        };
        job.fit = self.fit;
        job.time = self.world.time;
        job.write(&self.world.recipe()?, &self.output, context)?;
        Ok(())
    }

    fn shape(&self) -> Shape {
        if self.solid.solid {
            let mut solid = Solid::default();
            solid.bounds = self.solid.bounds;
            solid.resolution = Some(self.solid.resolution);
            solid.iso = self.solid.iso;
            solid.keep_largest = self.solid.keep == Keep::Largest;
            Shape::Solid(solid)
        } else {
            let mut height_field = HeightField::default();
            height_field.view = self.height_field.view.viewport();
            height_field.max_error = self.height_field.max_error;
            height_field.base = self.height_field.base;
            Shape::HeightField(height_field)
        }
    }
}
