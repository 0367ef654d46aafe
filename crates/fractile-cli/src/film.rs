//! The flags that make a film.

use fractile_jobs::Animation;
use fractile_jobs::fronts::limits;

use crate::flags;

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Animation")]
pub(crate) struct FilmFlags {
    /// Make N frames: one .gif or .apng, or else files numbered in place of ### or %03d, or before the extension
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=i64::from(limits::FRAMES)))]
    frames: Option<u32>,

    /// Frames for each unit of t, and for each second of playing. Frame k is at time + k / fps
    #[arg(long, value_name = "F", default_value = "25", value_parser = flags::positive, requires = "frames")]
    fps: f64,
}

impl FilmFlags {
    pub(crate) fn animation(&self) -> Option<Animation> {
        let mut animation = Animation::new(self.frames?);
        animation.fps = self.fps;
        Some(animation)
    }
}
