//! The frames of an output, one or many, and the files that they go to.

use std::fs::File;
use std::io::{self, BufWriter};
use std::path::{Path, PathBuf};

use fractile::Grid;
use fractile_formats::{ApngWriter, GifWriter, PngSample, PngWriter, Writer};
use indicatif::ProgressBar;

use crate::failure::{Result, refuse};
use crate::flags::{self, Size};
use crate::stream::{self, Painter};
use crate::{console, output};

const MAX_FRAMES: i64 = 100_000;

/// GIF and APNG compress a whole frame at a time, so one must fit in memory.
const MAX_FRAME_PIXELS: usize = 1 << 26;

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Animation")]
pub(crate) struct FilmFlags {
    /// Make N frames: one .gif or .apng, or else files numbered in place of ### or %03d, or before the extension
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=MAX_FRAMES))]
    pub(crate) frames: Option<u32>,

    /// Frames for each unit of t, and for each second of playing. Frame k is at time + k / fps
    #[arg(long, value_name = "F", default_value = "25", value_parser = flags::positive, requires = "frames")]
    fps: f64,
}

impl FilmFlags {
    /// The film whose frames have `size`, start at `time`, and show `grid_at` each frame's time.
    pub(crate) fn film(&self, size: Size, time: f64, grid_at: impl Fn(f64) -> Result<Grid>) -> Result<Film> {
        let frames = self.frames.unwrap_or(1);
        if size.samples() * u128::from(frames) > 8 * flags::MAX_SAMPLES {
            refuse!(
                "{frames} frames of that size are past the limit of {} samples in all",
                8 * flags::MAX_SAMPLES
            );
        }
        let grids =
            (0..frames).map(|frame| grid_at(time + f64::from(frame) / self.fps)).collect::<Result<_>>()?;
        Ok(Film { grids, fps: self.fps, numbered: self.frames.is_some() })
    }
}

/// What a PNG of this grid carries in its text chunks.
pub(crate) type Text<'t> = dyn Fn(&Grid) -> Vec<(String, String)> + 't;

pub(crate) struct Film {
    /// At least one, all of one size.
    pub(crate) grids: Vec<Grid>,
    fps: f64,
    numbered: bool,
}

impl Film {
    pub(crate) fn size(&self) -> [usize; 2] {
        [self.grids[0].size[0], self.grids[0].size[1]]
    }

    pub(crate) fn progress(&self, doing: &'static str) -> ProgressBar {
        console::progress(doing, self.grids.iter().map(Grid::len).sum())
    }

    /// The bands of all frames, each with its frame's number.
    pub(crate) fn bands(&self) -> impl Iterator<Item = (usize, Grid)> {
        (0..self.grids.len()).flat_map(|frame| self.bands_of(frame))
    }

    fn bands_of(&self, frame: usize) -> impl Iterator<Item = (usize, Grid)> + use<> {
        stream::bands(self.grids[frame]).map(move |band| (frame, band))
    }

    /// Writes each frame to a file of its own, through the writer that `start` makes for its grid.
    pub(crate) fn write_each<T: Copy + Default + Send + Sync, W: Writer<T>>(
        &self,
        path: &Path,
        start: impl Fn(BufWriter<File>, &Grid) -> io::Result<W>,
        paint: &Painter<'_, T>,
    ) -> Result<()> {
        let progress = self.progress("rendering");
        self.grids.iter().enumerate().try_for_each(|(frame, grid)| {
            let path = if self.numbered { numbered(path, frame, self.grids.len()) } else { path.to_owned() };
            stream::write(&path, |file| start(file, grid), self.bands_of(frame), paint, &progress)
        })
    }

    /// Writes one `.apng`, or else a PNG for each frame.
    pub(crate) fn write_png<T: PngSample + Default + Send + Sync>(
        &self,
        path: &Path,
        text: &Text<'_>,
        paint: &Painter<'_, T>,
    ) -> Result<()> {
        if output::extension(path) != "apng" {
            return self.write_each(path, |file, grid| PngWriter::new(file, self.size(), &text(grid)), paint);
        }
        let start =
            |file| ApngWriter::new(file, self.size(), self.grids.len(), self.fps, &text(&self.grids[0]));
        self.write_animation(path, start, paint)
    }

    /// Writes one `.gif` or `.apng`, or else a PNG for each frame.
    pub(crate) fn write_picture(
        &self,
        path: &Path,
        text: &Text<'_>,
        paint: &Painter<'_, [u8; 4]>,
    ) -> Result<()> {
        if output::extension(path) != "gif" {
            return self.write_png(path, text, paint);
        }
        self.write_animation(
            path,
            |file| GifWriter::new(file, self.size(), self.grids.len(), self.fps),
            paint,
        )
    }

    fn write_animation<T: Copy + Default + Send + Sync, W: Writer<T>>(
        &self,
        path: &Path,
        start: impl FnOnce(BufWriter<File>) -> io::Result<W>,
        paint: &Painter<'_, T>,
    ) -> Result<()> {
        if self.grids[0].len() > MAX_FRAME_PIXELS {
            refuse!(
                "a frame of an animation is at most {MAX_FRAME_PIXELS} pixels; numbered .png files can be larger"
            );
        }
        stream::write(path, start, self.bands(), paint, &self.progress("rendering"))
    }
}

/// The file of one frame: `a_###.png` and `a_%03d.png` give `a_007.png`, and `a.png` gives `a_0007.png`.
fn numbered(path: &Path, frame: usize, frames: usize) -> PathBuf {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let printf = stem.split_once('%').and_then(|(before, rest)| {
        let (width, after) = rest.split_once('d')?;
        Some((before.to_owned(), if width.is_empty() { 0 } else { width.parse::<u8>().ok()?.into() }, after))
    });
    let hashes = || {
        let (before, rest) = stem.split_at(stem.find('#')?);
        let after = rest.trim_start_matches('#');
        Some((before.to_owned(), rest.len() - after.len(), after))
    };
    let plain = || (format!("{stem}_"), (frames - 1).to_string().len().max(4), "");
    let (before, width, after) = printf.or_else(hashes).unwrap_or_else(plain);
    path.with_file_name(format!(
        "{before}{frame:0width$}{after}.{}",
        path.extension().unwrap_or_default().to_string_lossy()
    ))
}
