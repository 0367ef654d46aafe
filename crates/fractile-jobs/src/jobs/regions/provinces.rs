//! Regions as a picture of numbered provinces, with its table beside it.

use fractile::{Field, Grid, Recipe};
use fractile_formats::{NpyWriter, PngWriter, Provenance, Writer, province_colour, province_table};

use super::Tracing;
use crate::run::error::{Error, Result, refuse};
use crate::run::job::Job;
use crate::run::outputs::extension;

/// The most pixels in the picture, which is held in memory.
const MOST_PIXELS: usize = 1 << 28;

/// Each province needs a colour of its own, and black is for none.
const MOST_PROVINCES: usize = (1 << 24) - 1;

impl Tracing {
    pub(super) fn write_provinces(
        &self,
        job: &Job<'_>,
        recipe: &Recipe,
        fields: &[Field],
        grid: &Grid,
    ) -> Result<()> {
        let [field] = fields else { refuse!("a picture of provinces shows one `{}`", job.option("field")) };
        let for_polygons = [
            ("simplify", self.simplify != 0.0),
            ("label", self.label.is_some()),
            ("lonlat", self.lonlat.is_some()),
            ("crs", self.crs.is_some()),
        ];
        if let Some((name, _)) = for_polygons.iter().find(|(_, is_given)| *is_given) {
            refuse!("`{}` is for polygons, and not for a picture of provinces", job.option(name));
        }
        let [columns, rows, _] = grid.size;
        if columns.min(rows) < 2 || grid.len() > MOST_PIXELS {
            refuse!("a picture of provinces is at least 2 by 2, and has a limit of {MOST_PIXELS} pixels");
        }
        // The site file may well have this name, and must not be replaced.
        let stem = self.output.file_stem().unwrap_or_default().to_string_lossy();
        let table = self.output.with_file_name(format!("{stem}_table.csv"));
        job.outputs().check(&table)?;
        let file = job.outputs().create(&self.output)?;

        let progress = job.progress("numbering", 1);
        let (map, numbers) = field.numbered_regions(grid, self.min_area, &|share| progress.set(share))?;
        drop(progress);
        if map.regions.len() > MOST_PROVINCES {
            refuse!("the picture is past the limit of {MOST_PROVINCES} provinces");
        }
        let written = if extension(&self.output) == "png" {
            let text = Provenance::new(recipe, field, grid).text();
            PngWriter::new(file, [columns, rows], &text)
                .and_then(|png| write_rows(png, &numbers, columns, province_colour))
        } else {
            NpyWriter::new(file, &[rows, columns])
                .and_then(|npy| write_rows(npy, &numbers, columns, i64::from))
        };
        written.map_err(|error| Error::writing(&self.output, error))?;
        job.outputs().write(&table, province_table(&map, &numbers).as_bytes())?;
        job.note(&format!("{} numbers the {} provinces", table.display(), map.regions.len()));
        Ok(())
    }
}

fn write_rows<T>(
    mut writer: impl Writer<T>,
    numbers: &[u32],
    columns: usize,
    sample: fn(u32) -> T,
) -> std::io::Result<()> {
    for rows in numbers.chunks(256 * columns) {
        writer.write(&rows.iter().copied().map(sample).collect::<Vec<_>>())?;
    }
    writer.finish().map(drop)
}
