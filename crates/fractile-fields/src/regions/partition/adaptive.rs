//! Finds the owner of one point from coarse to fine, and stops as soon as it is certain.

use super::descent::FinestCells;
use super::fill::PartitionBuffers;
use super::generator::{Partition, check_layer};
use super::stack::LayerStack;
use crate::regions::label::cell_of;
use crate::regions::lattice::LocatedAxis;
use crate::regions::plane::xy;
use crate::regions::site::{NO_CELL, Site};
use crate::{Detail, Error, Point};

/// The answer of [`Partition::adaptive`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Adaptive {
    /// The site that owns the point at the greatest depth allowed.
    pub site: Site,
    /// Whether it is known to own the point at every greater depth too.
    pub certain: bool,
    /// The finest layer that had to be looked at.
    pub depth: u32,
}

impl Partition {
    /// The owner of a point at depth `max_depth`, whatever depth the partition was built with.
    ///
    /// It works from coarse to fine, and stops at the first layer in which all the sites that the
    /// point could descend from are in one region. `None` where there is no region. A partition
    /// of space always goes to `max_depth`.
    ///
    /// # Errors
    /// If `max_depth` is less than the level or greater than 40.
    pub fn adaptive(&self, point: impl Into<Point>, max_depth: u32) -> Result<Option<Adaptive>, Error> {
        let point = point.into();
        let depth = check_layer("max_depth", max_depth, self.level, Self::MAX_DEPTH)?;
        if !self.is_solid()
            && let Some(certain) =
                self.with_stack(point.t, depth, |stack| certain_owner(stack, point)).flatten()
        {
            return Ok(Some(certain));
        }
        let site = Self { depth: Detail::Fixed(max_depth), ..self.clone() }.site(point);
        Ok(site.map(|site| Adaptive { site, certain: false, depth: max_depth }))
    }
}

/// The owner of a point, if the window around it has only one label by the time that it reaches the finest
/// layer.
fn certain_owner(stack: LayerStack<'_>, point: Point) -> Option<Adaptive> {
    let mut located = LocatedAxis::default();
    let cell = xy(|axis| {
        stack.finest().axes[axis].locate_all(&[[point.x, point.y][axis]], &mut located);
        located.cells[0]
    });
    if cell.contains(&NO_CELL) || stack.depth < stack.first_layer() {
        return None;
    }
    PartitionBuffers::with(|PartitionBuffers { descent, .. }| {
        if !descent.start(stack, FinestCells { low: cell, high: cell }, usize::MAX) {
            return None;
        }
        let owner = cell_of(descent.window.sole_label()?, &descent.cells);
        Some(Adaptive {
            site: stack.owners().site(owner, point.t),
            certain: true,
            depth: descent.layer as u32,
        })
    })
}
