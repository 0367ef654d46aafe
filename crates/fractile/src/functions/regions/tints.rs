//! Choosing the `palette` colours of listed sites so that neighbours seldom match.
//!
//! Each site in turn takes the tint that is least like those of the earlier sites whose regions may
//! touch its own. So the seed has no say, and a new row recolours none above it. A partition's borders
//! wander, so a Voronoi cell that nearly touches counts for nearly as much as one that does.

use fractile_fields::SiteList;
use fractile_fields::engine::CellPolygon;

use crate::graph::Term;

/// The choice weighs every pair of sites. A longer list is coloured by `.random`, as a lattice is.
pub(super) const MOST_SITES: usize = 4096;

/// The palette's own hues, each light and then dark.
const HUES: usize = 9;
const TINTS: usize = 2 * HUES;

/// How alike two tints look, in one shade and in two, by the steps between them round the colour wheel.
/// The steep fall makes a like tint next door better than the same tint two doors away.
const LIKENESS: [[f64; HUES / 2 + 1]; 2] =
    [[1.0, 0.03, 0.0075, 0.00375, 0.001875], [0.03, 0.01, 0.005, 0.0025, 0.00125]];

/// The share of the distance between two sites that counts, beside how far their cells are from touching.
const DISTANCE_SHARE: f64 = 0.3;

/// What lies across an edge of a cell that no site bounds.
const NO_SITE: u32 = u32::MAX;

/// For each site, a number that the palette turns into its tint, as it would a `.random`.
pub(super) fn choose(list: &SiteList) -> Vec<f64> {
    let sites: Vec<[f64; 2]> = (0..list.len()).filter_map(|row| list.position(row, 0.0)).collect();
    let mut chosen: Vec<usize> = Vec::with_capacity(sites.len());
    for (row, [x, y]) in sites.iter().enumerate() {
        let earlier: Vec<[f64; 2]> = sites[..row].iter().map(|other| [other[0] - x, other[1] - y]).collect();
        let remoteness = remoteness(&earlier, &chosen);
        let clash = |tint: usize| {
            let with = |other: usize| {
                let steps = (tint / 2).abs_diff(other / 2);
                LIKENESS[(tint + other) % 2][steps.min(HUES - steps)]
                    / (remoteness[other] * remoteness[other])
            };
            (0..TINTS).map(with).fold(0.0, f64::max)
        };
        // Of equals, the first.
        chosen.push((0..TINTS).min_by(|&a, &b| clash(a).total_cmp(&clash(b))).unwrap_or(0));
    }
    // The palette reads the hue from 1024ths, and the shade from what is left.
    let number = |tint: usize| ((tint / 2 * 1024 / HUES) as f64 + [0.015625, 0.984375][tint % 2]) / 1024.0;
    chosen.into_iter().map(number).collect()
}

/// For each tint, how far the nearest of the `others` that has it is from touching a site at the origin.
fn remoteness(others: &[[f64; 2]], tints: &[usize]) -> [f64; TINTS] {
    let (cell, length) = (cell(others), |[x, y]: [f64; 2]| (x * x + y * y).sqrt());
    let mut least = [f64::INFINITY; TINTS];
    for (&other, &tint) in others.iter().zip(tints) {
        let apart = DISTANCE_SHARE * length(other);
        if apart < least[tint] {
            let lead = |&(corner, _): &([f64; 2], u32)| {
                length([0, 1].map(|axis| corner[axis] - other[axis])) - length(corner)
            };
            least[tint] = least[tint]
                .min(apart + cell.corners().iter().map(lead).fold(f64::INFINITY, f64::min).max(0.0));
        }
    }
    // However far its site, a cell that touches counts as much as the nearest.
    let nearest = least.into_iter().fold(f64::INFINITY, f64::min);
    cell.corners()
        .iter()
        .filter(|&&(_, across)| across != NO_SITE)
        .for_each(|&(_, across)| least[tints[across as usize]] = nearest);
    least
}

/// The Voronoi cell of a site at the origin among `others`, with their rows as labels.
fn cell(others: &[[f64; 2]]) -> CellPolygon {
    let mut cell = CellPolygon::default();
    cell.reset(4.0 * others.as_flattened().iter().fold(0.0, |far, at| at.abs().max(far)), NO_SITE);
    (0..).zip(others).for_each(|(row, &other)| cell.cut(other, row));
    cell
}

/// A tint for the capital of a lattice cell, which differs well from those of the cells around it. The steps from cell to
/// cell are those of the R2 sequence, whose points in a plane are spread most evenly.
pub(super) fn by_cell<'g>(id: Term<'g>, random: Term<'g>) -> Term<'g> {
    const COLUMNS: f64 = (1 << 26) as f64;
    let row = (id / COLUMNS).floor();
    let tint = 0.754_877_666 * (id - row * COLUMNS) + 0.569_840_291 * row + 0.04 * random;
    tint - tint.floor()
}
