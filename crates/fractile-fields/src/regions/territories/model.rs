//! The settings of some territories, and the cost of crossing their nodes.

use std::sync::Arc;

use crate::context::{Context, GeneratorId};
use crate::hash::{Key, Kind, finish_one};
use crate::lattice::{Wrap, check_size};
use crate::regions::list::SiteList;
use crate::tiles::area::Area;
use crate::tiles::input::{FieldInput, read_area};
use crate::{Detail, Error, Period, Points, Seed};

/// The top layer of level 0. Each level's top layer has 2^4 cells between its capitals.
pub(super) const TOP_LAYER: u32 = 4;

pub(super) const LAST_LAYER: u32 = 24;

/// The nodes along a side of a tile, in all but the coarse layers.
pub(super) const TILE_SIDE: usize = 128;

/// This many of a level's first layers have tiles of half that side. Their margins reach far, and larger tiles would
/// round that up, so that the cost would be read over several times the area.
const COARSE_LAYERS: u32 = 3;

/// The cost of a node is a whole number of these parts of the cost of easy ground.
const COST_PARTS: u32 = 8;

/// A cost is held between 1 and this.
const MOST_COST: f64 = 256.0;

/// A weight is held between these.
pub(super) const WEIGHTS: [f64; 2] = [0.25, 4.0];

/// The top layer of a list is made up to this many layers finer, if that gives each capital a node of its own.
const MOST_CROWDING: u32 = 2;

/// What territories are made from.
#[derive(Clone, Debug)]
pub struct TerritorySettings {
    /// The distance between capitals. A list has its own by default.
    pub size: Option<f64>,
    /// Capitals in place of the lattice's.
    pub list: Option<SiteList>,
    /// The cost of travel. With none, it is 1 everywhere.
    pub cost: Option<Arc<dyn FieldInput>>,
    /// The lattice has capitals only where this is not 0.
    pub habitable: Option<Arc<dyn FieldInput>>,
    /// It is read at each capital, and divides that capital's costs.
    pub weight: Option<Arc<dyn FieldInput>>,
    /// No weight is greater than this. A lower bound saves work, and changes no result.
    pub heaviest: f64,
    /// The finest layer.
    pub depth: Detail,
    /// The farthest that a territory reaches from its capital. The default is 4 sizes.
    pub range: Option<f64>,
    /// Distances to a border stop at this. The default is an eighth of the size.
    pub reach: Option<f64>,
    /// Chooses the world.
    pub seed: Seed,
    /// Makes the territories repeat.
    pub period: Period,
}

#[derive(Debug)]
pub(super) struct Model {
    pub(super) id: GeneratorId,
    pub(super) settings: TerritorySettings,
    pub(super) size: f64,
    /// In sizes.
    pub(super) range: f64,
    pub(super) reach: f64,
    /// The top layer of level 0.
    pub(super) top: u32,
    pub(super) wraps: [Option<Wrap>; 2],
    /// The nodes along a tile's side. It changes the speed, but no result.
    pub(super) tile_side: usize,
}

impl Model {
    pub(super) fn new(settings: TerritorySettings) -> Result<Self, Error> {
        let list = settings.list.as_ref();
        let size = check_size(settings.size.or(list.map(SiteList::spacing)).unwrap_or(f64::NAN))?;
        if let Detail::Fixed(depth) = settings.depth {
            Error::check_range("depth", depth.into(), TOP_LAYER.into(), LAST_LAYER.into())?;
        }
        if let Some(list) = list {
            check_list(list, size, settings.period)?;
        }
        let range =
            Error::check_range("range", settings.range.unwrap_or(4.0 * size), 0.0, 16.0 * size)? / size;
        let reach = Error::check_range("reach", settings.reach.unwrap_or(size / 8.0), 0.0, 32.0 * size)?;
        let [x, y, _] = settings.period.wraps(size)?;
        if [x, y].into_iter().flatten().any(|wrap| wrap.cells > 1 << 32) {
            return Err(Error::argument("period", "must be at most 2^32 times `size`"));
        }
        let (id, top) = (GeneratorId::unique(), TOP_LAYER);
        let mut model = Self { id, settings, size, range, reach, top, wraps: [x, y], tile_side: TILE_SIDE };
        let finest = match model.settings.depth {
            Detail::Fixed(depth) => depth.min(TOP_LAYER + MOST_CROWDING),
            Detail::Auto => TOP_LAYER + MOST_CROWDING,
        };
        while model.top < finest && model.has_crowded_capitals() {
            model.top += 1;
        }
        Ok(model)
    }

    /// Whether two listed capitals that lie apart share a node of the top layer. A long list is not looked through.
    fn has_crowded_capitals(&self) -> bool {
        let Some(list) = self.settings.list.as_ref().filter(|list| list.len() <= 1 << 12) else {
            return false;
        };
        let mut anchors: Vec<[i64; 2]> =
            (0..list.len()).map(|row| self.anchor_of(list.position_at(row, 0.0))).collect();
        let node = |anchor: &[i64; 2]| anchor.map(|node| node >> (LAST_LAYER - self.top));
        anchors.sort_unstable_by_key(node);
        anchors.windows(2).any(|pair| pair[0] != pair[1] && node(&pair[0]) == node(&pair[1]))
    }

