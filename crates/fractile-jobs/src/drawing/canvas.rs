//! Text and lines on pixels, for captions and plots.

use std::convert::Infallible;

use embedded_graphics::mono_font::{MonoFont, MonoTextStyle, ascii};
use embedded_graphics::pixelcolor::BinaryColor;
use embedded_graphics::prelude::*;
use embedded_graphics::text::{Baseline, Text};

pub(crate) type Colour = [u8; 4];

pub(crate) const PAPER: Colour = [250, 250, 248, 255];
pub(crate) const INK: Colour = [40, 40, 48, 255];

const FONT: MonoFont<'static> = ascii::FONT_8X13;

/// The width and height of every letter.
pub(crate) const LETTER: [usize; 2] =
    [FONT.character_size.width as usize, FONT.character_size.height as usize];

/// What falls outside it is not drawn.
pub(crate) struct Canvas<'p> {
    pub(crate) pixels: &'p mut [Colour],
    pub(crate) columns: usize,
}

impl Canvas<'_> {
    /// Writes ASCII text in [`INK`], from its top left corner.
    pub(crate) fn text(&mut self, text: &str, [left, top]: [usize; 2]) {
        let (corner, style) =
            (Point::new(left as i32, top as i32), MonoTextStyle::new(&FONT, BinaryColor::On));
        let Ok(_) = Text::with_baseline(text, corner, style, Baseline::Top).draw(self);
    }

    /// Draws an antialiased line with round ends, which is a dot if they coincide.
    pub(crate) fn line(&mut self, [from, to]: [[f64; 2]; 2], width: f64, colour: Colour) {
        let [columns, rows] = [0, 1].map(|axis| {
            (from[axis].min(to[axis]) - width) as usize..=(from[axis].max(to[axis]) + width) as usize
        });
        let run = [to[0] - from[0], to[1] - from[1]];
        let run_squared = (run[0] * run[0] + run[1] * run[1]).max(f64::MIN_POSITIVE);
        for (column, row) in rows.flat_map(|row| columns.clone().map(move |column| (column, row))) {
            let [x, y] = [column as f64 + 0.5 - from[0], row as f64 + 0.5 - from[1]];
            let along = ((x * run[0] + y * run[1]) / run_squared).clamp(0.0, 1.0);
            let cover = (width / 2.0 + 0.5 - (x - along * run[0]).hypot(y - along * run[1])).clamp(0.0, 1.0);
            for (old, new) in self.pixel(column, row).into_iter().flatten().zip(colour) {
                *old = (f64::from(*old) * (1.0 - cover) + f64::from(new) * cover).round() as u8;
            }
        }
    }

    fn pixel(&mut self, column: usize, row: usize) -> Option<&mut Colour> {
        self.pixels.chunks_mut(self.columns).nth(row)?.get_mut(column)
    }
}

impl OriginDimensions for Canvas<'_> {
    fn size(&self) -> Size {
        Size::new(self.columns as u32, (self.pixels.len() / self.columns) as u32)
    }
}

impl DrawTarget for Canvas<'_> {
    type Color = BinaryColor;
    type Error = Infallible;

    fn draw_iter<I: IntoIterator<Item = Pixel<BinaryColor>>>(&mut self, pixels: I) -> Result<(), Infallible> {
        for Pixel(at, _) in pixels {
            if let Some(pixel) = self.pixel(at.x as usize, at.y as usize) {
                *pixel = INK;
            }
        }
        Ok(())
    }
}
