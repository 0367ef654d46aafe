//! The half of `fractile mesh` that meshes a solid.

use fractile::{Field, Mesh, Recipe};

use crate::failure::Result;
use crate::{choose, console, flags};

/// Steps of the progress bar.
const STEPS: usize = 1000;

/// The percentage of the triangles that `--keep largest` may drop without a word.
const NOTED_LOSS: usize = 10;

/// The flags of height fields. Each of ours names them, since clap waives a requirement that conflicts with a given flag.
const FLAT: [&str; 3] = ["max_error", "base", "ViewFlags"];

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Solids")]
pub(super) struct SolidFlags {
    /// Mesh the closed surface of a 3D distance field, in place of a height field
    #[arg(long, conflicts_with_all = FLAT)]
    pub(super) solid: bool,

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

impl SolidFlags {
    pub(super) fn mesh(
        &self,
        recipe: &Recipe,
        time: f64,
        distance: &Field,
        colours: Option<&Field>,
    ) -> Result<Mesh> {
        let bar = console::progress("meshing", STEPS);
        let progress = |share: f64| bar.set_position((share * STEPS as f64) as u64);
        let note_cut = || bar.suspend(|| choose::note_cut(distance, "--bounds"));
        let mut builder = Mesh::solid(distance).resolution(self.resolution).time(time).progress(&progress);
        builder = match self.bounds {
            Some(bounds) => builder.bounds(bounds),
            None => builder.near(recipe.view(time)?).on_cut_to_view(&note_cut),
        };
        if let Some(iso) = self.iso {
            builder = builder.iso(iso);
        }
        if let Some(colours) = colours {
            builder = builder.colour(colours);
        }
        let mut mesh = builder.build()?;
        if self.keep == Keep::Largest {
            let all = mesh.triangles.len();
            mesh.keep_largest()?;
            bar.finish_and_clear();
            let percent = 100 * (all - mesh.triangles.len()) / all;
            if percent >= NOTED_LOSS {
                console::note(&format!(
                    "{percent}% of the surface was other pieces or cavities, and is left out; a greater `--iso` joins pieces"
                ));
            }
        }
        Ok(mesh)
    }
}
