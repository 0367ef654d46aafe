//! The owners of the nodes of an area.

use super::capitals::{self, Capital};
use super::model::TILE_SIDE;
use crate::context::Tile;
use crate::regions::site::Cell;
use crate::tiles::area::Area;

/// The label of a node that no capital owns.
pub(super) const NO_OWNER: u16 = 0;

/// How many labels are compared at once, in case they are all the same.
const RUN: usize = 16;

/// A node's *label* is the index of its owner among the capitals.
///
/// The capitals are in the order of their cells, so a tie between two labels falls the same way in every patch.
#[derive(Debug)]
pub(super) struct Patch {
    pub(super) area: Area,
    /// The first is [`Capital::NONE`].
    pub(super) capitals: Vec<Capital>,
    /// There is only one if all nodes have one owner.
    pub(super) labels: Vec<u16>,
}

impl Tile for Patch {
    fn heap_bytes(&self) -> usize {
        self.capitals.capacity() * size_of::<Capital>() + self.labels.capacity() * size_of::<u16>()
    }

    /// The cost is read over a far wider area for a coarse tile than any view of it shows.
    fn is_costly(&self) -> bool {
        self.area.width < TILE_SIDE
    }
}

impl Patch {
    pub(super) fn uniform(area: Area, owner: Capital) -> Self {
        let mut capitals = vec![Capital::NONE, owner];
        capitals::sort(&mut capitals);
        Self { area, labels: vec![capitals.len() as u16 - 1], capitals }
    }

    /// Keeps only the capitals that own a node. `labels` index `capitals`, which are in order and start with none.
    pub(super) fn new(area: Area, capitals: &[Capital], labels: &[u16]) -> Self {
        let mut renumbered = vec![None; capitals.len()];
        renumbered[0] = Some(NO_OWNER);
        let (runs, rest) = labels.as_chunks::<RUN>();
        for used in runs.iter().map(|run| if is_uniform(run) { &run[..1] } else { run }).chain([rest]) {
            used.iter().for_each(|&label| renumbered[usize::from(label)] = Some(NO_OWNER));
        }
        let mut kept = Vec::new();
        for (number, capital) in renumbered.iter_mut().zip(capitals).filter(|(number, _)| number.is_some()) {
            *number = Some(kept.len() as u16);
            kept.push(*capital);
        }
        let mut labels = if is_uniform(labels) { &labels[..1] } else { labels }.to_vec();
        renumber(&mut labels, |label| renumbered[label].unwrap_or(NO_OWNER));
        Self { area, capitals: kept, labels }
    }

    /// The patch of an area that `tiles` cover. Its capitals are all of theirs, and the `others`.
    pub(super) fn assemble(area: Area, tiles: &[&Self], others: &[Capital]) -> Self {
        let mut capitals: Vec<Capital> =
            tiles.iter().flat_map(|tile| &tile.capitals).chain(others).copied().collect();
        capitals::sort(&mut capitals);
        let mut whole = Self { area, capitals, labels: vec![NO_OWNER; area.len()] };
        for tile in tiles {
            let renumbered: Vec<u16> = tile
                .capitals
                .iter()
                .map(|capital| whole.label_of(capital.site.cell).unwrap_or(NO_OWNER))
                .collect();
            let part = area.overlap(tile.area);
            for (to, from) in area.rows(part).zip(tile.area.rows(part)) {
                match tile.labels[..] {
                    [only] => whole.labels[to].fill(renumbered[usize::from(only)]),
                    _ => {
                        let labels = &mut whole.labels[to];
                        labels.copy_from_slice(&tile.labels[from]);
                        renumber(labels, |label| renumbered[label]);
                    }
                }
            }
        }
        whole
    }

    #[inline(always)]
    pub(super) fn label(&self, index: usize) -> u16 {
        *self.labels.get(index).unwrap_or(&self.labels[0])
    }

    pub(super) fn label_of(&self, cell: Cell) -> Option<u16> {
        self.capitals.binary_search_by_key(&cell, |capital| capital.site.cell).ok().map(|label| label as u16)
    }

    /// The owner of all the nodes, if they have only one.
    pub(super) fn sole_owner(&self) -> Option<&Capital> {
        is_uniform(&self.labels).then(|| &self.capitals[usize::from(self.labels[0])])
    }
}

/// Replaces each label with its new number. Most runs have one owner, and so need only one lookup.
#[inline(always)]
fn renumber(labels: &mut [u16], number_of: impl Fn(usize) -> u16) {
    let one_by_one = |run: &mut [u16]| run.iter_mut().for_each(|label| *label = number_of((*label).into()));
    let (runs, rest) = labels.as_chunks_mut::<RUN>();
    for run in runs {
        if is_uniform(run) {
            *run = [number_of(run[0].into()); RUN];
        } else {
            one_by_one(run);
        }
    }
    one_by_one(rest);
}

/// It has no early exit, so that it is vectorised.
#[inline(always)]
fn is_uniform(labels: &[u16]) -> bool {
    let [any, all] = labels.iter().fold([0, u16::MAX], |[any, all], label| [any | label, all & label]);
    any == all
}
