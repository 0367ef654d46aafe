//! The flags that place the camera, and move it from frame to frame.

use fractile::{Aim, Camera, Recipe, Scene};

use crate::failure::Result;
use crate::flags;

/// A solid that moves is measured in this many frames, so that the camera can stand still and see it all.
const MEASURED_FRAMES: usize = 12;

#[derive(Clone, Copy, Debug, clap::Args)]
#[command(next_help_heading = "Camera (by default it frames the recipe's view, or else the solid; z is up)")]
pub(super) struct CameraFlags {
    /// Where the camera is
    #[arg(long, value_name = "X,Y,Z", value_parser = flags::numbers::<3>, allow_hyphen_values = true)]
    eye: Option<[f64; 3]>,

    /// What is in the middle of the picture
    #[arg(long, value_name = "X,Y,Z", value_parser = flags::numbers::<3>, allow_hyphen_values = true)]
    target: Option<[f64; 3]>,

    /// The angle across the picture's shorter side, in degrees [default: 30]
    #[arg(long, value_name = "D", value_parser = flags::finite, allow_hyphen_values = true)]
    fov: Option<f64>,

    /// In place of --eye: its angles from the target, in degrees clockwise from north and up [default: 155,25]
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

/// The camera of each frame.
pub(super) struct Rig {
    aim: Aim,
    /// Whether each frame has a scene of its own.
    pub(super) scene_moves: bool,
    /// What the flags start from, unless a view that moves gives each frame its own.
    steady: Option<Camera>,
    /// Degrees from one frame to the next.
    turn: f64,
}

impl CameraFlags {
    pub(super) fn rig(
        self,
        recipe: &Recipe,
        first: &Scene,
        times: &[f64],
        scene_at: &dyn Fn(f64) -> Result<Scene>,
    ) -> Result<Rig> {
        let view = recipe.view(times[0]);
        let view_moves = times.iter().any(|&time| recipe.view(time) != view);
        let scene_moves = view_moves || first.uses_time();
        let later =
            times.iter().step_by(times.len().div_ceil(MEASURED_FRAMES)).skip(1).filter(|_| scene_moves);
        let widest = first.camera_with(&later.map(|&time| scene_at(time)).collect::<Result<Vec<_>>>()?);
        let turn = self.turn.unwrap_or(if scene_moves { 0.0 } else { 360.0 }) / times.len() as f64;
        let mut aim = Aim::default();
        (aim.eye, aim.target, aim.fov, aim.orbit, aim.zoom) =
            (self.eye, self.target, self.fov, self.orbit, self.zoom);
        Ok(Rig { aim, scene_moves, steady: (!view_moves).then_some(widest), turn })
    }
}

impl Rig {
    pub(super) fn camera(&self, scene: &Scene, frame: usize) -> Result<Camera> {
        let camera = self.aim.camera(self.steady.unwrap_or(scene.camera()))?;
        Ok(match self.turn * frame as f64 {
            0.0 => camera,
            turned => camera.orbit(camera.azimuth() + turned, camera.elevation(), camera.distance()),
        })
    }
}
