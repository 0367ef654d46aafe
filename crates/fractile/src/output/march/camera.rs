//! Where a solid is seen from.

use fractile_fields::engine::{Binary, Unary};

use crate::Error;
use crate::data::vector::Vector;

/// A pinhole camera with z up. Looking straight up or down, it has east on its right.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Camera {
    /// Where it is.
    pub eye: [f64; 3],
    /// What is in the middle of the picture.
    pub target: [f64; 3],
    /// The angle across the picture's shorter side, in degrees. It is 30 unless set.
    pub fov: f64,
}

const FOV: f64 = 30.0;

/// Room around a ball that is framed.
const MARGIN: f64 = 1.04;

fn sin_cos(degrees: f64) -> [f64; 2] {
    [Unary::Sin, Unary::Cos].map(|part| part.apply(degrees.to_radians()))
}

impl Camera {
    /// At `eye`, looking at `target`.
    pub fn new(eye: [f64; 3], target: [f64; 3]) -> Self {
        Self { eye, target, fov: FOV }
    }

    /// From the south-east and a little above, near enough for this ball to fill the picture.
    pub(super) fn framing(center: Vector, radius: f64) -> Self {
        Self::new(center.0, center.0).orbit(155.0, 25.0, MARGIN * radius / sin_cos(FOV / 2.0)[0])
    }

    /// The same camera with its eye `distance` from the target, `azimuth` degrees clockwise from north
    /// of it and `elevation` degrees above it.
    #[must_use]
    pub fn orbit(self, azimuth: f64, elevation: f64, distance: f64) -> Self {
        Self { eye: (Vector(self.target) + compass(azimuth, elevation) * distance).0, ..self }
    }

    /// The eye's bearing from the target, in degrees clockwise from north.
    pub fn azimuth(&self) -> f64 {
        let Vector([east, north, _]) = self.arm();
        // From straight above north is at the top, as it is from the south.
        if east == 0.0 && north == 0.0 { 180.0 } else { Binary::Atan2.apply(east, north).to_degrees() }
    }

    /// The eye's angle above the target, in degrees.
    pub fn elevation(&self) -> f64 {
        let Vector([east, north, up]) = self.arm();
        Binary::Atan2.apply(up, Binary::Hypot.apply(east, north)).to_degrees()
    }

    /// How far the eye is from the target.
    pub fn distance(&self) -> f64 {
        self.arm().length()
    }

    fn arm(&self) -> Vector {
        Vector(self.eye) - Vector(self.target)
    }
}

/// The direction `azimuth` degrees clockwise from north and `elevation` degrees up.
pub(super) fn compass(azimuth: f64, elevation: f64) -> Vector {
    let ([east, north], [up, level]) = (sin_cos(azimuth), sin_cos(elevation));
    Vector([east * level, north * level, up])
}

/// A camera that is set up for a picture of one size.
#[derive(Clone, Copy, Debug)]
pub(super) struct Lens {
    pub(super) eye: Vector,
    pub(super) forward: Vector,
    pub(super) right: Vector,
    pub(super) up: Vector,
    /// The width of a pixel at distance 1, and at the target.
    pub(super) spread: f64,
    pub(super) pixel: f64,
    /// Half the picture's shorter side, at the target.
    pub(super) scale: f64,
    pub(super) middle: [f64; 2],
}

impl Lens {
    pub(super) fn new(camera: &Camera, size: [usize; 2]) -> Result<Self, Error> {
        if !(camera.fov > 0.0 && camera.fov < 180.0) {
            return Err(Error::Invalid(format!(
                "the field of view is between 0 and 180 degrees, not {}",
                camera.fov
            )));
        }
        let forward = (camera.arm() * -1.0).unit().ok_or_else(|| {
            Error::Invalid(
                "the eye and the target must be two different points, a finite way apart".to_owned(),
            )
        })?;
        let right = forward.cross(Vector([0.0, 0.0, 1.0])).unit().unwrap_or(Vector([1.0, 0.0, 0.0]));
        let half_side = Unary::Tan.apply(camera.fov.to_radians() / 2.0);
        let spread = 2.0 * half_side / size[0].min(size[1]).max(1) as f64;
        Ok(Self {
            eye: Vector(camera.eye),
            forward,
            right,
            up: right.cross(forward),
            spread,
            pixel: spread * camera.distance(),
            scale: half_side * camera.distance(),
            middle: size.map(|side| side as f64 / 2.0),
        })
    }

    /// The direction through a place in the picture, in pixels from its top left corner.
    #[inline]
    pub(super) fn direction(&self, across: f64, down: f64) -> Vector {
        let aside = self.right * (across - self.middle[0]) + self.up * (self.middle[1] - down);
        (self.forward + aside * self.spread).unit().unwrap_or(self.forward)
    }
}
