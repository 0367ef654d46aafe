//! Marching squares for any number of regions.
//!
//! ```text
//!   A-----x-----B     A border passes a crossing `x` on each side of a square whose two samples
//!   |      \    |     differ. Two crossings are joined directly. Three or four meet at a junction
//!   |       j---x     `j`, unless opposite corners agree: then those stay joined, and two borders
//!   |      /    |     pass by. So no region's outline ever touches itself.
//!   A-----x-----C
//! ```
//!
//! A ring of [`OUTSIDE`] samples lies on the grid's edge, which closes every outline. A border runs
//! with the lower id on its left.

use fractile_fields::Grid;
use rustc_hash::FxHashMap;

use super::crumbs::Runs;
use super::{Frame, OUTSIDE, PARTS, Vertex, sample};
use crate::{Error, Field, limits};

/// About this many samples are held at a time.
const BAND_SAMPLES: usize = 1 << 21;

/// Crossings that are narrowed down together.
const BATCH: usize = 1 << 18;

/// What follows a crossing along its border.
#[derive(Clone, Copy)]
pub(super) enum Next {
    Crossing(u32),
    Junction(u32),
}

pub(super) struct Crossing {
    pub(super) at: Vertex,
    /// The ids of the west and east sample, or of the north and south one.
    pub(super) ids: [i64; 2],
    /// Whether its two samples are in one row.
    pub(super) in_row: bool,
    pub(super) next: Next,
}

#[derive(Default)]
pub(super) struct Borders {
    /// Those in one row are in order from west to east, and rows from north to south.
    pub(super) crossings: Vec<Crossing>,
    pub(super) junctions: Vec<Vertex>,
    /// Each junction with each crossing that a border leaves it by.
    pub(super) departures: Vec<(u32, u32)>,
    /// One sample of each region.
    pub(super) samples: FxHashMap<i64, Vertex>,
    /// The ids of all the samples, if there was a `min_area`.
    pub(super) runs: Runs,
}

/// Hands the ids of each row of samples to `take`, which gives how many points the borders have so far.
fn sample_rows(
    field: &Field,
    grid: &Grid,
    progress: &dyn Fn(f64),
    take: &mut dyn FnMut(usize, &[i64]) -> usize,
) -> Result<(), Error> {
    let [columns, rows] = [grid.size[0] + 1, grid.size[1] + 1];
    let (height, mut ids) = ((BAND_SAMPLES / columns).max(1), Vec::new());
    for top in (0..rows).step_by(height) {
        progress(0.5 * top as f64 / rows as f64);
        let band = grid.window(0, top as i64, columns, height.min(rows - top));
        ids.resize(band.len(), 0);
        field.grid(&band, &mut ids)?;
        sample_edges_inside(field, grid, top, &mut ids)?;
        ids.chunks(columns).zip(top..).try_for_each(|(ids, row)| check_points(take(row, ids)))?;
    }
    Ok(())
}

fn check_points(count: usize) -> Result<(), Error> {
    let limit = limits::TRACED_POINTS;
    if count > limit {
        return Err(Error::Invalid(format!(
            "the borders are past the limit of {limit} points; trace with a longer step"
        )));
    }
    Ok(())
}

