//! The flags that cut an exported terrain into tiles.

use fractile_formats::{Engine, Tiling};

use crate::failure::{Failure, Result, refuse};
use crate::flags::{MAX_SAMPLES, Size};

const MAX_TILES: usize = 1 << 14;

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Tiles")]
pub(super) struct TileFlags {
    /// Cut the terrain into this many columns and rows of tiles
    #[arg(long, value_name = "CxR", value_parser = Size::parse)]
    tiles: Option<Size>,

    /// The samples along a tile's side, in place of --size
    #[arg(long, value_name = "N", value_parser = Size::parse)]
    tile_size: Option<Size>,

    /// Whether both neighbours hold the row between them [default: shared, but apart for Godot's regions, whose side is a power of two]
    #[arg(long, ignore_case = true)]
    edges: Option<Edges>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
enum Edges {
    Shared,
    Apart,
}

impl TileFlags {
    /// The tiles of a terrain, whose size in all may be given.
    pub(super) fn tiling(&self, engine: Engine, whole: Option<Size>) -> Result<Tiling> {
        let [count, tile, whole] = [self.tiles, self.tile_size, whole].map(|size| match size {
            Some(Size { slices: Some(_), .. }) => {
                Err(Failure::BadInput("a terrain has no slices".to_owned()))
            }
            _ => Ok(size.map(|size| [size.columns, size.rows])),
        });
        let (count, tile, whole) = (count?, tile?, whole?);
        if count.is_some_and(|[across, down]| across * down > MAX_TILES) {
            refuse!("that is past the limit of {MAX_TILES} tiles");
        }
        let tiling = match (count, tile, whole) {
            (None, None, Some(whole)) => self.of(engine, [1, 1], whole)?,
            (Some(count), None, Some(whole)) => self.dividing(engine, count, whole)?,
            _ => self.of(engine, count.unwrap_or([1, 1]), tile.unwrap_or([engine.usual_side(); 2]))?,
        };
        let made @ Size { columns, rows, .. } = size(&tiling);
        if whole.is_some_and(|whole| whole != [columns, rows]) {
            refuse!("`--tiles` and `--tile-size` make {columns}x{rows} samples in all; leave `--size` out");
        }
        if made.samples() > MAX_SAMPLES {
            refuse!("{columns}x{rows} is past the limit of {MAX_SAMPLES} samples");
        }
        Ok(tiling)
    }

    fn of(&self, engine: Engine, count: [usize; 2], tile: [usize; 2]) -> Result<Tiling> {
        let shared = self.edges.map_or(engine.shares_edges(tile[0]), |edges| edges == Edges::Shared);
        Tiling::new(engine, count, tile, shared).map_err(|error| Failure::BadInput(error.to_string()))
    }

    /// The `count` tiles that make up `whole`.
    fn dividing(&self, engine: Engine, count: [usize; 2], whole: [usize; 2]) -> Result<Tiling> {
        let mut near = Vec::new();
        for overlap in [1, 0] {
            let [across, down] = [0, 1].map(|axis| (whole[axis] - overlap) / count[axis] + overlap);
            let square = |side| self.of(engine, count, [side; 2]).ok();
            match self.of(engine, count, [across, down]) {
                Ok(tiling) => near.push(tiling),
                Err(_) => near.extend(engine.nearest_sides(across).into_iter().filter_map(square)),
            }
        }
        if let Some(tiling) = near.iter().find(|tiling| tiling.size() == whole) {
            return Ok(*tiling);
        }
        if near.is_empty() {
            // The size is not what is wrong.
            return self.of(engine, count, [engine.usual_side(); 2]);
        }
        let mut sizes: Vec<[usize; 2]> = near.iter().map(Tiling::size).collect();
        sizes.sort_unstable();
        sizes.dedup();
        let by = |[columns, rows]: [usize; 2]| format!("{columns}x{rows}");
        refuse!(
            "{} samples do not make {} tiles that {engine:?} takes; the nearest that do are {}, or give `--tile-size`",
            by(whole),
            by(count),
            sizes.into_iter().map(by).collect::<Vec<_>>().join(" or ")
        )
    }
}

pub(super) fn size(tiling: &Tiling) -> Size {
    let [columns, rows] = tiling.size();
    Size { columns, rows, slices: None }
}
