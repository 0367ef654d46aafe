//! A field whose sample type has been checked once, so that asking for a point cannot fail.

use std::marker::PhantomData;

use fractile_fields::{Point, Points};

use super::Field;
use crate::{Error, Sample};

/// A [`Field`] that is known to give samples of type `T`. It is cheap to clone, and `Send + Sync`.
///
/// It is for code that asks for one point at a time, such as the ground's height under a player.
///
/// ```
/// use fractile::Recipe;
///
/// let ground = Recipe::new("height = 10 + x / 4")?.heights()?.typed::<f32>()?;
/// assert_eq!(ground.point([8.0, 0.0]), 12.0);
/// # Ok::<(), fractile::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct TypedField<T> {
    field: Field,
    /// The pixel of every point, if the field depends on it.
    pixel: Option<f64>,
    sample: PhantomData<T>,
}

impl Field {
    /// This field, with the type of its samples fixed.
    ///
    /// # Errors
    /// If `T` does not suit the field, or the field [uses `pixel`](Self::uses_pixel).
    /// For such a field, call [`typed_with_pixel`](Self::typed_with_pixel).
    pub fn typed<T: Sample>(&self) -> Result<TypedField<T>, Error> {
        self.typed_with_pixel(0.0)
    }

    /// As [`typed`](Self::typed), and every point is sampled with this `pixel`, whatever its own is.
    /// Pass the step of your grids, and points will have the same bits as their samples.
    ///
    /// # Errors
    /// If `T` does not suit the field, or the field uses `pixel` and this one is not finite and above 0.
    pub fn typed_with_pixel<T: Sample>(&self, pixel: f64) -> Result<TypedField<T>, Error> {
        self.check::<T>(pixel)?;
        Ok(TypedField { field: self.clone(), pixel: self.uses_pixel.then_some(pixel), sample: PhantomData })
    }
}

impl<T: Sample> TypedField<T> {
    /// The sample at one position. An [interrupt](Field::interruptible) does not apply to it.
    #[inline]
    pub fn point(&self, point: impl Into<Point>) -> T {
        let mut point = point.into();
        point.pixel = self.pixel.unwrap_or(point.pixel);
        if let Some(kernel) = self.field.sampler.kernel::<T>() {
            return kernel.one(point);
        }
        let mut out = [T::default()];
        self.field.uninterrupted_batch(Points::from(&point), &mut out);
        out[0]
    }

    /// The field itself, for batches and grids.
    pub fn field(&self) -> &Field {
        &self.field
    }
}
