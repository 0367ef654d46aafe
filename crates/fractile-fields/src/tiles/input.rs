//! A field that a generator reads wherever it likes.

use std::fmt::Debug;

use super::area::Area;
use crate::context::Context;
use crate::{Grid, Points};

/// A number at each position, such as a density or a cost. It must give the same bits however it is asked.
pub trait FieldInput: Debug + Send + Sync {
    /// Writes the number at each of `points`. If the context stops, `out` may be left unfinished.
    fn batch(&self, points: Points<'_>, out: &mut [f64], context: &Context);

    /// The same for the samples of `grid`, north row first.
    fn grid(&self, grid: &Grid, out: &mut [f64], context: &Context) {
        let [columns, rows, _] = grid.size;
        let x: Vec<f64> = (0..columns).map(|column| grid.x(column)).collect();
        for (row, out) in (0..rows).zip(out.chunks_mut(columns)) {
            let y = vec![grid.y(row); columns];
            self.batch(Points::new(&x, &y).time(grid.time).pixel(grid.step), out, context);
        }
    }

    /// Whether it depends on the time.
    fn reads_time(&self) -> bool;
}

/// The numbers at the nodes of an area, in the order of its planes. They are read with the cell as their pixel.
pub(crate) fn read_area(
    input: &dyn FieldInput,
    area: Area,
    cell: f64,
    time: f64,
    context: &Context,
) -> Vec<f64> {
    let grid = Grid::new(area.width, area.height).with_step(cell).with_time(time);
    let mut numbers = vec![0.0; area.len()];
    input.grid(&grid.with_offset(area.corner[0], 1 - area.end()[1]), &mut numbers, context);
    numbers.rchunks(area.width).flatten().copied().collect()
}
