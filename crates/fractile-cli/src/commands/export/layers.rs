//! The paint layers of an exported terrain.

use std::io;
use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering};

use fractile::{Field, FieldKind, Grid, Recipe};
use fractile_formats::{Engine, PngWriter, Writer, layer_levels};
use indicatif::ProgressBar;
use rayon::prelude::*;

use crate::failure::{Failure, Result, refuse};
use crate::{console, output, stream};

const MAX_LAYERS: usize = 16;

/// Unity's Terrain Toolbox imports layers as the channels of a splat map.
const SPLAT_CHANNELS: usize = 4;

/// The level of every layer at one sample.
type Levels = [u8; MAX_LAYERS];

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Paint layers")]
pub(super) struct LayerFlags {
    /// Also write this definition, from 0 to 1, as an 8-bit grey layer; may be repeated
    #[arg(long = "mask", value_name = "FIELD", allow_hyphen_values = true)]
    masks: Vec<String>,

    /// Scale the layers to sum to 255 at every sample. Where all are 0, the first gets it
    #[arg(long, aliases = ["normalize", "normalise", "normalise-masks"], requires = "masks")]
    normalize_masks: bool,
}

pub(super) struct Layers {
    fields: Vec<Field>,
    normalize: bool,
    splat_maps: usize,
    clipped: AtomicUsize,
}

impl LayerFlags {
    pub(super) fn layers(&self, recipe: &Recipe, engine: Engine) -> Result<Layers> {
        if self.masks.len() > MAX_LAYERS {
            refuse!("that is past the limit of {MAX_LAYERS} masks");
        }
        let fields: Vec<Field> =
            self.masks.iter().map(|name| Ok(recipe.field(name)?)).collect::<Result<_>>()?;
        if let Some(odd) = fields.iter().find(|field| field.kind() != FieldKind::Number) {
            refuse!("`{}` cannot be a mask, which is a number from 0 to 1", odd.name());
        }
        let splat_maps = if engine == Engine::Unity { fields.len().div_ceil(SPLAT_CHANNELS) } else { 0 };
        Ok(Layers { fields, normalize: self.normalize_masks, splat_maps, clipped: AtomicUsize::new(0) })
    }
}

impl Layers {
    pub(super) fn is_empty(&self) -> bool {
        self.fields.is_empty()
    }

    /// What each file is named after: the layers, then the splat maps. An expression gives no name, but its place.
    pub(super) fn labels(&self) -> impl Iterator<Item = String> {
        let label = |(field, place): (&Field, usize)| match field.name().trim() {
            name if name.chars().all(|letter| letter.is_alphanumeric() || letter == '_') => name.to_owned(),
            _ => format!("mask{place}"),
        };
        self.fields.iter().zip(1..).map(label).chain((0..self.splat_maps).map(|map| format!("splat{map}")))
    }

    /// Writes a file for each of the [labels](Self::labels). They go side by side, so that each mask is computed once.
    pub(super) fn write(&self, paths: &[PathBuf], grid: &Grid, progress: &ProgressBar) -> Result<()> {
        if self.is_empty() {
            return Ok(());
        }
        let (grey_paths, splat_paths) = paths.split_at(self.fields.len());
        let (mut greys, mut splats) =
            (Files::<u8>::create(grey_paths, grid)?, Files::<[u8; 4]>::create(splat_paths, grid)?);
        let bands = stream::bands(*grid).map(|band| (0, band));
        stream::each_band(bands, &|_, band, out| self.paint(band, out), progress, |band| {
            greys.write(band, |levels, layer| levels[layer])?;
            splats.write(band, |levels, map| levels.as_chunks().0[map])
        })?;
        greys.finish()?;
        splats.finish()
    }

    pub(super) fn report(&self) {
        let clipped = self.clipped.load(Ordering::Relaxed);
        if clipped > 0 {
            console::warn(&format!("{clipped} samples of the masks were not from 0 to 1, and were clipped"));
        }
    }

    fn paint(&self, band: &Grid, out: &mut [Levels]) -> Result<()> {
        let mut planes = vec![0.0_f32; self.fields.len() * out.len()];
        for (field, plane) in self.fields.iter().zip(planes.chunks_mut(out.len())) {
            field.grid(band, plane)?;
        }
        let most = if self.normalize { f32::INFINITY } else { 1.0 };
        // Less than half a level is lost in rounding anyway.
        let kept = -0.5 / 255.0..=most + 0.5 / 255.0;
        self.clipped
            .fetch_add(planes.iter().filter(|&weight| !kept.contains(weight)).count(), Ordering::Relaxed);
        let samples = out.len();
        out.par_iter_mut().enumerate().for_each(|(index, levels)| {
            let weights = planes[index..].iter().step_by(samples).copied();
            levels
                .iter_mut()
                .zip(layer_levels(weights, self.normalize))
                .for_each(|(out, level)| *out = level);
        });
        Ok(())
    }
}

/// Pictures of one size that are being written.
struct Files<'p, T>(Vec<(&'p PathBuf, PngWriter<io::BufWriter<std::fs::File>, T>)>);

impl<'p, T: fractile_formats::PngSample> Files<'p, T> {
    fn create(paths: &'p [PathBuf], grid: &Grid) -> Result<Self> {
        let create = |path: &'p PathBuf| {
            let writer = PngWriter::new(output::create(path)?, super::sides(grid), &[]);
            Ok((path, writer.map_err(|error| Failure::writing(path, &error))?))
        };
        paths.iter().map(create).collect::<Result<_>>().map(Self)
    }

    /// Writes to each file what `pick` takes from each sample for that file's number.
    fn write(&mut self, band: &[Levels], pick: impl Fn(&Levels, usize) -> T) -> Result<()> {
        self.0.iter_mut().enumerate().try_for_each(|(file, (path, writer))| {
            let pixels: Vec<T> = band.iter().map(|levels| pick(levels, file)).collect();
            writer.write(&pixels).map_err(|error| Failure::writing(path, &error))
        })
    }

    fn finish(self) -> Result<()> {
        self.0
            .into_iter()
            .try_for_each(|(path, writer)| writer.finish().map_err(|error| Failure::writing(path, &error)))
    }
}
