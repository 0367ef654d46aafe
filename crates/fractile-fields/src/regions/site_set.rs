//! The members of a site, whether it is from a lattice or from a list.

use super::lattice::Layer;
use super::list::SiteList;
use super::site::{Cell, Site, listed_cell, row_of};
use super::site_box::SiteBox;
use crate::Error;

/// Where a layer has both kinds of site, this bit keeps the ids of lattice sites apart from the rows of the
/// list.
pub(super) const BEYOND_ROWS: i64 = 1 << 52;

/// All the sites of one layer.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SiteSet<'a> {
    pub(crate) layer: &'a Layer,
    /// In layer 0, listed sites replace the lattice's. In every other layer they are added to them.
    pub(crate) list: Option<&'a SiteList>,
}

impl<'a> SiteSet<'a> {
    /// Whether any site's position depends on the time.
    pub(crate) fn moves(self) -> bool {
        self.layer.placement.drift != 0.0 || self.list.is_some_and(SiteList::moves)
    }

    pub(crate) fn has_lattice(self) -> bool {
        self.list.is_none() || self.layer.number > 0
    }

    #[inline(always)]
    pub(crate) fn id(self, cell: Cell) -> i64 {
        if self.list.is_none() {
            return self.layer.id(cell);
        }
        match row_of(cell) {
            Some(row) => row.into(),
            None => BEYOND_ROWS | self.layer.id(cell),
        }
    }

    #[inline]
    pub(crate) fn position(self, cell: Cell, t: f64) -> [f64; 3] {
        if let Some(list) = self.list
            && let Some(row) = row_of(cell)
        {
            let [x, y] = list.position_at(row as usize, t);
            return [x, y, 0.0];
        }
        self.layer.position(cell, t)
    }

    /// All the members of one site at time `t`.
    pub(crate) fn site(self, cell: Cell, t: f64) -> Site {
        let [x, y, z] = self.position(cell, t);
        let t = if self.list.is_some_and(SiteList::moves) { t } else { 0.0 };
        Site {
            id: self.id(cell),
            x,
            y,
            z,
            random: self.layer.random(cell),
            layer: self.layer.number,
            cell,
            t,
        }
    }

    /// The sites in a box. Those of the list come first, in order of row, and then those of the lattice.
    pub(crate) fn sites_in(self, area: SiteBox, t: f64) -> Result<impl Iterator<Item = Site> + 'a, Error> {
        area.check()?;
        if self.moves() {
            Error::check_range("time", t, -1e100, 1e100)?;
        }
        let rows = match self.list.and_then(|list| list.tree_at(t)) {
            Some(tree) => tree.rows_in(area.bounds),
            None => Vec::new(),
        };
        let lattice_cells = if self.has_lattice() { Some(self.layer.cells_in(area, t)?) } else { None };
        let cells = rows.into_iter().map(listed_cell).chain(lattice_cells.into_iter().flatten());
        Ok(cells.map(move |cell| self.site(cell, t)))
    }
}
