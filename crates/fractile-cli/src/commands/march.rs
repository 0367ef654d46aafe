//! `fractile march`.

use std::path::PathBuf;

use fractile_jobs::Context;

use crate::failure::Result;
use crate::film::FilmFlags;
use crate::flags::{self, Size};
use crate::gpu::GpuFlag;
use crate::world::WorldFlags;

#[derive(Debug, clap::Args)]
pub(crate) struct March {
    #[command(flatten)]
    world: WorldFlags,

    /// The file to write: .png, .gif, .apng, or .npy of RGBA bytes
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,

    /// The distance to the solid, or the heights of a landscape: a definition or any expression [default: `distance`, or else the last definition if it is a number, or else the last number that depends on z, or else the recipe's heights]
    #[arg(long, value_name = "NAME", allow_hyphen_values = true)]
    field: Option<String>,

    /// Draw the field as heights, even if it could be a solid [default: if the recipe has heights and no solid, or they are eroded]
    #[arg(long)]
    landscape: bool,

    /// The level of a landscape's water: a number, a definition, an expression or `none` [default: `water`, or that of eroded land, or a sea at 0]
    #[arg(long, value_name = "LEVEL", allow_hyphen_values = true)]
    water: Option<String>,

    /// The colour of the surface [default: `colour`, or the last definition if it is a colour]
    #[arg(long, alias = "color", value_name = "NAME")]
    colour: Option<String>,

    /// The colour behind it: a definition, an expression or #rrggbb. #0000 is clear [default: `background`, or slate, or a landscape's sky]
    #[arg(long, value_name = "NAME")]
    background: Option<String>,

    /// Columns and rows of pixels
    #[arg(long, value_name = "WxH", default_value = "1024x1024", value_parser = Size::parse)]
    size: Size,

    /// Average N by N rays in each pixel, for smooth edges
    #[arg(long, value_name = "N", default_value = "1")]
    supersample: u32,

    /// Cut the solid to a ball of this radius [default: one that holds it, or the view's for an endless solid]
    #[arg(long, value_name = "R", value_parser = flags::positive, allow_hyphen_values = true)]
    radius: Option<f64>,

    /// The middle of that ball
    #[arg(long, alias = "centre", value_name = "X,Y,Z", default_value = "0,0,0", requires = "radius")]
    #[arg(value_parser = flags::numbers::<3>, allow_hyphen_values = true)]
    center: [f64; 3],

    /// Where the sun is, in degrees clockwise from north and up [default: over the camera's left shoulder, or 245,24 for a landscape]
    #[arg(long, value_name = "AZIMUTH,ALTITUDE", value_parser = flags::numbers::<2>, allow_hyphen_values = true)]
    light: Option<[f64; 2]>,

    /// Cast no shadows
    #[arg(long)]
    no_shadows: bool,

    /// Leave creases as bright as open ground
    #[arg(long)]
    no_occlusion: bool,

    #[command(flatten)]
    gpu: GpuFlag,

    #[command(flatten)]
    camera: CameraFlags,

    #[command(flatten)]
    film: FilmFlags,
}

#[derive(Clone, Copy, Debug, clap::Args)]
#[command(next_help_heading = "Camera (by default it frames the recipe's view, or else the solid; z is up)")]
struct CameraFlags {
    /// Where the camera is
    #[arg(long, value_name = "X,Y,Z", value_parser = flags::numbers::<3>, allow_hyphen_values = true)]
    eye: Option<[f64; 3]>,

    /// What is in the middle of the picture
    #[arg(long, value_name = "X,Y,Z", value_parser = flags::numbers::<3>, allow_hyphen_values = true)]
    target: Option<[f64; 3]>,

    /// The angle across the picture's shorter side, in degrees [default: 30, or 40 for a landscape]
    #[arg(long, value_name = "D", value_parser = flags::finite, allow_hyphen_values = true)]
    fov: Option<f64>,

    /// In place of --eye: its angles from the target, in degrees clockwise from north and up [default: 155,25, or lower for a landscape]
    #[arg(long, value_name = "AZIMUTH,ELEVATION", conflicts_with = "eye")]
    #[arg(value_parser = flags::numbers::<2>, allow_hyphen_values = true)]
    orbit: Option<[f64; 2]>,

    /// In place of --eye: come this many times nearer to the target
    #[arg(long, value_name = "K", conflicts_with = "eye", value_parser = flags::positive, allow_hyphen_values = true)]
    zoom: Option<f64>,

    /// Go this many degrees round the target over all --frames [default: 360, or 0 if anything depends on t]
    #[arg(long, value_name = "D", requires = "frames", value_parser = flags::finite, allow_hyphen_values = true)]
    turn: Option<f64>,
}

impl March {
    pub(crate) fn run(self, context: &Context) -> Result<()> {
        let context = self.gpu.apply(context)?;
        let size = self.size.flat("a picture's size is WxH; `render` writes volumes")?;
        let mut job = fractile_jobs::March::new(size);
        job.field = self.field;
        job.landscape = self.landscape;
        job.water = self.water;
        job.colour = self.colour;
        job.background = self.background;
        job.supersample = self.supersample;
        job.radius = self.radius;
        job.center = self.radius.and(Some(self.center));
        job.light = self.light;
        job.shadows = !self.no_shadows;
        job.occlusion = !self.no_occlusion;
        job.aim.eye = self.camera.eye;
        job.aim.target = self.camera.target;
        job.aim.fov = self.camera.fov;
        job.aim.orbit = self.camera.orbit;
        job.aim.zoom = self.camera.zoom;
        job.time = self.world.time;
        job.animation = self.film.animation();
        job.turn = self.camera.turn;
        Ok(job.write(&self.world.recipe()?, &self.output, &context)?)
    }
}