/// With a `min_area`, smaller pieces are merged into their neighbours, and [`Borders::runs`] are kept.
///
/// `progress` is told the share that is done: half for the samples, and half for narrowing down.
pub(super) fn borders(
    field: &Field,
    grid: &Grid,
    min_area: Option<f64>,
    progress: &dyn Fn(f64),
) -> Result<Borders, Error> {
    let [columns, rows] = [grid.size[0] + 1, grid.size[1] + 1];
    let blank = || Row { ids: vec![OUTSIDE; columns + 2], crossings: vec![0; columns + 1] };
    let mut tracer = Tracer {
        borders: Borders::default(),
        meetings: Vec::new(),
        north: blank(),
        south: blank(),
        last: [columns - 1, rows - 1],
    };
    let mut trace_row = |row: usize, ids: &[i64]| {
        tracer.add_row(row, ids);
        tracer.borders.crossings.len()
    };
    if let Some(min_area) = min_area {
        let mut runs = Runs::new(field.planet().is_some_and(|(_, map)| map.goes_round(columns, grid.step)));
        sample_rows(field, grid, progress, &mut |_, ids| {
            runs.add_row(ids);
            runs.len()
        })?;
        let kept = runs.merge_crumbs(min_area / grid.step / grid.step);
        (0..rows).try_for_each(|row| check_points(trace_row(row, &runs.row(row).collect::<Vec<_>>())))?;
        // The field itself must have a region's id at that region's sample.
        let vertex =
            |(id, [column, row]): (i64, [u32; 2])| (id, [column as i32 * PARTS, -(row as i32) * PARTS]);
        tracer.borders.samples.extend(kept.into_iter().map(vertex));
        tracer.borders.runs = runs;
    } else {
        sample_rows(field, grid, progress, &mut trace_row)?;
    }
    tracer.add_row(rows, &vec![OUTSIDE; columns]);

    let Tracer { mut borders, meetings, .. } = tracer;
    let count = borders.crossings.len() as f64;
    for (index, batch) in borders.crossings.chunks_mut(BATCH).enumerate() {
        progress(0.5 + 0.5 * (index * BATCH) as f64 / count);
        narrow_down(batch, field, grid)?;
    }
    borders.junctions = meetings.iter().map(|meeting| junction(meeting, &borders.crossings)).collect();
    Ok(borders)
}

/// Reads those of `ids`, which are rows from `top` on, that lie on the grid's edge again from just inside it.
fn sample_edges_inside(field: &Field, grid: &Grid, top: usize, ids: &mut [i64]) -> Result<(), Error> {
    let [last_column, last_row, _] = grid.size;
    let columns =
        |row: usize| (0..=last_column).step_by(if row == 0 || row == last_row { 1 } else { last_column });
    let rows = top..top + ids.len() / (last_column + 1);
    let edge: Vec<[usize; 2]> = rows.flat_map(|row| columns(row).map(move |column| [column, row])).collect();
    let probe = |&[column, row]: &[usize; 2]| {
        Frame(*grid).probe([column as f64, -(row as f64)].map(|at| at * f64::from(PARTS)))
    };
    for ([column, row], id) in
        edge.iter().zip(sample(field, grid, &edge.iter().map(probe).collect::<Vec<_>>())?)
    {
        ids[(row - top) * (last_column + 1) + column] = id;
    }
    Ok(())
}

/// A row of samples with one [`OUTSIDE`] at each end, and the crossing east of each where there is one.
struct Row {
    ids: Vec<i64>,
    crossings: Vec<u32>,
}

struct Tracer {
    borders: Borders,
    /// The crossings around each junction.
    meetings: Vec<[Option<u32>; 4]>,
    north: Row,
    south: Row,
    /// The last column and row of samples.
    last: [usize; 2],
}

impl Tracer {
    fn add_row(&mut self, row: usize, ids: &[i64]) {
        std::mem::swap(&mut self.north, &mut self.south);
        self.south.ids[1..=ids.len()].copy_from_slice(ids);
        let mut west = 0;
        // Square `index` has the samples of columns `index - 1` and `index` at its corners.
        for index in 0..=ids.len() {
            let corners @ [north_west, north_east, south_east, south_west] = [
                self.north.ids[index],
                self.north.ids[index + 1],
                self.south.ids[index + 1],
                self.south.ids[index],
            ];
            if north_west == north_east && north_west == south_east && north_west == south_west {
                continue;
            }
            if south_west != south_east {
                self.south.crossings[index] =
                    self.cross([south_west, south_east], true, [index.saturating_sub(1), row]);
                let sample = self.vertex([index, row]);
                self.borders.samples.entry(south_east).or_insert(sample);
            }
            let east = if north_east == south_east {
                0
            } else {
                self.cross([north_east, south_east], false, [index, row.saturating_sub(1)])
            };
            self.connect(corners, [self.north.crossings[index], east, self.south.crossings[index], west]);
            west = east;
        }
    }

