//! The ways in which a planet is laid out as a flat map.

use std::f64::consts::PI;
use std::fmt;
use std::str::FromStr;
use std::sync::LazyLock;

use fractile_fields::engine::{Binary, Unary};

use super::suggest::{brief, did_you_mean_or_list};
use crate::{Crs, Error, View};

/// Degrees in a radian. It is also the radius of an orthographic map.
pub(crate) const DEGREES: f64 = 180.0 / PI;

/// The radius of the sphere that Web Mercator's metres are measured on.
pub(crate) const MERCATOR_RADIUS: f64 = 6_378_137.0;

/// The width of a face of a cube map.
pub(crate) const FACE: f64 = 90.0;

const NAMES: [&str; 4] = ["equirectangular", "mercator", "orthographic", "cube"];

/// The longitude and latitude of the place that lies above or below a position.
pub(crate) fn place_of([x, y, z]: [f64; 3]) -> [f64; 2] {
    [Binary::Atan2.apply(y, x), Binary::Atan2.apply(z, (x * x + y * y).sqrt())].map(|angle| angle * DEGREES)
}

/// What x and y mean to the fields of a planet. See [`Recipe::projected`](crate::Recipe::projected).
///
/// Off the globe, a number is NaN, a colour is clear and there is no region.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Projection {
    /// x is the longitude and y the latitude, in degrees.
    #[default]
    Equirectangular,
    /// The metres of Web Mercator, EPSG:3857, as if the planet were the Earth.
    Mercator,
    /// The globe as it is seen from far above this longitude and latitude, with north up. It is a disc about the origin,
    /// and a unit in its middle is a degree.
    Orthographic([f64; 2]),
    /// The six faces of a cube map in a row about the origin, each 90 units wide. They are +X, -X, +Y, -Y, +Z and -Z as
    /// OpenGL has them, with +Y through the north pole and +X through longitude 0.
    Cube,
}

impl Projection {
    /// The system of its x and y, if it has one.
    pub(crate) fn crs(self) -> Option<&'static Crs> {
        static SYSTEMS: LazyLock<[Option<Crs>; 2]> =
            LazyLock::new(|| [Some(Crs::WGS_84), Crs::from_epsg(3857).ok()]);
        match self {
            Self::Equirectangular => SYSTEMS[0].as_ref(),
            Self::Mercator => SYSTEMS[1].as_ref(),
            Self::Orthographic(_) | Self::Cube => None,
        }
    }

    /// The angle in radians that a unit of the map spans, at the equator or in the middle of the disc or of a face.
    pub(crate) fn radians_in_unit(self) -> f64 {
        match self {
            Self::Equirectangular | Self::Orthographic(_) => 1.0 / DEGREES,
            Self::Mercator => 1.0 / MERCATOR_RADIUS,
            Self::Cube => 2.0 / FACE,
        }
    }

    /// The length of the equator, on a map that repeats to the east and west.
    fn equator(self) -> Option<f64> {
        matches!(self, Self::Equirectangular | Self::Mercator).then(|| self.view([0.0; 2], 360.0).span)
    }

    /// Whether a row of cells that are `step` wide goes all round the globe, to within half a cell.
    pub(crate) fn goes_round(self, columns: usize, step: f64) -> bool {
        self.equator().is_some_and(|length| (columns as f64 + 0.5) * step > length)
    }

    /// Where a longitude and latitude lie on the map. If that repeats, it is the copy nearest to the x `near`.
    pub(crate) fn project(self, place: [f64; 2], near: f64) -> Option<[f64; 2]> {
        let Self::Orthographic(facing) = self else {
            let ([x, y], length) = (self.view(place, 1.0).center, self.equator()?);
            return Some([x - length * ((x - near) / length).round(), y]);
        };
        let [[sin_east, cos_east], [sin, cos], [own_sin, own_cos]] =
            [place[0] - facing[0], place[1], facing[1]]
                .map(|angle| [Unary::Sin, Unary::Cos].map(|part| part.apply(angle / DEGREES)));
        let is_in_front = own_sin * sin + own_cos * cos * cos_east >= 0.0;
        is_in_front
            .then_some([DEGREES * cos * sin_east, DEGREES * (own_cos * sin - own_sin * cos * cos_east)])
    }

    /// The view of this map that has a longitude and latitude in its middle, and is `span` degrees wide there. An
    /// orthographic map is centred on the place that it faces, and a cube map is always shown whole.
    #[doc(hidden)]
    pub fn view(self, [longitude, latitude]: [f64; 2], span: f64) -> View {
        match self {
            Self::Equirectangular => View { center: [longitude, latitude], span },
            Self::Mercator => {
                let sine = Unary::Sin.apply(latitude.clamp(-89.0, 89.0) / DEGREES);
                let north = 0.5 * Unary::Log.apply((1.0 + sine) / (1.0 - sine));
                let metres = |degrees: f64| degrees / 180.0 * PI * MERCATOR_RADIUS;
                View { center: [metres(longitude), north * MERCATOR_RADIUS], span: metres(span) }
            }
            Self::Orthographic(_) => View { center: [0.0; 2], span: span.min(2.0 * DEGREES) },
            Self::Cube => View { center: [0.0; 2], span: 6.0 * FACE },
        }
    }

    pub(crate) fn check(self) -> Result<Self, Error> {
        match self {
            Self::Orthographic([longitude, latitude])
                if !(longitude.is_finite() && latitude.abs() <= 90.0) =>
            {
                Err(Error::Invalid(format!(
                    "a globe faces a longitude, and then a latitude from -90 to 90, not ({longitude}, {latitude})"
                )))
            }
            _ => Ok(self),
        }
    }
}

/// Writes what [`FromStr`] reads.
impl fmt::Display for Projection {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Equirectangular => f.write_str(NAMES[0]),
            Self::Mercator => f.write_str(NAMES[1]),
            Self::Orthographic([longitude, latitude]) => write!(f, "{}:{longitude},{latitude}", NAMES[2]),
            Self::Cube => f.write_str(NAMES[3]),
        }
    }
}

/// Reads a name in any letter case. `orthographic` faces (0, 0), and `orthographic:30,45` faces 30° E, 45° N.
impl FromStr for Projection {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let lower = text.trim().to_ascii_lowercase();
        let facing = |(longitude, latitude): (&str, &str)| {
            Some([longitude.trim().parse().ok()?, latitude.trim().parse().ok()?])
        };
        match (&*lower, lower.strip_prefix("orthographic:").and_then(|place| facing(place.split_once(',')?)))
        {
            (_, Some(facing)) => Self::Orthographic(facing).check(),
            ("equirectangular", _) => Ok(Self::Equirectangular),
            ("mercator", _) => Ok(Self::Mercator),
            ("orthographic", _) => Ok(Self::Orthographic([0.0; 2])),
            ("cube", _) => Ok(Self::Cube),
            _ => {
                let help = did_you_mean_or_list(&lower, &NAMES, "there are").unwrap_or_default();
                Err(Error::Invalid(format!("there is no projection `{}`; {help}", brief(text))))
            }
        }
    }
}
