//! A sheet of small pictures, each with a caption under it.

use std::path::Path;

use fractile::Grid;
use fractile_formats::PngWriter;

use super::canvas::{Canvas, LETTER, PAPER};
use crate::run::error::{Result, refuse};
use crate::run::job::Job;
use crate::sampling::bands::{self, Painter};

const MARGIN: usize = 8;
const CAPTION: usize = 20;

/// One row of pictures is held at a time, and may have this many pixels.
const MAX_ROW_PIXELS: usize = 1 << 24;

/// Writes a PNG of one picture for each of `cells`: its caption, and its grid, which `paint` fills.
pub(crate) fn write(
    job: &Job<'_>,
    path: &Path,
    cells: &[(String, Grid)],
    text: &[(String, String)],
    paint: &Painter<'_, [u8; 4]>,
) -> Result<()> {
    let [width, height, _] = cells[0].1.size;
    let longest = cells.iter().map(|(caption, _)| caption.len()).max().unwrap_or(0);
    let pitch = [width.max(longest * LETTER[0]) + MARGIN, MARGIN + height + CAPTION];
    // As square as can be, but three go in a row.
    let across = if cells.len() == 3 { 3 } else { (cells.len() - 1).isqrt() + 1 };
    let size = [MARGIN + across * pitch[0], cells.len().div_ceil(across) * pitch[1]];
    if size[0] * pitch[1] > MAX_ROW_PIXELS {
        refuse!(
            "a row of this sheet would be past the limit of {MAX_ROW_PIXELS} pixels; `{}` is that of each picture",
            job.option("size")
        );
    }
    let paint_row = |row: usize, _: &Grid, out: &mut [[u8; 4]]| {
        out.fill(PAPER);
        let mut picture = vec![PAPER; width * height];
        for (index, (caption, grid)) in cells.iter().enumerate().skip(row * across).take(across) {
            paint(index, grid, &mut picture)?;
            let left = MARGIN + index % across * pitch[0];
            for (line, pixels) in out.chunks_mut(size[0]).skip(MARGIN).zip(picture.chunks(width)) {
                line[left..][..width].copy_from_slice(pixels);
            }
            Canvas { pixels: out, columns: size[0] }.text(caption, [left, MARGIN + height + 4]);
        }
        Ok(())
    };
    let mut rows = (0..cells.len().div_ceil(across)).map(|row| (row, Grid::new(size[0], pitch[1])));
    let progress = job.progress("rendering", (size[0] * size[1]) as u64);
    bands::write(job, path, &|file| PngWriter::new(file, size, text), &mut rows, &paint_row, &progress)
}