    fn vertex(&self, [column, row]: [usize; 2]) -> Vertex {
        [column.min(self.last[0]) as i32 * PARTS, -(row.min(self.last[1]) as i32) * PARTS]
    }

    /// A new crossing, which for now lies at the first of its samples.
    fn cross(&mut self, ids: [i64; 2], in_row: bool, sample: [usize; 2]) -> u32 {
        self.borders.crossings.push(Crossing {
            at: self.vertex(sample),
            ids,
            in_row,
            next: Next::Crossing(0),
        });
        self.borders.crossings.len() as u32 - 1
    }

    /// Joins the crossings of one square. Both lists run clockwise, and side `i` follows corner `i`.
    fn connect(&mut self, corners: [i64; 4], sides: [u32; 4]) {
        // Seen from outside the square, a side's later corner is on the left.
        let enters = |side: usize| corners[(side + 1) % 4] < corners[side];
        let crossed = [0, 1, 2, 3].map(|side| (corners[side] != corners[(side + 1) % 4]).then_some(side));
        let mut join = |a: usize, b: usize| {
            let (from, to) = if enters(a) { (a, b) } else { (b, a) };
            self.borders.crossings[sides[from] as usize].next = Next::Crossing(sides[to]);
        };
        let mut each = crossed.into_iter().flatten();
        match [(); 4].map(|()| each.next()) {
            [Some(a), Some(b), None, _] => join(a, b),
            [.., Some(_)] if corners[0] == corners[2] => {
                [(0, 1), (2, 3)].into_iter().for_each(|(a, b)| join(a, b));
            }
            [.., Some(_)] if corners[1] == corners[3] => {
                [(3, 0), (1, 2)].into_iter().for_each(|(a, b)| join(a, b));
            }
            _ => {
                let junction = self.meetings.len() as u32;
                self.meetings.push(crossed.map(|side| Some(sides[side?])));
                for side in crossed.into_iter().flatten() {
                    if enters(side) {
                        self.borders.crossings[sides[side] as usize].next = Next::Junction(junction);
                    } else {
                        self.borders.departures.push((junction, sides[side]));
                    }
                }
            }
        }
    }
}

/// Moves each crossing from its first sample to where that sample's region ends, by halving. It
/// comes to rest an odd number of parts along, so never on a sample.
fn narrow_down(crossings: &mut [Crossing], field: &Field, grid: &Grid) -> Result<(), Error> {
    let mut inner: Vec<&mut Crossing> =
        crossings.iter_mut().filter(|crossing| !crossing.ids.contains(&OUTSIDE)).collect();
    let moved = |crossing: &Crossing, by: i32| {
        let [east, north] = crossing.at;
        if crossing.in_row { [east + by, north] } else { [east, north - by] }
    };
    for by in (1..PARTS.ilog2()).rev().map(|power| 1 << power) {
        let probes: Vec<_> =
            inner.iter().map(|crossing| Frame(*grid).probe(moved(crossing, by).map(f64::from))).collect();
        for (crossing, id) in inner.iter_mut().zip(sample::<i64>(field, grid, &probes)?) {
            if id == crossing.ids[0] {
                crossing.at = moved(crossing, by);
            }
        }
    }
    inner.into_iter().for_each(|crossing| crossing.at = moved(crossing, 1));
    Ok(())
}

/// The middle of the crossings around a junction, kept strictly inside their square. On the grid's
/// edge, where the square has no area, it is the one crossing between two real samples.
fn junction(meeting: &[Option<u32>; 4], crossings: &[Crossing]) -> Vertex {
    let around = || meeting.iter().flatten().map(|&index| &crossings[index as usize]);
    let inner = || around().filter(|crossing| !crossing.ids.contains(&OUTSIDE));
    let count = inner().count() as i32;
    [0, 1].map(|axis| {
        let sum: i32 = inner().map(|crossing| crossing.at[axis]).sum();
        let low = sum.div_euclid(count * PARTS) * PARTS;
        if count == 1 { sum } else { sum.div_euclid(count).clamp(low + 1, low + PARTS - 1) }
    })
}
