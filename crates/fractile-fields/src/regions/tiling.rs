//! Hexagons and bricks: regions in rows, each of which is shifted along the one below it.
//!
//! A tile is known by its column and its row. A sample finds its tile by arithmetic, with no search.

use std::ops::ControlFlow;

use super::blend::{BlendLayers, Blendable};
use super::kernel::RegionKernel;
use super::request::{RegionPlanes, Samples};
use super::site::{Cell, NOWHERE, Site, lattice_id};
use super::site_box::SiteBox;
use crate::context::Context;
use crate::hash::{Key, Kind, finish_one, unit};
use crate::lattice::{CELL_LIMIT, Period, Wrap};
use crate::plan::LayerPlan;
use crate::{Error, Points, Seed};

/// The distance between rows of regular hexagons that are 1 wide: half the square root of 3.
const HEX_ROW: f64 = 0.866_025_403_784_438_6;

/// A period may stretch or squeeze hexagons by up to this factor.
const HEX_STRETCH: f64 = 1.25;

/// What the tiles look like.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TileShape {
    /// Hexagons. One of them is centred on the origin.
    Hexagon {
        /// Whether a side is at the top, and not a corner. Rows then run north, so x and y change places.
        has_flat_top: bool,
    },
    /// Rectangles. One of them has its south-west corner at the origin, unless `jitter` moves it.
    Brick {
        /// How far each row is shifted along the one below it, in widths.
        shift: f64,
        /// Each upright joint is moved at random within this share of a width.
        jitter: f64,
    },
}

/// Regions that tile the plane in rows.
#[derive(Clone, Debug)]
pub struct Tiling {
    shape: TileShape,
    /// The distance between columns, and between rows.
    pitch: [f64; 2],
    /// The periods along a row, and across the rows.
    wraps: [Option<Wrap>; 2],
    seed: Seed,
    key: Key,
}

/// A sample's tile, and its distances. Bricks have no `f1` or `f2`.
struct Found {
    tile: [i64; 2],
    f1: f64,
    f2: f64,
    edge: f64,
}

impl Tiling {
    /// Hexagons whose centres are `size` apart.
    ///
    /// # Errors
    /// If the size is not from 1e-100 to 1e100, or a period does not suit it.
    pub fn hexagons(size: f64, has_flat_top: bool, seed: Seed, period: [f64; 2]) -> Result<Self, Error> {
        crate::lattice::check_size(size)?;
        let [along, across] = if has_flat_top { [period[1], period[0]] } else { period };
        // The rows of regular hexagons fit no round period, so they are stretched to the nearest even count.
        let regular = HEX_ROW * size;
        let rows = 2.0 * (across / (2.0 * regular)).round().max(1.0);
        let row_pitch = if across > 0.0 { across / rows } else { regular };
        if !(regular / HEX_STRETCH..=regular * HEX_STRETCH).contains(&row_pitch) {
            let [along, across] = [(along / size).ceil().max(1.0) * size, rows * regular];
            let [x, y] = if has_flat_top { [across, along] } else { [along, across] }
                .map(|length| (length * 1e4).round() / 1e4);
            let problem = format!("would distort hexagons of this size; try ({x}, {y})");
            return Err(Error::argument("period", problem));
        }
        Self::new(TileShape::Hexagon { has_flat_top }, ["size"; 2], [size, row_pitch], seed, [along, across])
    }

    /// Bricks of this width and height. [`TileShape::Brick`] explains `shift` and `jitter`.
    ///
    /// # Errors
    /// If a side is not from 1e-100 to 1e100, or a period is not a whole multiple of its side.
    pub fn bricks(
        sides: [f64; 2],
        shift: f64,
        jitter: f64,
        seed: Seed,
        period: [f64; 2],
    ) -> Result<Self, Error> {
        Error::check_range("width", sides[0], 1e-100, 1e100)?;
        Error::check_range("height", sides[1], 1e-100, 1e100)?;
        Self::new(TileShape::Brick { shift, jitter }, ["width", "height"], sides, seed, period)
    }

    fn new(
        shape: TileShape,
        names: [&str; 2],
        pitch: [f64; 2],
        seed: Seed,
        period: [f64; 2],
    ) -> Result<Self, Error> {
        let wrap = |axis: usize| Period::from([period[axis], 0.0]).wraps_of(names[axis], pitch[axis]);
        Ok(Self {
            shape,
            pitch,
            wraps: [wrap(0)?[0], wrap(1)?[0]],
            seed,
            key: Key::new(seed, Kind::Tiling, 0),
        })
    }

