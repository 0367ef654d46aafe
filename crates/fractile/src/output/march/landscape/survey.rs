//! A first, coarse look at the recipe's view, which sets the scale of the camera, the haze and the colours.

use fractile_fields::Grid;

use super::land::power_of_two_below;
use crate::{Error, Field, View};

/// The survey has from this many samples along each side to twice as many.
const SAMPLES: f64 = 64.0;

#[derive(Clone, Copy, Debug)]
pub(super) struct Survey {
    pub(super) view: View,
    /// The distance between its samples.
    pub(super) step: f64,
    /// The lowest and highest ground. Both are 0 if the view is all holes.
    pub(super) low: f64,
    pub(super) high: f64,
    /// Where the lowest ground is. Water that stands there is taken for the sea.
    pub(super) lowest_place: [f64; 2],
}

impl Survey {
    pub(super) fn new(heights: &Field, view: View, time: f64) -> Result<Self, Error> {
        let step = power_of_two_below(view.span / SAMPLES);
        let side = (view.span / step) as usize + 1;
        let [west, south] = view.center.map(|at| ((at - view.span / 2.0) / step).round() as i64);
        let grid =
            Grid::new(side, side).with_step(step).with_time(time).with_offset(west, 1 - south - side as i64);
        let samples: Vec<f64> = heights.grid_to_vec(&grid)?;
        let finite = || samples.iter().copied().filter(|height| height.is_finite());
        let low = finite().reduce(f64::min).unwrap_or(0.0);
        let high = finite().reduce(f64::max).unwrap_or(0.0);
        let lowest = samples.iter().position(|&height| height == low).unwrap_or(0);
        Ok(Self { view, step, low, high, lowest_place: [grid.x(lowest % side), grid.y(lowest / side)] })
    }

    /// The same, with all that lies below `level` raised to it.
    pub(super) fn flooded(self, level: f64) -> Self {
        Self { low: self.low.max(level), high: self.high.max(level), ..self }
    }

    /// The height from the lowest ground to the highest. It is above 0 even for flat land.
    pub(super) fn relief(&self) -> f64 {
        (self.high - self.low).max(self.view.span / 1000.0)
    }
}
