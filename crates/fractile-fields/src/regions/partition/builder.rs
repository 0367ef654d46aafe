//! Checks a partition's arguments, and lays out its layers.

use super::generator::{Partition, check_layer};
use crate::context::GeneratorId;
use crate::hash::Kind;
use crate::lattice::check_size;
use crate::regions::lattice::{LatticeAxis, Layer, Placement};
use crate::regions::list::SiteList;
use crate::{Detail, Error, Period, Seed};

/// The settings of a [`Partition`].
#[derive(Clone, Debug)]
#[must_use = "a builder does nothing until it is built"]
pub struct PartitionBuilder {
    list: Option<SiteList>,
    size: f64,
    reach: Option<f64>,
    seed: Seed,
    depth: Detail,
    dims: u32,
    period: Period,
}

impl Partition {
    /// Starts a partition whose regions are about `size` across.
    pub fn builder(size: f64) -> PartitionBuilder {
        PartitionBuilder {
            list: None,
            size,
            reach: None,
            seed: Seed::default(),
            depth: Detail::Fixed(8),
            dims: 2,
            period: Period::default(),
        }
    }

    /// Starts a partition whose layer 0 is these sites, and whose ids are their rows.
    ///
    /// They count as sites of every finer layer too, and win ties there, so each lies in its own
    /// region however close two are. A new seed gives new borders around the same capitals. The
    /// default size is twice the mean spacing, `2 * sqrt(area / count)`, of the list's bounds.
    pub fn of_sites(list: SiteList) -> PartitionBuilder {
        PartitionBuilder { list: Some(list.clone()), ..Self::builder(2.0 * list.spacing()) }
    }
}

impl PartitionBuilder {
    /// Chooses the world. The default is 0.
    pub fn seed(self, seed: impl Into<Seed>) -> Self {
        Self { seed: seed.into(), ..self }
    }

    /// How many times the cells are halved, from 0 to 40: each doubles the detail of the borders.
    /// The default is 8.
    pub fn depth(self, depth: impl Into<Detail>) -> Self {
        Self { depth: depth.into(), ..self }
    }

    /// With 3, the lattices are cubic and the regions fill space. The default is 2.
    pub fn dims(self, dims: u32) -> Self {
        Self { dims, ..self }
    }

    /// Makes the regions repeat. Copies share their id and random number.
    pub fn period(self, period: impl Into<Period>) -> Self {
        Self { period: period.into(), ..self }
    }

    /// The width of a cell of layer 0. Over a list, it is the scale of the borders' largest bends.
    pub fn size(self, size: f64) -> Self {
        Self { size, ..self }
    }

    /// The greatest value of [`Partition::edge`], at most 32 times the size. The default is an
    /// eighth of the size.
    pub fn reach(self, reach: f64) -> Self {
        Self { reach: Some(reach), ..self }
    }

    /// The partition.
    ///
    /// # Errors
    /// If a setting is out of range, or there is a period and it is not a whole multiple of the
    /// size or the sites are listed.
    pub fn build(self) -> Result<Partition, Error> {
        let size = check_size(self.size)?;
        if let Detail::Fixed(depth) = self.depth {
            check_layer("depth", depth, 0, Partition::MAX_DEPTH)?;
        }
        if self.list.is_some() && self.period != Period::default() {
            return Err(Error::argument("period", "cannot be used with a list of sites"));
        }
        Error::check_range("dims", self.dims.into(), 2.0, 3.0)?;
        if self.list.is_some() && self.dims == 3 {
            return Err(Error::argument("dims", "must be 2 with a list of sites"));
        }
        let placement = Placement { dims: self.dims as usize, ..Placement::PLAIN };
        let reach = Error::check_range("reach", self.reach.unwrap_or(size / 8.0), 0.0, 32.0 * size)?;
        let axes = self.period.wraps(size)?.map(|wrap| LatticeAxis::new(size, wrap));
        let layer = |number| Layer::new(self.seed, Kind::Site, number, axes, placement);
        let layers = (0..=Partition::MAX_DEPTH).map(layer).collect();
        Ok(Partition {
            layers,
            id: GeneratorId::unique(),
            list: self.list,
            seed: self.seed,
            size,
            reach,
            depth: self.depth,
            level: 0,
        })
    }
}
