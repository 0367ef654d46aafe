//! A sheet of small pictures, each with a caption under it.

use std::convert::Infallible;
use std::path::Path;

use embedded_graphics::mono_font::{MonoTextStyle, ascii};
use embedded_graphics::pixelcolor::BinaryColor;
use embedded_graphics::prelude::*;
use embedded_graphics::text::{Baseline, Text};
use fractile::Grid;
use fractile_formats::PngWriter;

use crate::failure::{Result, refuse};
use crate::stream::{self, Painter};

const MARGIN: usize = 8;
const CAPTION: usize = 20;
const PAPER: [u8; 4] = [250, 250, 248, 255];
const INK: [u8; 4] = [40, 40, 48, 255];

/// One row of pictures is held at a time, and may have this many pixels.
const MAX_ROW_PIXELS: usize = 1 << 24;

/// Writes a PNG of one picture for each of `cells`: its caption, and its grid, which `paint` fills.
pub(crate) fn write(
    path: &Path,
    cells: &[(String, Grid)],
    text: &[(String, String)],
    paint: &Painter<'_, [u8; 4]>,
) -> Result<()> {
    let [width, height, _] = cells[0].1.size;
    let longest = cells.iter().map(|(caption, _)| caption.len()).max().unwrap_or(0);
    let pitch = [
        width.max(longest * ascii::FONT_8X13.character_size.width as usize) + MARGIN,
        MARGIN + height + CAPTION,
    ];
    let across = (1..).find(|across| across * across >= cells.len()).unwrap_or(1);
    let size = [MARGIN + across * pitch[0], cells.len().div_ceil(across) * pitch[1]];
    if size[0] * pitch[1] > MAX_ROW_PIXELS {
        refuse!(
            "a row of this sheet would be past the limit of {MAX_ROW_PIXELS} pixels; `--size` is that of each picture"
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
            let (corner, style) = (
                Point::new(left as i32, (MARGIN + height + 4) as i32),
                MonoTextStyle::new(&ascii::FONT_8X13, BinaryColor::On),
            );
            let Ok(_) = Text::with_baseline(caption, corner, style, Baseline::Top)
                .draw(&mut Page { pixels: out, columns: size[0] });
        }
        Ok(())
    };
    let rows = (0..cells.len().div_ceil(across)).map(|row| (row, Grid::new(size[0], pitch[1])));
    let progress = crate::console::progress("rendering", size[0] * size[1]);
    stream::write(path, |file| PngWriter::new(file, size, text), rows, &paint_row, &progress)
}

struct Page<'p> {
    pixels: &'p mut [[u8; 4]],
    columns: usize,
}

impl OriginDimensions for Page<'_> {
    fn size(&self) -> Size {
        Size::new(self.columns as u32, (self.pixels.len() / self.columns) as u32)
    }
}

impl DrawTarget for Page<'_> {
    type Color = BinaryColor;
    type Error = Infallible;

    fn draw_iter<I: IntoIterator<Item = Pixel<BinaryColor>>>(
        &mut self,
        pixels: I,
    ) -> std::result::Result<(), Infallible> {
        pixels
            .into_iter()
            .for_each(|Pixel(at, _)| self.pixels[at.y as usize * self.columns + at.x as usize] = INK);
        Ok(())
    }
}
