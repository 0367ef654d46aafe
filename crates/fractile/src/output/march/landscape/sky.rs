//! The light of the sun and the sky, and the haze between the eye and the land.
//!
//! All colours here are amounts of light, which are about the squares of what an image stores.

use super::mixing::{decay, mix, smoothstep};
use crate::data::vector::Vector;
use crate::{Error, Field, Point, Recipe};

const ZENITH: Vector = Vector([0.09, 0.23, 0.56]);
const LOW_SKY: Vector = Vector([0.22, 0.42, 0.75]);
const HORIZON: Vector = Vector([0.66, 0.74, 0.84]);
const DUSK_HORIZON: Vector = Vector([0.86, 0.66, 0.52]);

const HIGH_SUN: Vector = Vector([1.8, 1.54, 1.16]);
const LOW_SUN: Vector = Vector([2.2, 1.2, 0.55]);

/// The light that level, open ground gets from the whole sky.
pub(super) const SKYLIGHT: Vector = Vector([0.27, 0.35, 0.49]);

/// How strongly air scatters red, green and blue. Blue is scattered most, so far hills turn blue before they fade.
const SCATTERING: Vector = Vector([0.62, 0.9, 1.4]);

/// The pattern of the clouds, on a layer that is one unit above the eye. Ripples use it too.
const NOISE: &str = "perlin(size: 3.2, octaves: 7, hurst: 0.85, seed: 3)";

#[derive(Debug)]
pub(super) struct Sky {
    pub(super) to_sun: Vector,
    /// The light on a surface that faces the sun.
    pub(super) sunlight: Vector,
    horizon: Vector,
    noise: Field,
}

impl Sky {
    pub(super) fn new(to_sun: Vector) -> Result<Self, Error> {
        let height = to_sun.0[2];
        let day = smoothstep(0.0, 0.4, height);
        Ok(Self {
            to_sun,
            sunlight: mix(LOW_SUN, HIGH_SUN, day) * smoothstep(-0.02, 0.02, height),
            horizon: mix(DUSK_HORIZON, HORIZON, day),
            noise: Recipe::new(NOISE)?.output()?,
        })
    }

    /// The sky in a direction, with its clouds. Below the horizon it is the colour of thick haze.
    pub(super) fn colour(&self, direction: Vector) -> Vector {
        let Vector([east, north, up]) = direction;
        let clear = self.clear(direction);
        if up <= 0.0 {
            return clear;
        }
        // The layer curves down to meet the horizon, so that far clouds are not squeezed into lines.
        let density = self.noise([east / (up + 0.09), north / (up + 0.09)]);
        let cloud = mix(
            self.horizon * 0.45 + self.sunlight * 0.36,
            self.horizon * 0.88,
            smoothstep(0.2, 0.6, density),
        );
        mix(clear, cloud, 0.9 * smoothstep(0.0, 0.32, density) * smoothstep(0.0, 0.12, up))
    }

    /// Fractal noise from -1 to 1, whose largest features are about 3 units wide.
    pub(super) fn noise(&self, [x, y]: [f64; 2]) -> f64 {
        self.noise.point(Point::new(x, y)).unwrap_or(0.0)
    }

    /// The sky without its clouds.
    pub(super) fn clear(&self, direction: Vector) -> Vector {
        let up = direction.0[2].max(0.0);
        let clear = mix(ZENITH, LOW_SKY, decay(3.5 * up));
        let sky = mix(clear, self.horizon, decay(15.0 * up));
        let sunward = (0.5 + 0.5 * direction.dot(self.to_sun)).max(0.0);
        let glow = (0..3).fold(sunward, |power, _| power * power);
        let disc = (0..8).fold(glow, |power, _| power * power);
        mix(sky, self.sunlight * 0.62, 0.4 * glow) + self.sunlight * (0.8 * disc * disc)
    }

    /// What is left of `light` after air of this optical `thickness`, with what that air scatters towards the eye.
    pub(super) fn through_haze(&self, light: Vector, direction: Vector, thickness: f64) -> Vector {
        let Vector([east, north, _]) = direction;
        let haze = self.clear(Vector([east, north, direction.0[2].min(0.0)]));
        let kept = Vector(SCATTERING.0.map(|scattering| decay(scattering * thickness)));
        haze + (light - haze).zip(kept, |difference, kept| difference * kept)
    }
}