    /// What the tiles look like.
    pub fn shape(&self) -> TileShape {
        self.shape
    }

    /// The distance between columns, and between rows.
    pub fn pitch(&self) -> [f64; 2] {
        self.pitch
    }

    /// The key that its shader hashes tiles with, and its periods in columns and rows.
    pub fn plan(&self) -> LayerPlan {
        let [columns, rows] = self.wraps.map(|wrap| wrap.map(|wrap| wrap.cells));
        LayerPlan::new(&self.key, [columns, rows, None], self.pitch[0], [0.0; 2])
    }

    /// From x and y to along and across the rows, or back.
    fn turned<T>(&self, [first, second]: [T; 2]) -> [T; 2] {
        if self.shape == (TileShape::Hexagon { has_flat_top: true }) {
            [second, first]
        } else {
            [first, second]
        }
    }

    fn find(&self, x: f64, y: f64) -> Option<Found> {
        let position = self.turned([x, y]);
        let mut at = [0.0; 2];
        let mut passed = [0; 2];
        for axis in 0..2 {
            let mut rest = position[axis];
            if rest.is_nan() || (rest / self.pitch[axis]).abs() >= CELL_LIMIT {
                return None;
            }
            // A remainder is exact, so positions that are a period apart meet here.
            if let Some(Wrap { length, cells }) = self.wraps[axis] {
                rest = rest.rem_euclid(length) + 0.0;
                passed[axis] = floor((position[axis] - rest) / length + 0.5) * cells;
            }
            at[axis] = rest / self.pitch[axis];
        }
        let found = match self.shape {
            TileShape::Hexagon { .. } => self.find_hexagon(at),
            TileShape::Brick { .. } => self.find_brick(at),
        };
        Some(Found { tile: [found.tile[0] + passed[0], found.tile[1] + passed[1]], ..found })
    }

    /// The nearest centre is in the row below the sample, or in the row above it. Of two equally near, the lower wins.
    fn find_hexagon(&self, [along, across]: [f64; 2]) -> Found {
        let [width, height] = self.pitch;
        let in_row = |row: i64| {
            let along = along - self.row_shift(row);
            let column = floor(along + 0.5);
            ([column, row], [(along - column as f64).abs() * width, (across - row as f64).abs() * height])
        };
        let square = |[u, v]: [f64; 2]| u * u + v * v;
        let (below, above) = (in_row(floor(across)), in_row(floor(across) + 1));
        let (tile, [u, v]) = if square(above.1) < square(below.1) { above } else { below };
        // The offset is mirrored into one quadrant, where only two neighbours can be the next nearest.
        let beside = square([width - u, v]);
        let diagonal = square([0.5 * width - u, height - v]);
        let to_side = 0.5 * width - u;
        let to_slant = (diagonal - square([u, v])) / (2.0 * square([0.5 * width, height]).sqrt());
        Found {
            tile,
            f1: square([u, v]).sqrt(),
            f2: beside.min(diagonal).sqrt(),
            edge: to_side.min(to_slant).abs(),
        }
    }

    fn find_brick(&self, [along, across]: [f64; 2]) -> Found {
        let row = floor(across);
        let along = along - self.row_shift(row);
        let nearest = floor(along + 0.5);
        let past_joint = |column: i64| (along - column as f64) - self.joint_offset([column, row]);
        let past_nearest = past_joint(nearest);
        let (column, to_joints) = if past_nearest >= 0.0 {
            (nearest, past_nearest.min(-past_joint(nearest + 1)))
        } else {
            (nearest - 1, past_joint(nearest - 1).min(-past_nearest))
        };
        let up = across - row as f64;
        let edge = (to_joints * self.pitch[0]).min(up.min(1.0 - up) * self.pitch[1]);
        Found { tile: [column, row], f1: f64::NAN, f2: f64::NAN, edge: edge.abs() }
    }

    /// How far a row is shifted, from 0 up to 1 column.
    fn row_shift(&self, row: i64) -> f64 {
        match self.shape {
            TileShape::Hexagon { .. } => 0.5 * (row & 1) as f64,
            TileShape::Brick { shift, .. } => {
                let shifts = self.wrapped([0, row])[1] as f64 * shift;
                shifts - floor(shifts) as f64
            }
        }
    }

