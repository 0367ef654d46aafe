//! Numbers as the 16-bit levels of an integer file: choosing their range, and counting what is lost.

use std::sync::{Mutex, PoisonError};

use fractile::{Field, FieldKind, Grid};
use fractile_formats::{Levels, Losses};
use rayon::prelude::*;

use crate::console::{self, number};
use crate::failure::{Result, refuse};
use crate::{flags, stream};

/// Samples that one thread takes at a time.
const RUN: usize = 1 << 16;

/// The value of `--range`.
#[derive(Clone, Copy, Debug)]
pub(crate) enum RangeFlag {
    Auto,
    Given(Levels),
}

impl RangeFlag {
    pub(crate) fn parse(text: &str) -> std::result::Result<Self, String> {
        if text.trim().eq_ignore_ascii_case("auto") {
            return Ok(Self::Auto);
        }
        let [low, high] = flags::numbers(text).map_err(|problem| format!("{problem}, or `auto`"))?;
        Levels::new(low, high)
            .filter(|_| low < high)
            .map(Self::Given)
            .ok_or_else(|| "LO must be below HI".to_owned())
    }
}

/// Maps numbers to levels through one range.
pub(crate) struct Heights {
    pub(crate) levels: Levels,
    losses: Mutex<Losses>,
}

impl Heights {
    /// Takes the range from `flag`, or else from the recipe, or else from the samples of `windows`.
    /// That last would give each tile its own, so a tile is refused it.
    pub(crate) fn new(flag: Option<RangeFlag>, is_tile: bool, windows: &[(&Field, Grid)]) -> Result<Self> {
        let field = windows[0].0;
        let declared = field
            .range()
            .filter(|_| field.kind() == FieldKind::Number)
            .and_then(|(low, high)| Levels::new(low, high));
        let levels = match (flag, declared) {
            (Some(RangeFlag::Given(levels)), _) | (None, Some(levels)) => levels,
            (Some(RangeFlag::Auto), _) => measure(windows)?,
            (None, None) if is_tile => refuse!(
                "`{field}` has no known range, so tiles would each be stretched to their own and not match; \
                 give `--range LO,HI`, or `clamp` it in the recipe"
            ),
            (None, None) => {
                let levels = measure(windows)?;
                let range = console::numbers(&<[f64; 2]>::from(levels.range()));
                console::note(&format!(
                    "`{field}` has no known range, so this output's own is used: --range {range}"
                ));
                levels
            }
        };
        Ok(Self { levels, losses: Mutex::default() })
    }

    /// Writes the levels of `field` over `grid` to `out`.
    pub(crate) fn paint(&self, field: &Field, grid: &Grid, out: &mut [u16]) -> Result<()> {
        let mut values = vec![0.0; out.len()];
        field.grid(grid, &mut values)?;
        values.par_chunks(RUN).zip(out.par_chunks_mut(RUN)).for_each(|(values, out)| {
            let losses = self.levels.quantize(values, out);
            *self.losses.lock().unwrap_or_else(PoisonError::into_inner) += losses;
        });
        Ok(())
    }

    /// The same, as opaque greys.
    pub(crate) fn paint_grey(&self, field: &Field, grid: &Grid, out: &mut [[u8; 4]]) -> Result<()> {
        let mut levels = vec![0; out.len()];
        self.paint(field, grid, &mut levels)?;
        out.iter_mut().zip(levels).for_each(|(out, level)| *out = Levels::grey(level));
        Ok(())
    }

    /// Writes the numbers themselves, but the lowest level's in place of NaN and the infinities.
    pub(crate) fn paint_finite(&self, field: &Field, grid: &Grid, out: &mut [f32]) -> Result<()> {
        field.grid(grid, out)?;
        let mut losses = Losses::default();
        for height in out.iter_mut().filter(|height| !height.is_finite()) {
            *height = self.levels.range().0 as f32;
            losses.missing += 1;
        }
        *self.losses.lock().unwrap_or_else(PoisonError::into_inner) += losses;
        Ok(())
    }

    /// Warns of the samples that had no level of their own.
    pub(crate) fn report(self) {
        let losses = self.losses.into_inner().unwrap_or_else(PoisonError::into_inner);
        report(losses, self.levels.range(), "the lowest level");
    }
}

/// Warns of the samples outside `low..=high`, and of those that were written as `in_place_of_nan`.
pub(crate) fn report(losses: Losses, (low, high): (f64, f64), in_place_of_nan: &str) {
    let Losses { clipped, missing, .. } = losses;
    if clipped > 0 {
        let (low, high) = (number(low), number(high));
        console::warn(&format!("{clipped} samples were outside {low} to {high} and were clipped"));
    }
    if missing > 0 {
        console::warn(&format!("{missing} samples were NaN and were written as {in_place_of_nan}"));
    }
}

/// The range of the finite samples in `windows`.
fn measure(windows: &[(&Field, Grid)]) -> Result<Levels> {
    let progress = console::progress("finding the range", windows.iter().map(|(_, grid)| grid.len()).sum());
    let (mut low, mut high) = (f64::INFINITY, f64::NEG_INFINITY);
    for (field, grid) in windows {
        let bands = stream::bands(*grid).map(|band| (0, band));
        stream::each_band(bands, &stream::painter::<f64>(field), &progress, |values| {
            for &value in values.iter().filter(|value| value.is_finite()) {
                (low, high) = (low.min(value), high.max(value));
            }
            Ok(())
        })?;
    }
    match Levels::new(low, high) {
        Some(levels) => Ok(levels),
        None if low > high => {
            refuse!("`{}` has no finite sample in this view, so it has no range", windows[0].0)
        }
        None => refuse!(
            "the samples of `{}` span more than 64-bit numbers can; give `--range LO,HI`",
            windows[0].0
        ),
    }
}
