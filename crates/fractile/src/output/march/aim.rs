//! Placing a camera by any mix of eye, target, orbit and zoom, as every front lets its users do.

use super::Camera;
use crate::Error;

/// Where a camera is, so far as a user has said. Another, such as a [scene's own](crate::Scene::camera), supplies
/// the rest.
///
/// ```
/// use fractile::{Aim, Camera};
///
/// let nearer = Aim::default().with_zoom(2.0).camera(Camera::new([0.0, -8.0, 6.0], [0.0; 3]))?;
/// assert!((nearer.distance() - 5.0).abs() < 1e-12);
/// # Ok::<(), fractile::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Aim {
    /// Where the camera is.
    pub eye: Option<[f64; 3]>,
    /// What is in the middle of the picture. Unless `eye` is given, the eye moves with it.
    pub target: Option<[f64; 3]>,
    /// The angle across the picture's shorter side, in degrees.
    pub fov: Option<f64>,
    /// In place of `eye`: its degrees clockwise from north of the target, and above it.
    pub orbit: Option<[f64; 2]>,
    /// In place of `eye`: how many times nearer to the target it comes.
    pub zoom: Option<f64>,
}

impl Aim {
    /// The same, with the camera here, in place of any `orbit` and `zoom`.
    #[must_use]
    pub fn with_eye(self, eye: [f64; 3]) -> Self {
        Self { eye: Some(eye), orbit: None, zoom: None, ..self }
    }

    /// The same, with this in the middle of the picture.
    #[must_use]
    pub fn with_target(self, target: [f64; 3]) -> Self {
        Self { target: Some(target), ..self }
    }

    /// The same, with this many degrees across the picture's shorter side.
    #[must_use]
    pub fn with_fov(self, fov: f64) -> Self {
        Self { fov: Some(fov), ..self }
    }

    /// The same, seen from these degrees clockwise from north and above the target, in place of any `eye`.
    #[must_use]
    pub fn with_orbit(self, azimuth: f64, elevation: f64) -> Self {
        Self { orbit: Some([azimuth, elevation]), eye: None, ..self }
    }

    /// The same, but this many times nearer to the target, in place of any `eye`.
    #[must_use]
    pub fn with_zoom(self, zoom: f64) -> Self {
        Self { zoom: Some(zoom), eye: None, ..self }
    }

    /// `usual`, changed by what is given.
    ///
    /// # Errors
    /// If `eye` is given with `orbit` or `zoom`, or `zoom` is not above 0.
    pub fn camera(&self, usual: Camera) -> Result<Camera, Error> {
        let Self { eye, target, fov, orbit, zoom } = *self;
        let is_orbiting = orbit.is_some() || zoom.is_some();
        if eye.is_some() && is_orbiting {
            return Err(Error::Invalid("give `eye`, or `orbit` and `zoom`, not both".to_owned()));
        }
        if !zoom.is_none_or(|zoom| zoom > 0.0) {
            return Err(Error::Invalid("`zoom` must be above 0".to_owned()));
        }
        let camera = Camera {
            eye: eye.unwrap_or(usual.eye),
            target: target.unwrap_or(usual.target),
            fov: fov.unwrap_or(usual.fov),
        };
        if is_orbiting || eye.is_none() && target.is_some() {
            let [azimuth, elevation] = orbit.unwrap_or([usual.azimuth(), usual.elevation()]);
            return Ok(camera.orbit(azimuth, elevation, usual.distance() / zoom.unwrap_or(1.0)));
        }
        Ok(camera)
    }
}
