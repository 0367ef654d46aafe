//! Where the capitals of each level stand.

use super::cascade::Cascade;
use super::model::{LAST_LAYER, Model, TOP_LAYER};
use super::patch::{NO_OWNER, Patch};
use crate::Points;
use crate::hash::{Key, Kind, finish_one, unit};
use crate::regions::site::{Cell, NO_REGION, NOWHERE, Site, lattice_id, listed_cell, row_of};
use crate::regions::site_set::BEYOND_ROWS;
use crate::tiles::area::Area;
use crate::tiles::input::FieldInput;

/// A lattice's capital keeps this many of the 16 nodes along its cell clear on each side, so that no two stand together.
const CLEAR_NODES: u32 = 2;

/// A province's capital has this many nodes of its country on every side, since finer layers move the country's border.
const INLAND_NODES: usize = 2;

#[derive(Clone, Copy, Debug)]
pub(super) struct Capital {
    /// Its cell tells it from all other capitals of its level, and orders them where they tie.
    pub(super) site: Site,
    /// The capital of the level above whose land it stands in: its cell, and its id.
    pub(super) parent: (Cell, i64),
    /// A node that it stands on, and that node's layer.
    anchor: ([i64; 2], u32),
}

impl Capital {
    /// Stands for the land that no capital owns. It sorts before all others.
    pub(super) const NONE: Self = Self {
        site: Site {
            id: NO_REGION,
            x: f64::NAN,
            y: f64::NAN,
            z: f64::NAN,
            random: f64::NAN,
            layer: 0,
            cell: NOWHERE,
            t: 0.0,
        },
        parent: (NOWHERE, NO_REGION),
        anchor: ([i64::MIN; 2], LAST_LAYER),
    };

    /// The node of a layer that lies on it, or else to its south-west.
    pub(super) fn node(&self, layer: u32) -> [i64; 2] {
        let (node, own) = self.anchor;
        node.map(|node| if layer < own { node >> (own - layer) } else { node << (layer - own) })
    }

    /// The index of that node, if it is in the area.
    pub(super) fn index_in(&self, area: Area, layer: u32) -> Option<usize> {
        let (node, end) = (self.node(layer), area.end());
        let is_inside = (0..2).all(|axis| (area.corner[axis]..end[axis]).contains(&node[axis]));
        (is_inside && self.site.cell != NOWHERE).then(|| area.index(node))
    }
}

impl Model {
    fn capital_hash(&self, level: u32, cell: Cell) -> u32 {
        let wrapped = [0, 1].map(|axis| self.wrapped(level, axis, cell[axis]));
        Key::new(self.settings.seed, Kind::Capital, level).cell(wrapped)
    }

    fn site(&self, level: u32, cell: Cell, [x, y]: [f64; 2]) -> Site {
        let id = row_of(cell).map_or_else(
            || {
                let wrapped = [self.wrapped(level, 0, cell[0]), self.wrapped(level, 1, cell[1]), 0];
                lattice_id(wrapped, 2) | if self.settings.list.is_some() { BEYOND_ROWS } else { 0 }
            },
            i64::from,
        );
        let random = unit(finish_one(!self.capital_hash(level, cell)));
        Site { id, x, y, z: 0.0, random, layer: level, cell, t: 0.0 }
    }

    /// The capital that a cell of a level's lattice may have.
    fn lattice_capital(&self, level: u32, cell: Cell) -> Capital {
        let (hash, layer) = (self.capital_hash(level, cell), TOP_LAYER + level);
        let place = |bits: u32| CLEAR_NODES + (((bits & 0xffff) * (17 - 2 * CLEAR_NODES)) >> 16);
        let node = [0, 1].map(|axis| (cell[axis] << TOP_LAYER) + i64::from(place(hash >> (16 * axis))));
        let site = self.site(level, cell, node.map(|node| node as f64 * self.cell(layer)));
        Capital { site, anchor: (node, layer), ..Capital::NONE }
    }

    /// The listed capitals on the nodes of an area, by rising row.
    pub(super) fn listed_capitals(&self, layer: u32, area: Area) -> Vec<Capital> {
        let Some(list) = &self.settings.list else { return Vec::new() };
        let around = area.grown(1);
        let [[x0, y0], [x1, y1]] =
            [around.corner, around.end()].map(|node| node.map(|node| node as f64 * self.cell(layer)));
        let rows = list.tree_at(0.0).map_or_else(Vec::new, |tree| tree.rows_in([x0, y0, x1, y1]));
        let capitals =
            rows.into_iter().map(|row| self.listed_capital(row, list.position_at(row as usize, 0.0)));
        capitals.filter(|capital| capital.index_in(area, layer).is_some()).collect()
    }

