//! Asking a field for a point, a batch or a grid, and the settings of that.

use std::sync::Arc;

use fractile_fields::engine::Context;
use fractile_fields::{Grid, Point, Points, TileCache};

use super::Field;
use crate::data::kind::Dtype;
use crate::data::suggest::brief;
use crate::eval::offload::{self, TileSampler};
use crate::{Error, FieldKind, Layout, Sample, limits};

impl Field {
    /// The sample at one position. For more than a few, a batch or a grid is far faster.
    ///
    /// # Errors
    /// As [`batch`](Self::batch).
    #[inline]
    pub fn point<T: Sample>(&self, point: impl Into<Point>) -> Result<T, Error> {
        match self.sampler.kernel::<T>() {
            // Games ask like this all the time, and here nothing can be wrong.
            Some(kernel) if !self.uses_pixel && !self.context.is_interruptible() => {
                Ok(kernel.one(point.into()))
            }
            _ => self.batch_of_one(point.into()),
        }
    }

    #[inline(never)]
    fn batch_of_one<T: Sample>(&self, point: Point) -> Result<T, Error> {
        let mut out = [T::default()];
        self.batch(Points::from(&point), &mut out)?;
        Ok(out[0])
    }

    /// Writes the sample at each of `points` to `out`.
    ///
    /// # Errors
    /// If `T` does not suit the field, the slices differ in length, or the field
    /// [uses `pixel`](Self::uses_pixel) and the points have none.
    pub fn batch<T: Sample>(&self, points: Points<'_>, out: &mut [T]) -> Result<(), Error> {
        self.check::<T>(points.pixel)?;
        points.check(out.len())?;
        self.sampler.batch(points, out, &self.context);
        self.check_finished()
    }

    /// Writes the samples of `grid` to `out`, north row first.
    ///
    /// # Errors
    /// If `T` does not suit the field, `out` does not hold one item for each sample, or the field
    /// [uses `pixel`](Self::uses_pixel) and the step is not above 0.
    #[inline(always)]
    pub fn grid<T: Sample>(&self, grid: &Grid, out: &mut [T]) -> Result<(), Error> {
        self.check::<T>(grid.step)?;
        fractile_fields::Error::check_length("the output", grid.len(), out.len())?;
        match &self.device {
            Some(device) => offload::grid(&**device, grid, self.sampler.supersampling, out, &self.context)?,
            None => self.sampler.grid(grid, out, &self.context),
        }
        self.check_finished()
    }

    /// As [`grid`](Self::grid), but the samples are written in the order of `layout`.
    ///
    /// # Errors
    /// As [`grid`](Self::grid), or if the field is sampled on a GPU, which has only the default layout.
    pub fn grid_in<T: Sample>(&self, grid: &Grid, layout: Layout, out: &mut [T]) -> Result<(), Error> {
        if layout == Layout::default() {
            return self.grid(grid, out);
        }
        self.check::<T>(grid.step)?;
        fractile_fields::Error::check_length("the output", grid.len(), out.len())?;
        if self.device.is_some() {
            return Err(Error::Invalid("a GPU writes only the default layout".to_owned()));
        }
        self.sampler.grid_into(grid, layout, &mut [out.into()], &self.context);
        self.check_finished()
    }

    /// The samples of `grid` in a new vector, north row first. To fill many grids of one size,
    /// [`grid`](Self::grid) saves allocating each time.
    ///
    /// ```
    /// use fractile::{Grid, Recipe};
    ///
    /// let heights: Vec<f32> = Recipe::new("x + y")?.output()?.grid_to_vec(&Grid::new(3, 2))?;
    /// assert_eq!(heights, [0.0, 1.0, 2.0, -1.0, 0.0, 1.0]);
    /// # Ok::<(), fractile::Error>(())
    /// ```
    ///
    /// # Errors
    /// As [`grid`](Self::grid), or if there is no memory for so many samples.
    pub fn grid_to_vec<T: Sample>(&self, grid: &Grid) -> Result<Vec<T>, Error> {
        self.check::<T>(grid.step)?;
        let mut samples = grid.buffer()?;
        self.grid(grid, &mut samples)?;
        Ok(samples)
    }

    /// The type of array that a front's user names, or else the default, if it is one that this field has.
    #[doc(hidden)]
    pub fn dtype(&self, name: Option<&str>) -> Result<Dtype, Error> {
        let (offered, name) = (self.kind.dtypes(), name.unwrap_or(self.kind.dtypes()[0].name()));
        offered.iter().copied().find(|dtype| dtype.name() == name).ok_or_else(|| {
            let pairs: Vec<String> =
                offered.chunks(2).map(|pair| format!("{} or {}", pair[0].name(), pair[1].name())).collect();
            Error::Invalid(format!("`{self}` gives {}, not {}", pairs.join(", or "), brief(name)))
        })
    }

