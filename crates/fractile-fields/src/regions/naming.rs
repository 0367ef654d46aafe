//! The members of a site, whether it is a lattice's or a list's.

use super::bounds::check_bounds;
use super::layer::Layer;
use super::list::SiteList;
use super::site::{Cell, Site, listed, row_of};
use crate::Error;

/// Keeps the ids of lattice sites apart from the rows of a list, where a level has both.
const BEYOND_ROWS: i64 = 1 << 52;

/// The sites of one layer.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Naming<'a> {
    pub(crate) layer: &'a Layer,
    /// Replaces the lattice in layer 0, and joins it in the others.
    pub(crate) list: Option<&'a SiteList>,
}

impl<'a> Naming<'a> {
    /// Whether time matters.
    pub(crate) fn moves(self) -> bool {
        self.layer.placement.drift != 0.0 || self.list.is_some_and(SiteList::moves)
    }

    #[inline(always)]
    pub(crate) fn id(self, cell: Cell) -> i64 {
        match self.list {
            Some(_) => row_of(cell).map_or_else(|| BEYOND_ROWS | self.layer.id(cell), i64::from),
            None => self.layer.id(cell),
        }
    }

    #[inline]
    pub(crate) fn position(self, cell: Cell, t: f64) -> [f64; 3] {
        match self.list.zip(row_of(cell)) {
            Some((list, row)) => {
                let [x, y] = list.place(row as usize, t);
                [x, y, 0.0]
            }
            None => self.layer.position(cell, t),
        }
    }

    pub(crate) fn site(self, cell: Cell, t: f64) -> Site {
        let ([x, y, z], random) = (self.position(cell, t), self.layer.random(cell));
        let t = if self.list.is_some_and(SiteList::moves) { t } else { 0.0 };
        Site { id: self.id(cell), x, y, z, random, layer: self.layer.number, cell, t }
    }

    /// The sites in a box: those of the list by row, and then those of the lattice.
    pub(crate) fn sites(self, bounds: [f64; 4], t: f64) -> Result<impl Iterator<Item = Site> + 'a, Error> {
        check_bounds(bounds)?;
        if self.moves() {
            Error::check_range("time", t, -1e100, 1e100)?;
        }
        let rows = self.list.and_then(|list| list.tree(t)).map(|tree| tree.rows_in(bounds));
        let has_lattice = self.list.is_none() || self.layer.number > 0;
        let cells = has_lattice.then(|| self.layer.cells_in(bounds, t)).transpose()?;
        let cells = rows.into_iter().flatten().map(listed).chain(cells.into_iter().flatten());
        Ok(cells.map(move |cell| self.site(cell, t)))
    }
}
