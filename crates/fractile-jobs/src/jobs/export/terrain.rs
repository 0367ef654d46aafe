//! Writing the files of each tile of a terrain.

use std::path::{Path, PathBuf};

use fractile::{Field, Grid};
use fractile_formats::{Engine, ExrWriter, PngWriter, R16Writer, TerrainTile, Tiling};

use super::layers::Layers;
use super::options::HeightFormat;
use crate::run::error::Result;
use crate::run::job::Job;
use crate::run::progress::Progress;
use crate::sampling::bands;
use crate::sampling::quantizer::Quantizer;

/// An export whose options have been checked, and whose defaults have been filled in.
pub(super) struct Terrain {
    pub(super) folder: PathBuf,
    /// What every file's name starts with.
    pub(super) name: String,
    pub(super) engine: Engine,
    pub(super) format: HeightFormat,
    pub(super) tiling: Tiling,
    /// The samples of all tiles together.
    pub(super) whole: Grid,
    pub(super) heights: Field,
    /// The level of the water, if the heights are eroded land.
    pub(super) water: Option<Field>,
    pub(super) quantizer: Quantizer,
    /// Fields of colours, each with what its files are named after.
    pub(super) pictures: Vec<(&'static str, Field)>,
    pub(super) layers: Layers,
}

impl Terrain {
    /// Writes the files of one tile, and gives their names, that of the heights first.
    pub(super) fn write_tile(
        &self,
        job: &Job<'_>,
        tile: &TerrainTile,
        progress: &Progress<'_>,
    ) -> Result<Vec<String>> {
        let (name, suffix, grid) = (&self.name, &tile.suffix, &tile.grid);
        let mut names = Vec::new();
        let mut place = |file: String| {
            let path = self.folder.join(&file);
            names.push(file);
            path
        };
        self.write_heights(
            job,
            &self.heights,
            &place(format!("{name}{suffix}.{}", self.format.extension())),
            grid,
            progress,
        )?;

        if let Some(water) = &self.water {
            let path = place(format!("{name}_waterlevel{suffix}.{}", self.format.extension()));
            self.write_heights(job, water, &path, grid, progress)?;
        }

        let mut picture = |label: &str| place(format!("{name}_{label}{suffix}.png"));
        for (label, field) in &self.pictures {
            let start = |file| PngWriter::new(file, [grid.size[0], grid.size[1]], &[]);
            let paint = bands::painter::<[u8; 4]>(field);
            bands::write(job, &picture(label), &start, &mut bands::of(0, grid), &paint, progress)?;
        }
        let paths: Vec<PathBuf> = self.layers.labels().map(|label| picture(&label)).collect();
        self.layers.write(job, &paths, grid, progress)?;
        Ok(names)
    }

    fn write_heights(
        &self,
        job: &Job<'_>,
        heights: &Field,
        path: &Path,
        grid: &Grid,
        progress: &Progress<'_>,
    ) -> Result<()> {
        let size = [grid.size[0], grid.size[1]];
        let is_flipped = self.engine.south_row_first();
        let mut bands: Vec<_> = bands::of(0, grid).collect();
        if is_flipped {
            bands.reverse();
        }
        let bands = &mut bands.into_iter();
        let levels = |_, band: &Grid, out: &mut [u16]| {
            self.quantizer.paint(heights, band, out)?;
            if is_flipped {
                // Reversing the band reverses each row too, which the second step undoes.
                out.reverse();
                out.chunks_mut(size[0]).for_each(<[u16]>::reverse);
            }
            Ok(())
        };
        let metres = |_, band: &Grid, out: &mut [f32]| self.quantizer.paint_finite(heights, band, out);
        match self.format {
            HeightFormat::Raw | HeightFormat::R16 => {
                bands::write(job, path, &|file| Ok(R16Writer::new(file, size)), bands, &levels, progress)
            }
            HeightFormat::Png => {
                bands::write(job, path, &|file| PngWriter::new(file, size, &[]), bands, &levels, progress)
            }
            HeightFormat::Exr => {
                bands::write(job, path, &|file| ExrWriter::new(file, size, true), bands, &metres, progress)
            }
        }
    }
}
