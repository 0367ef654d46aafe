//! Choosing the `palette` colours of listed sites so that neighbours differ.
//!
//! Each site in turn takes the tint that is least like those of the earlier sites near it, above all
//! of those whose Voronoi cells touch its own. So the seed has no say, and a new row recolours none above it.

use fractile_fields::SiteList;

/// The choice weighs every pair of sites. A longer list is coloured by `.random`, as a lattice is.
pub(super) const MOST_SITES: usize = 4096;

const TINTS: usize = 12;

/// How alike two tints look, by the steps between them round the colour wheel.
const LIKENESS: [f64; TINTS / 2 + 1] = [1.0, 0.25, 0.0625, 0.01, 0.004, 0.002, 0.001];

/// For each site, a number that the palette turns into its tint, as it would a `.random`.
pub(super) fn choose(list: &SiteList) -> Vec<f64> {
    let sites: Vec<[f64; 2]> = (0..list.len()).filter_map(|row| list.position(row, 0.0)).collect();
    let mut chosen: Vec<usize> = Vec::with_capacity(sites.len());
    for (row, [x, y]) in sites.iter().enumerate() {
        let earlier: Vec<[f64; 2]> = sites[..row].iter().map(|other| [other[0] - x, other[1] - y]).collect();
        let mut nearest_squared = [f64::INFINITY; TINTS];
        for (&other, &tint) in earlier.iter().zip(&chosen) {
            nearest_squared[tint] = nearest_squared[tint].min(dot(other, other));
        }
        // However far its site, a neighbour counts as twice as near as the nearest.
        let touching = nearest_squared.into_iter().fold(f64::INFINITY, f64::min) / 4.0;
        neighbours(&earlier).for_each(|other| nearest_squared[chosen[other]] = touching);
        let clash = |tint: usize| {
            let with = |other: usize| {
                let steps = tint.abs_diff(other);
                LIKENESS[steps.min(TINTS - steps)] / nearest_squared[other]
            };
            (0..TINTS).map(with).fold(0.0, f64::max)
        };
        // Of equals, the first.
        chosen.push((0..TINTS).min_by(|&a, &b| clash(a).total_cmp(&clash(b))).unwrap_or(0));
    }
    // The palette reads the hue from 1024ths, and the shade from what is left: light and dark by turns.
    let number = |tint: usize| ((tint * 1024 / TINTS) as f64 + [0.0625, 0.75][tint % 2]) / 1024.0;
    chosen.into_iter().map(number).collect()
}

/// Which of `others` have a side of the Voronoi cell of a site at the origin.
fn neighbours(others: &[[f64; 2]]) -> impl Iterator<Item = usize> {
    let far = 4.0 * others.as_flattened().iter().fold(0.0, |far, at| at.abs().max(far));
    // Each corner, with the site across the side that starts there.
    let mut cell = [[-far, -far], [far, -far], [far, far], [-far, far]].map(|corner| (corner, None)).to_vec();
    for (index, &other) in others.iter().enumerate() {
        let past_bisector = |corner| dot(corner, other) - dot(other, other) / 2.0;
        if cell.iter().all(|&(corner, _)| past_bisector(corner) <= 0.0) {
            continue;
        }
        let mut cut = Vec::with_capacity(cell.len() + 1);
        for (&(from, across), &(to, _)) in cell.iter().zip(cell.iter().cycle().skip(1)) {
            let (start, end) = (past_bisector(from), past_bisector(to));
            if start <= 0.0 {
                cut.push((from, across));
            }
            if (start <= 0.0) != (end <= 0.0) {
                let crossing =
                    [0, 1].map(|axis| from[axis] + start / (start - end) * (to[axis] - from[axis]));
                cut.push((crossing, if start <= 0.0 { Some(index) } else { across }));
            }
        }
        cell = cut;
    }
    cell.into_iter().filter_map(|(_, across)| across)
}

fn dot(a: [f64; 2], b: [f64; 2]) -> f64 {
    a[0] * b[0] + a[1] * b[1]
}