    /// How far the joint at a brick's west end is from its regular place, in columns.
    fn joint_offset(&self, tile: [i64; 2]) -> f64 {
        match self.shape {
            TileShape::Brick { jitter, .. } if jitter > 0.0 => {
                jitter * (unit(finish_one(self.key.cell(self.wrapped(tile)))) - 0.5)
            }
            _ => 0.0,
        }
    }

    fn wrapped(&self, tile: [i64; 2]) -> [i64; 2] {
        [0, 1].map(|axis| self.wraps[axis].map_or(tile[axis], |wrap| tile[axis].rem_euclid(wrap.cells)))
    }

    /// The site in the middle of a tile.
    fn site_of(&self, cell @ [column, row, _]: Cell) -> Site {
        let middle = match self.shape {
            TileShape::Hexagon { .. } => [0.0; 2],
            TileShape::Brick { .. } => {
                [0.5 * (1.0 + self.joint_offset([column, row]) + self.joint_offset([column + 1, row])), 0.5]
            }
        };
        let along = (column as f64 + (self.row_shift(row) + middle[0])) * self.pitch[0];
        let [x, y] = self.turned([along, (row as f64 + middle[1]) * self.pitch[1]]);
        let own = self.wrapped([column, row]);
        let id = lattice_id([own[0], own[1], 0], 2);
        Site { id, x, y, z: 0.0, random: unit(self.key.cell(own)), layer: 0, cell, t: 0.0 }
    }
}

/// Rounds down a number within 2^63. `f64::floor` is a slow library call on the oldest x86-64.
fn floor(number: f64) -> i64 {
    let whole = number as i64;
    whole - i64::from(whole as f64 > number)
}

impl RegionKernel for Tiling {
    fn members(&self, at: Samples<'_>, out: RegionPlanes<'_>, _: &Context) {
        let mut site = self.site_of([0; 3]);
        out.fill_each(at, &mut |point| {
            let Found { tile: [column, row], f1, f2, edge } = self.find(point.x, point.y)?;
            if site.cell != [column, row, 0] {
                site = self.site_of([column, row, 0]);
            }
            Some((site, [f1, f2, edge]))
        });
    }

    fn each_site(
        &self,
        area: SiteBox,
        _: f64,
        context: &Context,
        visit: &mut dyn FnMut(Site, Option<i64>) -> ControlFlow<()>,
    ) -> Result<(), Error> {
        let area = SiteBox { heights: None, ..area };
        let [across_x, across_y] = self.turned(self.pitch);
        area.check_cells([across_x, across_y, 1.0])?;
        let [x_cells, y_cells, _] = area.cells([across_x, across_y, 1.0])?;
        let [columns, rows] = self.turned([x_cells, y_cells]);
        for row in rows {
            // A shifted and jittered brick's middle may lie two columns on.
            let sites = (columns.start() - 1..=*columns.end()).map(|column| self.site_of([column, row, 0]));
            let mut inside = sites.filter(|site| area.holds([site.x, site.y, 0.0]));
            if context.should_stop() || inside.any(|site| visit(site, None).is_break()) {
                break;
            }
        }
        Ok(())
    }

    fn site_spacing(&self) -> Option<f64> {
        Some((self.pitch[0] * self.pitch[1]).sqrt())
    }

    fn check_blend_width(&self, width: f64) -> Result<(), Error> {
        self.check_width(width)
    }

    fn blend(&self, at: Samples<'_>, width: f64, out: &mut BlendLayers, _: &Context) {
        out.fill_sparse(self, &|cell| self.site_of(cell), width, at);
    }
}

impl Blendable for Tiling {
    fn seed(&self) -> Seed {
        self.seed
    }

    fn dims(&self) -> usize {
        2
    }

    fn wrap(&self, axis: usize) -> Option<Wrap> {
        self.turned(self.wraps).get(axis).copied().flatten()
    }

    fn moves(&self) -> bool {
        false
    }

    fn find_owners(&self, points: Points<'_>, out: &mut [Cell]) {
        for ((owner, &x), &y) in out.iter_mut().zip(points.x).zip(points.y) {
            *owner = self.find(x, y).map_or(NOWHERE, |Found { tile: [column, row], .. }| [column, row, 0]);
        }
    }

    fn sort_key(&self, owner: Cell) -> i64 {
        if owner == NOWHERE { i64::MAX } else { self.site_of(owner).id }
    }
}
