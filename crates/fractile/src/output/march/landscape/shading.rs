//! What one ray sees: lit ground, or water that mirrors the sky and the hills, behind haze.

use super::mixing::{decay, mix, smoothstep, tint};
use super::sky::SKYLIGHT;
use super::spot::Spot;
use super::terrain::Terrain;
use super::trace::Ray;
use super::{Landscape, cover};
use crate::data::vector::Vector;

/// The angle from the middle of the sun to its edge, in radians. It is several times the real one, for soft shadows.
const SUN_RADIUS: f64 = 0.035;

/// The share of the sunlight that a slope gets back from the land that it faces.
const BOUNCE: Vector = Vector([0.1, 0.1, 0.07]);

/// The optical thickness of the air across one scale of the picture, at the height of the lowest land.
const HAZE: f64 = 0.33;

/// The land fades into the sky from this share of the reach onwards, so that its edge never shows.
const EDGE_START: f64 = 0.25;

/// The light that deep water gives back, and how quickly water absorbs red, green and blue.
const DEEP_WATER: Vector = Vector([0.012, 0.06, 0.12]);
const ABSORPTION: Vector = Vector([3.6, 1.1, 0.8]);

/// The unit of depth for absorption, as a share of the view's relief.
const CLEAR_DEPTH: f64 = 0.03;

/// Any water counts as this many of those units deeper, so that a shallow river still looks like water.
const MURK: f64 = 0.45;

/// The unit of the ripples' noise, as a share of the view's span.
const RIPPLE: f64 = 1.0 / 900.0;

/// Lights the rays of one picture.
pub(super) struct Shader<'s> {
    pub(super) landscape: &'s Landscape,
    pub(super) terrain: &'s Terrain,
    /// The length that haze is measured by.
    pub(super) scale: f64,
}