    pub(crate) fn is_parallel(&self) -> bool {
        self.sampler.parallel
    }

    /// The same field, sampled on the calling thread alone: for callers with a job system of their own.
    #[must_use]
    pub fn single_threaded(mut self) -> Self {
        self.sampler.parallel = false;
        self
    }

    /// The same field, but grids, batches and polygons call `should_stop` before each block of samples, on the
    /// thread that is to compute it. Once it returns true, that request and all later ones of this field fail with
    /// [`Error::Interrupted`], and leave their buffers partly written.
    #[must_use]
    pub fn interruptible(mut self, should_stop: impl Fn() -> bool + Send + Sync + 'static) -> Self {
        self.context = self.context.with_interrupt(should_stop);
        self
    }

    /// The same field, but it keeps its tiles in `cache`, not in the [global](TileCache::global) one.
    /// That changes its speed and its memory, and never its samples.
    #[must_use]
    pub fn with_cache(mut self, cache: &TileCache) -> Self {
        self.context = self.context.with_cache(cache.clone());
        self
    }

    /// The same field, but each sample of a [grid](Self::grid) is the mean of `count` by `count`
    /// samples spread evenly over the pixel around it. `pixel` stays the grid's step, so lines keep
    /// their width. Points and batches are not affected.
    ///
    /// # Errors
    /// If `count` is not from 1 to [`limits::SUPERSAMPLING`], or the field gives ids, which have no mean.
    pub fn supersampled(mut self, count: u32) -> Result<Self, Error> {
        check_supersampling(count)?;
        if count > 1 && matches!(self.kind, FieldKind::Id | FieldKind::Regions) {
            return Err(Error::Invalid(format!("`{self}` gives ids, which cannot be averaged")));
        }
        self.sampler.supersampling = count;
        Ok(self)
    }

    /// The same field, with the interrupt and the cache of `other`.
    pub(crate) fn sampled_like(self, other: &Self) -> Self {
        Self { context: other.context.clone(), ..self }
    }

    /// The same field, whose [grids](Self::grid) are filled by `device`.
    pub(crate) fn offloaded(&self, device: Arc<dyn TileSampler>) -> Self {
        Self { device: Some(device), ..self.clone() }
    }

    /// A [batch](Self::batch) that cannot fail. The caller has checked the field's kind and gives a pixel.
    pub(crate) fn uninterrupted_batch<T: Sample>(&self, points: Points<'_>, out: &mut [T]) {
        self.sampler.batch(points, out, &self.context.clone().without_interrupt());
    }

    #[inline]
    pub(super) fn check_finished(&self) -> Result<(), Error> {
        check_finished(&self.context)
    }

    #[inline]
    pub(super) fn check<T: Sample>(&self, pixel: f64) -> Result<(), Error> {
        self.check_request((!T::holds(self.kind)).then_some(T::NAME), pixel)
    }

    /// `misfit` is the name of the type of sample, if that does not suit the field.
    #[inline]
    pub(super) fn check_request(&self, misfit: Option<&str>, pixel: f64) -> Result<(), Error> {
        if let Some(name) = misfit {
            return Err(self.does_not_fit(name));
        }
        if self.uses_pixel() && !(pixel > 0.0 && pixel.is_finite()) {
            return Err(self.needs_pixel());
        }
        Ok(())
    }

    #[cold]
    fn does_not_fit(&self, name: &str) -> Error {
        let kind = if self.kind == FieldKind::Id { "an id" } else { self.value.describe() };
        Error::Invalid(format!("`{self}` is {kind}, which does not fit in {name}"))
    }

    #[cold]
    fn needs_pixel(&self) -> Error {
        Error::NeedsPixel(self.to_string())
    }
}

/// Fails if the interrupt has made a request skip any of its work.
#[inline]
pub(super) fn check_finished(context: &Context) -> Result<(), Error> {
    if context.has_stopped() { Err(Error::Interrupted) } else { Ok(()) }
}

pub(crate) fn check_supersampling(count: u32) -> Result<(), Error> {
    if (1..=limits::SUPERSAMPLING).contains(&count) {
        return Ok(());
    }
    let fault = if count == 0 { "not 0".to_owned() } else { format!("and {count} is past that limit") };
    Err(Error::Invalid(format!("supersampling is from 1 to {}, {fault}", limits::SUPERSAMPLING)))
}
