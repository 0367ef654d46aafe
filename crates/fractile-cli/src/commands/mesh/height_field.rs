//! The half of `fractile mesh` that meshes a height field.

use fractile::{Field, Mesh, Recipe};

use crate::failure::Result;
use crate::flags;
use crate::view::ViewFlags;

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Height fields")]
pub(super) struct HeightFieldFlags {
    /// Leave vertices out, so long as no sample is more than E above or below the mesh. Tiles still meet
    #[arg(long, value_name = "E", value_parser = flags::finite, allow_hyphen_values = true)]
    max_error: Option<f64>,

    /// Close the mesh with walls and a floor at this height [default for .stl: a little below the lowest point]
    #[arg(long, value_name = "Z", value_parser = flags::finite, allow_hyphen_values = true)]
    base: Option<f64>,

    #[command(flatten)]
    view: ViewFlags,
}

impl HeightFieldFlags {
    pub(super) fn mesh(
        &self,
        recipe: &Recipe,
        time: f64,
        heights: &Field,
        colours: Option<&Field>,
        closed: bool,
    ) -> Result<Mesh> {
        let grid = self.view.with_both_edges().grid(recipe, self.view.size(), time)?;
        let mut builder = Mesh::height_field(heights, &grid);
        if let Some(colours) = colours {
            builder = builder.colour(colours);
        }
        if let Some(max_error) = self.max_error {
            builder = builder.max_error(max_error);
        }
        builder = match self.base {
            Some(base) => builder.base(base),
            None if closed => builder.closed(),
            None => builder,
        };
        Ok(builder.build()?)
    }
}