impl Shader<'_> {
    /// The light from land that the ray hits at `distance`, and the share of the background that this hides.
    pub(super) fn land(&self, ray: Ray, distance: f64) -> (Vector, f64) {
        let spot = self.terrain.spot(ray.at(distance));
        let sunlit = self.sunlit(&spot);
        let mut light = self.ground(&spot, sunlit);
        if spot.wetness > 0.0 {
            light = mix(light, self.water(&spot, light, sunlit, ray.direction), spot.wetness);
        }
        let light = self.hazed(compress(light), &spot, ray.direction, distance);
        (light, self.opacity(distance))
    }

    fn opacity(&self, distance: f64) -> f64 {
        1.0 - smoothstep(EDGE_START, 1.0, distance / self.terrain.viewpoint.reach)
    }

    /// How far a spot is from the lowest land of the view to the highest.
    fn altitude(&self, spot: &Spot) -> f64 {
        spot.position.0[2] / self.landscape.survey.relief()
    }

    fn hazed(&self, light: Vector, spot: &Spot, direction: Vector, distance: f64) -> Vector {
        // Haze lies thicker in valleys, which sets each ridge off from the one behind it. It starts slowly, to
        // leave the foreground clear.
        let density = 0.5 + 0.5 * decay(2.5 * self.altitude(spot).max(0.0));
        let way = distance / self.scale;
        self.landscape.sky.through_haze(light, direction, HAZE * density * way * way / (way + 1.0))
    }

    /// Lambert's matte light from the sun, the sky and the land opposite.
    fn ground(&self, spot: &Spot, sunlit: f64) -> Vector {
        let Landscape { sky, survey, has_sea, .. } = self.landscape;
        let stored =
            spot.colour.unwrap_or_else(|| cover::colour(spot, self.altitude(spot), survey, *has_sea));
        let open =
            if self.landscape.occlusion { decay(0.55 * (spot.hollowness + 0.3).max(0.0)) } else { 0.85 };
        let skyward = 0.5 + 0.5 * spot.normal.0[2];
        let ambient = SKYLIGHT * skyward + tint(sky.sunlight, BOUNCE) * (1.0 - skyward);
        let direct = sky.sunlight * (spot.normal.dot(sky.to_sun).max(0.0) * sunlit);
        tint(direct + ambient * open, tint(stored, stored))
    }

    /// The share of the sun's disc that is above the horizon.
    fn sunlit(&self, spot: &Spot) -> f64 {
        let (to_sun, viewpoint) = (self.landscape.sky.to_sun, &self.terrain.viewpoint);
        let Vector([east, north, up]) = to_sun;
        let level = (east * east + north * north).sqrt();
        if spot.normal.dot(to_sun) <= 0.0 {
            return 0.0;
        }
        if !self.landscape.shadows || level < SUN_RADIUS {
            return 1.0;
        }
        let half_penumbra = SUN_RADIUS / (level * level);
        let (lower, upper) = (up / level - half_penumbra, up / level + half_penumbra);
        let Vector([x, y, _]) = spot.position;
        // The ray starts a little way off, or else the cell that the spot is in would shade it.
        let cell = viewpoint.cell_at([x, y]);
        let origin = spot.position + Vector([0.0, 0.0, 0.5 * cell]);
        let ray = Ray { origin, direction: Vector([east / level, north / level, lower]) };
        let length = (2.0 * self.landscape.survey.relief() / lower.max(0.0)).min(self.scale);
        let horizon = self.terrain.horizon(ray, [2.0 * cell, length.min(self.room(spot))], upper);
        1.0 - smoothstep(lower, upper, horizon)
    }

    /// How far a ray can go from a spot and stay within the reach.
    fn room(&self, spot: &Spot) -> f64 {
        let Vector([x, y, _]) = spot.position;
        self.terrain.viewpoint.reach - (x * x + y * y).sqrt()
    }

    /// Level water over a bed that would give the light `bed` if it were dry.
    fn water(&self, spot: &Spot, bed: Vector, sunlit: f64, direction: Vector) -> Vector {
        let sky = &self.landscape.sky;
        let depth = MURK + spot.depth / (CLEAR_DEPTH * self.landscape.survey.relief());
        let clarity = Vector(ABSORPTION.0.map(|absorption| decay(absorption * depth)));
        let deep = tint(SKYLIGHT + sky.sunlight * (sky.to_sun.0[2].max(0.0) * sunlit), DEEP_WATER);
        let body = deep + tint(bed - deep, clarity);

        let Vector([east, north, down]) = direction;
        let mirrored =
            Vector([east, north, down.abs() * (1.0 + self.ripple(spot))]).unit().unwrap_or(direction);
        // This is Schlick's approximation to Fresnel's law, made flatter because waves tilt the surface.
        let grazing = (1.0 - down.abs()) * (1.0 - down.abs());
        let reflectance = 0.05 + 0.7 * grazing * grazing * (1.0 - down.abs());
        let glitter = (0..6).fold(mirrored.dot(sky.to_sun).max(0.0), |power, _| power * power);
        mix(body, self.reflection(spot, mirrored), reflectance) + sky.sunlight * (0.3 * glitter * sunlit)
    }

    /// The share by which ripples steepen a mirrored ray. It fades where they would be too small to see.
    fn ripple(&self, spot: &Spot) -> f64 {
        let (viewpoint, unit) = (&self.terrain.viewpoint, RIPPLE * self.landscape.survey.view.span);
        let Vector([x, y, _]) = spot.position;
        let place = [(viewpoint.eye[0] + x) / unit, (viewpoint.eye[1] + y) / unit];
        0.4 * decay(0.5 * viewpoint.cell_at([x, y]) / unit) * self.landscape.sky.noise(place)
    }

    /// What water mirrors in a direction. Land that is seen in it casts no shadows, which saves a ray.
    fn reflection(&self, spot: &Spot, direction: Vector) -> Vector {
        let Vector([x, y, _]) = spot.position;
        let cell = self.terrain.viewpoint.cell_at([x, y]);
        let ray = Ray { origin: spot.position + Vector([0.0, 0.0, 0.5 * cell]), direction };
        // Ripples blur the clouds, so they show only faintly.
        let sky = mix(self.landscape.sky.clear(direction), self.landscape.sky.colour(direction), 0.45);
        let Some(distance) = self.terrain.hit(ray, [2.0 * cell, self.scale.min(self.room(spot))]) else {
            return sky;
        };
        let shore = self.terrain.spot(ray.at(distance));
        let land = self.hazed(self.ground(&shore, 1.0), &shore, direction, distance);
        // Ripples let some of the sky through, which also keeps a river in a deep valley bright.
        mix(sky, land, 0.7 * (1.0 - shore.wetness) * (1.0 - smoothstep(0.5, 1.0, distance / self.scale)))
    }
}

/// Brings any amount of light below 1, and leaves the darker half almost as it is. Sunlit snow keeps its shape.
fn compress(light: Vector) -> Vector {
    Vector(light.0.map(|light| light / (1.0 + (light * light) * (light * light)).sqrt().sqrt()))
}
