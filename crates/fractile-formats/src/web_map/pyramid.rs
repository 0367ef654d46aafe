//! Which tiles a map has, and which samples each tile has.

use std::f64::consts::PI;

use fractile::{Error, Grid};
use pmtiles::{TileCoord, TileId};

/// A square of the Web Mercator map: the `z/x/y` of a tile's address, with rows counted from the north.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MapTile(pub(super) TileCoord);

impl MapTile {
    /// The deepest zoom that web maps show.
    pub const MAX_ZOOM: u8 = 24;

    /// The tile, if that zoom has such a column and row.
    pub fn new(zoom: u8, x: u32, y: u32) -> Option<Self> {
        TileCoord::new(zoom, x, y).ok().filter(|_| zoom <= Self::MAX_ZOOM).map(Self)
    }

    /// Its zoom, at which the map is `2^zoom` tiles wide.
    pub fn zoom(self) -> u8 {
        self.0.z()
    }

    /// Its column and its row.
    pub fn place(self) -> [u32; 2] {
        [self.0.x(), self.0.y()]
    }

    /// The longitude and latitude that lie these shares of the way east and south across it.
    pub(super) fn degrees(self, east: f64, south: f64) -> [f64; 2] {
        let centred = |index: u32, share: f64| (f64::from(index) + share) / f64::from(1 << self.zoom()) - 0.5;
        let northing = -2.0 * PI * centred(self.0.y(), south);
        [360.0 * centred(self.0.x(), east), northing.sinh().atan().to_degrees()]
    }
}

/// One tile that shows a square of a world, and all tiles under it down to some zoom.
///
/// Each zoom is one grid with the root's origin and half the step of the zoom above, so its tiles match exactly,
/// and `pixel` shrinks as the map is zoomed.
///
/// ```
/// use fractile::Grid;
/// use fractile_formats::{MapTile, Pyramid};
///
/// let earth = MapTile::new(0, 0, 0).unwrap();
/// let pyramid = Pyramid::new(earth, &Grid::new(512, 512).with_step(8.0), 2)?;
/// let (last, grid) = pyramid.tiles().last().unwrap();
/// assert_eq!((pyramid.tile_count(), last.zoom()), (1 + 4 + 16, 2));
/// assert_eq!(grid, Grid::new(512, 512).with_step(2.0).with_offset(3 * 512, 0));
/// # Ok::<(), fractile::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pyramid {
    pub(super) root: MapTile,
    pub(super) grid: Grid,
    pub(super) max_zoom: u8,
}

impl Pyramid {
    /// The most zooms under the root. An archive's index is held in memory, and this is 5.6 million tiles.
    pub const MAX_DEPTH: u8 = 11;

    /// The pyramid whose `root` tile has the samples of `grid`.
    ///
    /// # Errors
    /// If the grid is not one square slice, or `max_zoom` is above the root or past either limit.
    pub fn new(root: MapTile, grid: &Grid, max_zoom: u8) -> Result<Self, Error> {
        let ([columns, rows, slices], first) = (grid.size, root.zoom());
        let last = MapTile::MAX_ZOOM.min(first + Self::MAX_DEPTH);
        let problem = if columns != rows || slices != 1 || columns == 0 {
            "a map's tile is one square of samples".to_owned()
        } else if !(first..=last).contains(&max_zoom) {
            format!(
                "under a root at zoom {first}, the last zoom is from {first} to the limit of {last}, not {max_zoom}"
            )
        } else {
            return Ok(Self { root, grid: *grid, max_zoom });
        };
        Err(Error::Invalid(problem))
    }

    /// How many tiles there are.
    pub fn tile_count(&self) -> u64 {
        tiles_above(self.max_zoom - self.root.zoom() + 1)
    }

    /// The samples of all tiles at the last zoom.
    pub fn finest(&self) -> Grid {
        self.level(self.max_zoom - self.root.zoom())
    }

    /// Each tile and its samples, in the order that an archive keeps them: zoom by zoom, along a Hilbert curve.
    pub fn tiles(&self) -> impl Iterator<Item = (MapTile, Grid)> {
        let (root, side) = (self.root.0, self.grid.size[0]);
        // The curve covers all that is under a tile before it moves on.
        let before = TileId::from(root).value() - tiles_above(root.z());
        (0..=self.max_zoom - root.z()).flat_map(move |depth| {
            let (level, count) = (self.level(depth), 1 << (2 * depth));
            let first = tiles_above(root.z() + depth) + before * count;
            (first..first + count).map(move |id| {
                let tile = TileCoord::from(TileId::new(id).expect("a zoom within the limit"));
                let [column, row] = [tile.x() - (root.x() << depth), tile.y() - (root.y() << depth)];
                let [left, top] = [column, row].map(|index| i64::from(index) * side as i64);
                (MapTile(tile), level.window(left, top, side, side))
            })
        })
    }

    fn level(&self, depth: u8) -> Grid {
        let (Grid { size: [side, ..], offset: [column, row, _], step, .. }, across) =
            (self.grid, 1_u32 << depth);
        let finer = self.grid.with_step(step / f64::from(across)).with_offset(column << depth, row << depth);
        finer.window(0, 0, side << depth, side << depth)
    }
}

/// The tiles in all zooms before this one.
fn tiles_above(zoom: u8) -> u64 {
    ((1 << (2 * zoom)) - 1) / 3
}