    pub(super) fn listed_capital(&self, row: u32, position: [f64; 2]) -> Capital {
        Capital {
            site: self.site(0, listed_cell(row), position),
            anchor: (self.anchor_of(position), LAST_LAYER),
            ..Capital::NONE
        }
    }

    /// A capital as the capital of its own province, one level down.
    pub(super) fn as_province_capital(&self, capital: &Capital) -> Capital {
        let Site { id, x, y, layer, cell, .. } = capital.site;
        if cell == NOWHERE {
            return *capital;
        }
        let [column, row] = capital.node(layer + 1);
        let own = if row_of(cell).is_some() { cell } else { [column, row, 0] };
        Capital { site: self.site(layer + 1, own, [x, y]), parent: (cell, id), ..*capital }
    }
}

impl Cascade<'_> {
    /// The capitals of a level that stand on an area of its top layer, in the order of their cells.
    pub(super) fn capitals(&self, level: u32, area: Area) -> Vec<Capital> {
        let (model, top) = (self.model, self.model.top + level);
        if level == 0 && model.settings.list.is_some() {
            return model.listed_capitals(top, area);
        }
        let [[west, south], [east, north]] =
            [area.corner, area.end()].map(|node| node.map(|node| node >> model.top));
        let cells = (west..=east).flat_map(|column| (south..=north).map(move |row| [column, row, 0]));
        let mut capitals: Vec<Capital> = cells.map(|cell| model.lattice_capital(level, cell)).collect();
        capitals.retain(|capital| capital.index_in(area, top).is_some());
        let mut inherited = Vec::new();
        if level > 0 {
            // It reaches a whole cell of the lattice further, to see each inherited capital that displaces one of these capitals.
            let outer = self.patch(level - 1, top, area.grown(1 << model.top));
            let is_home = |&(capital, label): &(&Capital, u16)| {
                capital.index_in(outer.area, top).is_some_and(|index| outer.label(index) == label)
            };
            inherited.extend(
                outer
                    .capitals
                    .iter()
                    .zip(0..)
                    .filter(is_home)
                    .map(|(capital, _)| model.as_province_capital(capital)),
            );
            let mut taken: Vec<[i64; 2]> = inherited.iter().map(|capital| capital.node(level)).collect();
            taken.sort_unstable();
            capitals.retain_mut(|capital| {
                taken.binary_search(&capital.node(level)).is_err() && capital.settle_inland(&outer, top)
            });
            inherited.retain(|capital| capital.index_in(area, top).is_some());
        }
        if let Some(habitable) = &model.settings.habitable {
            let mut numbers = self.read_at(level, &**habitable, &capitals).into_iter();
            capitals.retain(|_| numbers.next().is_some_and(|number| number != 0.0));
        }
        capitals.extend(inherited);
        sort(&mut capitals);
        capitals
    }

    /// A field at each of some capitals. With a period it is read in the first one, so that all copies agree.
    ///
    /// The pixel is that of the level's top layer, so eroded land shares its tiles with the cost.
    pub(super) fn read_at(&self, level: u32, input: &dyn FieldInput, capitals: &[Capital]) -> Vec<f64> {
        let model = self.model;
        let position = |axis: usize, capital: &Capital| match (model.wraps[axis], capital.anchor) {
            (Some(_), (node, layer)) => model.wrapped(layer, axis, node[axis]) as f64 * model.cell(layer),
            (None, _) => [capital.site.x, capital.site.y][axis],
        };
        let [x, y] =
            [0, 1].map(|axis| capitals.iter().map(|capital| position(axis, capital)).collect::<Vec<_>>());
        let mut numbers = vec![0.0; capitals.len()];
        input.batch(
            Points::new(&x, &y).time(self.time).pixel(model.cell(model.top + level)),
            &mut numbers,
            self.context,
        );
        numbers
    }
}

impl Capital {
    /// Takes the owner of the land around it for its parent. It fails if that land has several owners, or none.
    fn settle_inland(&mut self, outer: &Patch, layer: u32) -> bool {
        let own = outer.label(outer.area.index(self.node(layer)));
        let parent = outer.capitals[usize::from(own)].site;
        self.parent = (parent.cell, parent.id);
        let around = Area::square(self.node(layer), 1).grown(INLAND_NODES);
        own != NO_OWNER && outer.area.rows(around).flatten().all(|index| outer.label(index) == own)
    }
}

/// Puts capitals in the order of their cells, and drops repeats.
#[inline(never)]
pub(super) fn sort(capitals: &mut Vec<Capital>) {
    capitals.sort_unstable_by_key(|capital| capital.site.cell);
    capitals.dedup_by_key(|capital| capital.site.cell);
}
