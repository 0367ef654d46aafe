//! Checks a Voronoi diagram's arguments.

use super::generator::Voronoi;
use crate::hash::Kind;
use crate::lattice::check_size;
use crate::regions::lattice::{LatticeAxis, Layer, Placement};
use crate::regions::list::SiteList;
use crate::regions::metric::Metric;
use crate::{Error, Period, Seed};

/// The settings of a [`Voronoi`].
#[derive(Clone, Debug)]
#[must_use = "a builder does nothing until it is built"]
pub struct VoronoiBuilder {
    list: Option<SiteList>,
    size: f64,
    seed: Seed,
    metric: Metric,
    jitter: f64,
    dims: u32,
    drift: f64,
    period: Period,
}

impl Voronoi {
    /// Starts a diagram with one site in each cell of a lattice `size` wide.
    pub fn builder(size: f64) -> VoronoiBuilder {
        VoronoiBuilder {
            list: None,
            size,
            seed: Seed::default(),
            metric: Metric::default(),
            jitter: 1.0,
            dims: 2,
            drift: 0.0,
            period: Period::default(),
        }
    }

    /// Starts a diagram of these sites, whose ids are their rows.
    pub fn of_sites(list: SiteList) -> VoronoiBuilder {
        VoronoiBuilder { list: Some(list), ..Self::builder(1.0) }
    }
}

impl VoronoiBuilder {
    /// Chooses the world. The default is 0. Over a list, it changes only the random numbers.
    pub fn seed(self, seed: impl Into<Seed>) -> Self {
        Self { seed: seed.into(), ..self }
    }

    /// How distance is measured. The default is [`Metric::Euclidean`].
    pub fn metric(self, metric: Metric) -> Self {
        Self { metric, ..self }
    }

    /// From 0, for sites in the middle of their cells, to 1, the default, for anywhere in them.
    pub fn jitter(self, jitter: f64) -> Self {
        Self { jitter, ..self }
    }

    /// 2, the default, or 3 for cells that fill space.
    pub fn dims(self, dims: u32) -> Self {
        Self { dims, ..self }
    }

    /// Makes each site go round a level circle inside its cell, once for each unit of time, from its
    /// own start and in its own direction. This is the circle's diameter as a share of the cell, from
    /// 0, the default, to 1; jitter moves its centre within the room that is left.
    pub fn drift(self, drift: f64) -> Self {
        Self { drift, ..self }
    }

    /// Makes the cells repeat. Copies share their id and random number.
    pub fn period(self, period: impl Into<Period>) -> Self {
        Self { period: period.into(), ..self }
    }

    /// The diagram.
    ///
    /// # Errors
    /// If a setting is out of range, or is one of the lattice's and the sites are listed.
    pub fn build(self) -> Result<Voronoi, Error> {
        let size = check_size(self.size)?;
        let placement = Placement {
            dims: Error::check_range("dims", self.dims.into(), 2.0, 3.0)? as usize,
            jitter: Error::check_range("jitter", self.jitter, 0.0, 1.0)? as f32,
            drift: Error::check_range("drift", self.drift, 0.0, 1.0)? as f32,
        };
        let lattice_settings = [
            ("dims", self.dims != 2),
            ("jitter", self.jitter != 1.0),
            ("drift", self.drift != 0.0),
            ("period", self.period != Period::default()),
        ];
        if self.list.is_some()
            && let Some((name, _)) = lattice_settings.into_iter().find(|&(_, is_set)| is_set)
        {
            return Err(Error::argument(name, "cannot be used with a list of sites"));
        }
        let axes = self.period.wraps(size)?.map(|wrap| LatticeAxis::new(size, wrap));
        let layer = Layer::new(self.seed, Kind::Site, 0, axes, placement);
        Ok(Voronoi { layer, list: self.list, metric: self.metric, seed: self.seed })
    }
}
