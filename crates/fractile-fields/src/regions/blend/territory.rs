//! What a blend needs to know of the regions that it weighs.

use crate::lattice::Wrap;
use crate::regions::canvas::Canvas;
use crate::regions::kernel::Samples;
use crate::regions::site::Cell;
use crate::regions::views::Regions;
use crate::{Error, Points, Seed};

pub(crate) trait Territory {
    /// Places the blend's points.
    fn seed(&self) -> Seed;

    fn dims(&self) -> usize;

    /// The period of one of its axes.
    fn wrap(&self, axis: usize) -> Option<Wrap>;

    /// Whether time matters.
    fn moves(&self) -> bool;

    /// Writes what stands for the region of each point.
    fn find_owners(&self, points: Points<'_>, out: &mut [Cell]);

    /// A sample's regions are listed in the order of this.
    fn rank(&self, owner: Cell) -> i64;

    /// The scattered points repeat too, so a period must hold a few of them, and a countable number.
    fn check_width(&self, width: f64) -> Result<(), Error> {
        let periods = (0..self.dims()).filter_map(|axis| Some(self.wrap(axis)?.length));
        let narrowed = |[low, high]: [f64; 2], period: f64| [low.max(period * 1e-15), high.min(period)];
        let [low, high] = periods.fold([1e-100, 1e100], narrowed);
        Error::check_range("width", width, low, high).map(|_| ())
    }
}

/// Regions that belong to sites.
pub(crate) struct Sited<'a>(pub(crate) &'a dyn Regions);

impl Territory for Sited<'_> {
    fn seed(&self) -> Seed {
        self.0.seed()
    }

    fn dims(&self) -> usize {
        self.0.naming().layer.placement.dims
    }

    fn wrap(&self, axis: usize) -> Option<Wrap> {
        self.0.naming().layer.rulers[axis].wrap
    }

    fn moves(&self) -> bool {
        self.0.naming().moves()
    }

    fn find_owners(&self, points: Points<'_>, out: &mut [Cell]) {
        self.0.draw(Samples::Points(points), Canvas { cells: Some(out), ..Canvas::default() });
    }

    fn rank(&self, owner: Cell) -> i64 {
        self.0.naming().id(owner)
    }
}