    /// The range in nodes of a level's top layer. So each level has half the range of the one above.
    pub(super) fn range_in_nodes(&self) -> i64 {
        (self.range * f64::from(1_u32 << self.top)) as i64
    }

    pub(super) fn is_in_range(&self, capital: [i64; 2], node: [i64; 2]) -> bool {
        (node[0] - capital[0]).pow(2) + (node[1] - capital[1]).pow(2) <= self.range_in_nodes().pow(2)
    }

    pub(super) fn side_of_tiles(&self, level: u32, layer: u32) -> usize {
        self.tile_side >> u32::from(layer < self.top + level + COARSE_LAYERS)
    }

    pub(super) fn cell(&self, layer: u32) -> f64 {
        self.size / f64::from(1_u32 << layer)
    }

    /// The node of the last layer that lies on a position, or else to its south-west.
    pub(super) fn anchor_of(&self, position: [f64; 2]) -> [i64; 2] {
        // A position that was rounded to just before a node is on it.
        position.map(|at| (at / self.cell(LAST_LAYER) + 0.25).floor() as i64)
    }

    pub(super) fn reads_time(&self) -> bool {
        let TerritorySettings { cost, habitable, weight, .. } = &self.settings;
        [cost, habitable, weight].into_iter().flatten().any(|input| input.reads_time())
    }

    /// A node of a layer along one axis, moved into the first period if there is one.
    pub(super) fn wrapped(&self, layer: u32, axis: usize, node: i64) -> i64 {
        self.wraps[axis].map_or(node, |wrap| node.rem_euclid(wrap.cells << layer))
    }

    /// The costs of the nodes at these indices of an area, in [parts](COST_PARTS).
    pub(super) fn costs(
        &self,
        layer: u32,
        area: Area,
        indices: &[u32],
        time: f64,
        context: &Context,
    ) -> Vec<u32> {
        let (key, cell) = (Key::new(self.settings.seed, Kind::Travel, layer), self.cell(layer));
        let nodes = |axis: usize| {
            (area.corner[axis]..area.end()[axis]).map(move |node| self.wrapped(layer, axis, node))
        };
        let width = area.width as u32;
        let places: Vec<[u32; 2]> = indices.iter().map(|index| [index % width, index / width]).collect();
        let places = || places.iter().map(|place| place.map(|at| at as usize));
        let mut given = vec![1.0; indices.len()];
        if let Some(cost) = &self.settings.cost {
            if indices.len() == area.len() && self.wraps == [None; 2] {
                given = read_area(&**cost, area, cell, time, context);
            } else {
                let [x, y] = [0, 1].map(|axis| {
                    let positions: Vec<f64> = nodes(axis).map(|node| node as f64 * cell).collect();
                    places().map(|place| positions[place[axis]]).collect::<Vec<_>>()
                });
                cost.batch(Points::new(&x, &y).time(time).pixel(cell), &mut given, context);
            }
        }
        let [columns, rows] =
            [0, 1].map(|axis| nodes(axis).map(|node| key.axis_one(axis, node)).collect::<Vec<_>>());
        places()
            .zip(given)
            .map(|([column, row], cost)| node_cost(cost, finish_one(columns[column] ^ rows[row])))
            .collect()
    }
}

/// Whether the costs of some nearby nodes differ by more than their random parts can. The random scales differ by
/// a factor of less than 2, and the random addition is less than 64.
pub(super) fn is_uneven(least: u32, most: u32) -> bool {
    most > 2 * least + 64
}

/// What a piece of border between two nodes of these costs counts for, when a border is trimmed. A piece beside the dearest
/// ground counts for about a ninth of one on easy ground.
pub(super) fn border_weight(cost: u32, other_cost: u32) -> u32 {
    (1 << 20) / (256 + cost + other_cost)
}

/// The user's cost with its random part, in [parts](COST_PARTS). NaN is the dearest.
///
/// Most nodes get a little added, and a few get a lot. Borders then wander from one of those to the next, as a
/// watershed does between peaks. Dearer ground is also scaled at random, so that it has ragged borders too.
#[inline]
pub(super) fn node_cost(cost: f64, random_bits: u32) -> u32 {
    let cost = if cost < MOST_COST { cost.max(1.0) } else { MOST_COST };
    let extra = ((cost - 1.0) * f64::from(COST_PARTS)) as u32;
    let [low, high] = [random_bits & 0xff, (random_bits >> 8) & 0xff];
    // What is added is from 0 to 63, and the scale is from 0.69 to 1.31, in 256ths.
    let (added, scale) = ((low * low * low * low) >> 26, 176 + high * 5 / 8);
    1 + added + ((extra * scale) >> 8)
}

fn check_list(list: &SiteList, size: f64, period: Period) -> Result<(), Error> {
    if period != Period::default() {
        return Err(Error::argument("period", "cannot be used with a list of sites"));
    }
    if list.moves() {
        return Err(Error::argument("sites", "cannot move, since territories grow from them"));
    }
    if list.bounds().iter().any(|side| side.abs() > 1e11 * size) {
        return Err(Error::argument("sites", "must lie within 1e11 times `size` of the origin"));
    }
    Ok(())
}
