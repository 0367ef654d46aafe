//! `fractile march`.

mod camera;

use std::path::PathBuf;

use fractile::{Camera, Field, Grid, Recipe, Scene};
use fractile_formats::{NpyWriter, Provenance};

use crate::failure::{Result, refuse};
use crate::film::FilmFlags;
use crate::flags::{self, Size};
use crate::gpu::GpuFlag;
use crate::world::WorldFlags;
use crate::{choose, console, output};

/// The shorter side of the rough picture that shows whether the camera sees anything.
const GLANCE: usize = 48;

#[derive(Debug, clap::Args)]
pub(crate) struct March {
    #[command(flatten)]
    world: WorldFlags,

    /// The file to write: .png, .gif, .apng, or .npy of RGBA bytes
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,

    /// The distance to the solid: a definition or any expression [default: `distance`, or else the last definition if it is a number, or else the last number that depends on z]
    #[arg(long, value_name = "NAME", allow_hyphen_values = true)]
    field: Option<String>,

    /// The colour of the surface [default: `colour`, or the last definition if it is a colour]
    #[arg(long, alias = "color", value_name = "NAME")]
    colour: Option<String>,

    /// The colour behind it: a definition, an expression or #rrggbb. #0000 is clear [default: `background`, or slate]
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

    /// Where the sun is, in degrees clockwise from north and up [default: over the camera's left shoulder]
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
    camera: camera::CameraFlags,

    #[command(flatten)]
    film: FilmFlags,
}

impl March {
    pub(crate) fn run(self) -> Result<()> {
        let extension = output::extension(&self.output);
        if !["png", "apng", "gif", "npy"].contains(&&*extension) {
            refuse!(
                "cannot tell the format of {}: end it in .png, .gif, .apng or .npy",
                self.output.display()
            );
        }
        let Size { columns, rows, slices: None } = self.size else {
            refuse!("a picture's size is WxH; `render` writes volumes");
        };
        let (recipe, size) = (self.world.recipe()?, [columns, rows]);
        let distance = choose::solid(&recipe, self.field.as_deref())?;
        let scene_at = self.scenes(&recipe, &distance)?;
        let film = self
            .film
            .film(self.size, self.world.time, |time| Ok(Grid::new(columns, rows).with_time(time)))?;
        let times: Vec<f64> = film.grids.iter().map(|grid| grid.time).collect();
        let first = scene_at(times[0])?;
        if first.is_cut_to_view() {
            choose::note_cut(&distance, "--radius");
        }
        let rig = self.camera.rig(&recipe, &first, &times, &scene_at)?;

        let first = self.gpu.scene(first)?;
        warn_if_blind(&first, &rig.camera(&first, 0)?, size)?;
        let paint = |frame: usize, band: &Grid, out: &mut [[u8; 4]]| {
            let scene =
                if frame > 0 && rig.scene_moves { &self.gpu.scene(scene_at(band.time)?)? } else { &first };
            let window = [0, band.offset[1] as usize, columns, band.size[1]];
            Ok(scene.draw(&rig.camera(scene, frame)?, size, window, out)?)
        };
        if extension == "npy" {
            return film.write_each(&self.output, |file, _| NpyWriter::new(file, &[rows, columns]), &paint);
        }
        let text = |grid: &Grid| {
            let frame = times.partition_point(|&time| time < grid.time);
            let scene = if frame > 0 && rig.scene_moves { scene_at(grid.time) } else { Ok(first.clone()) };
            let camera = scene.and_then(|scene| rig.camera(&scene, frame));
            // Where there is no camera, painting the frame says why.
            let of = |camera| {
                Provenance::marched(&recipe, &distance, &camera, grid.time).supersample(self.supersample)
            };
            let mut text = camera.map(|camera| of(camera).text()).unwrap_or_default();
            text.extend(self.gpu.text());
            text
        };
        film.write_picture(&self.output, &text, &paint)
    }

    /// What makes the scene at any time.
    fn scenes<'r>(
        &self,
        recipe: &'r Recipe,
        distance: &Field,
    ) -> Result<impl Fn(f64) -> Result<Scene> + Sync + 'r> {
        let mut builder = Scene::builder(recipe).distance(distance.clone()).supersample(self.supersample);
        builder = builder.shadows(!self.no_shadows).occlusion(!self.no_occlusion);
        if let Some(name) = &self.colour {
            builder = builder.colour(choose::colour(recipe, name)?);
        }
        if let Some(name) = &self.background {
            builder = builder.background(choose::colour(recipe, name)?);
        }
        if let Some(radius) = self.radius {
            builder = builder.sphere(self.center, radius);
        }
        if let Some([azimuth, altitude]) = self.light {
            builder = builder.light(azimuth, altitude);
        }
        Ok(move |time| Ok(builder.clone().time(time).build()?))
    }
}

fn warn_if_blind(scene: &Scene, camera: &Camera, size: [usize; 2]) -> Result<()> {
    let shrink = (size[0].min(size[1]) / GLANCE).max(1);
    let [columns, rows] = size.map(|side| (side / shrink).min(16 * GLANCE));
    let mut depths = vec![0.0; columns * rows];
    scene.depths(camera, [columns, rows], [0, 0, columns, rows], &mut depths)?;
    if depths.iter().all(|&depth| depth == 0.0) {
        console::warn("the eye is inside the solid");
    } else if depths.iter().all(|depth| depth.is_infinite()) {
        console::warn(
            "the camera sees little or nothing of the solid; check the distance, --target and --radius",
        );
    }
    Ok(())
}
