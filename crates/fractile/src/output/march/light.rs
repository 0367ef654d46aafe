//! Lighting the points that rays have hit: a sun with soft shadows, and a sky that creases hide.

use super::camera::Lens;
use super::rays::{Hit, Outset, Tracer};
use super::solid::Solid;
use crate::data::vector::Vector;

/// The colour of a solid that has none, and of the background.
pub(super) const CLAY: [f32; 4] = [0.86, 0.8, 0.72, 1.0];
pub(super) const SLATE: [f32; 4] = [24.0 / 255.0, 27.0 / 255.0, 36.0 / 255.0, 1.0];

/// Red, green and blue light from the sun, from above and from below.
pub(super) const SUN: Vector = Vector([0.86, 0.8, 0.7]);
pub(super) const SKY: Vector = Vector([0.36, 0.4, 0.48]);
pub(super) const GROUND: Vector = Vector([0.22, 0.19, 0.17]);

/// The share of the sun in a highlight.
pub(super) const GLOSS: f64 = 0.22;

/// The corners of a tetrahedron, which give a gradient from four samples.
const CORNERS: [Vector; 4] = [
    Vector([1.0, 1.0, 1.0]),
    Vector([1.0, -1.0, -1.0]),
    Vector([-1.0, 1.0, -1.0]),
    Vector([-1.0, -1.0, 1.0]),
];

/// How far above a surface the sky is looked for, as shares of half the picture.
pub(super) const HEIGHTS: [f64; 5] = [0.01, 0.025, 0.06, 0.13, 0.28];

/// A point of the surface, as one ray sees it.
#[derive(Clone, Copy)]
struct Spot {
    /// Just off the surface.
    outset: Outset,
    normal: Vector,
    direction: Vector,
}

/// Light, which is about the square of what an image stores, times alpha. Then alpha.
pub(super) type Radiance = [f64; 4];

pub(super) fn radiance(stored: [f32; 4]) -> Radiance {
    let [r, g, b, a] = stored.map(|channel| if channel > 0.0 { f64::from(channel.min(1.0)) } else { 0.0 });
    [r * r * a, g * g * a, b * b * a, a]
}

/// The pixel that shows the mean of `rays`.
pub(super) fn develop(rays: &[Radiance]) -> [u8; 4] {
    let [r, g, b, a] = rays.iter().fold([0.0; 4], |sum, ray| std::array::from_fn(|at| sum[at] + ray[at]));
    [(r / a).sqrt(), (g / a).sqrt(), (b / a).sqrt(), a / rays.len() as f64]
        .map(|value| (value * 255.0 + 0.5) as u8)
}

impl Solid {
    pub(super) fn to_light(&self, lens: &Lens) -> Vector {
        let over_the_shoulder = || (lens.up * 0.62 - lens.right * 0.6 - lens.forward * 0.5).unit();
        self.light.or_else(over_the_shoulder).unwrap_or(lens.up)
    }
}

impl Tracer<'_> {
    /// What the eye sees in each direction.
    pub(super) fn look(&mut self, directions: &[Vector]) -> Vec<Radiance> {
        let (scene, lens) = (self.scene, self.lens);
        let mut seen = match &scene.background {
            Some(field) => {
                self.probe.read(field, directions.iter().copied()).into_iter().map(radiance).collect()
            }
            None => vec![radiance(SLATE); directions.len()],
        };
        let hits = self.hits(directions);
        let position = |hit: &Hit| lens.eye + directions[hit.ray] * hit.depth;
        let colours = scene.colour.as_ref().map(|field| self.probe.read(field, hits.iter().map(position)));

        let to_light = scene.to_light(lens);
        let spots = self.spots(&hits, directions);
        let (sunlit, open) = (self.sunlit(&spots, to_light), self.openness(&spots));
        for (index, (hit, spot)) in hits.iter().zip(&spots).enumerate() {
            let [r, g, b, _] = colours.as_ref().map_or(CLAY, |colours| colours[index]);
            let [r, g, b, _] = radiance([r, g, b, 1.0]);
            let Vector([r, g, b]) = shade(spot, Vector([r, g, b]), to_light, sunlit[index], open[index]);
            seen[hit.ray] = [r.min(1.0), g.min(1.0), b.min(1.0), 1.0];
        }
        seen
    }

    fn spots(&mut self, hits: &[Hit], directions: &[Vector]) -> Vec<Spot> {
        let (scene, eye) = (self.scene, self.lens.eye);
        let facing = |hit: &Hit| {
            let (direction, tolerance) = (directions[hit.ray], self.tolerance(hit.depth));
            let outset = Outset { origin: eye + direction * hit.depth, tolerance, slope: 1.0 };
            Spot { outset, normal: direction * -1.0, direction }
        };
        let mut spots: Vec<Spot> = hits.iter().map(facing).collect();
        // Near enough to stay outside, where a distance that is 0 inside still has a gradient.
        let reach = |outset: &Outset| 0.5 * outset.tolerance;
        let around =
            |Spot { outset, .. }: &Spot| CORNERS.map(|corner| outset.origin + corner * reach(outset));
        let values: Vec<f64> = self.probe.read(&scene.smooth, spots.iter().flat_map(around));
        for ((spot, hit), values) in spots.iter_mut().zip(hits).zip(values.chunks_exact(CORNERS.len())) {
            let rise = CORNERS
                .iter()
                .zip(values)
                .fold(Vector::default(), |sum, (&corner, &value)| sum + corner * value);
            if hit.is_cut && hit.depth > 0.0 {
                spot.normal = (spot.outset.origin - scene.center).unit().unwrap_or(spot.normal);
            } else if let Some(normal) = rise.unit() {
                spot.normal = normal;
                spot.outset.slope = (rise.length() / (4.0 * reach(&spot.outset))).clamp(0.25, 1.0);
            }
            spot.outset.origin = spot.outset.origin + spot.normal * spot.outset.tolerance;
        }
        spots
    }

    /// The share of the sun that each spot sees.
    fn sunlit(&mut self, spots: &[Spot], to_light: Vector) -> Vec<f64> {
        let faces = |spot: &Spot| spot.normal.dot(to_light) > 0.0;
        if !self.scene.shadows {
            return spots.iter().map(|spot| f64::from(faces(spot))).collect();
        }
        let outsets: Vec<Outset> = spots.iter().filter(|spot| faces(spot)).map(|spot| spot.outset).collect();
        let mut daylight = self.daylight(&outsets, to_light).into_iter();
        spots.iter().map(|spot| faces(spot).then(|| daylight.next()).flatten().unwrap_or(0.0)).collect()
    }

    /// The share of the sky that each spot sees. Above open ground, the distance is the height.
    fn openness(&mut self, spots: &[Spot]) -> Vec<f64> {
        let scene = self.scene;
        if !scene.occlusion {
            return vec![1.0; spots.len()];
        }
        let heights = HEIGHTS.map(|share| share * self.lens.scale.min(scene.radius));
        let above = |spot: &Spot| heights.map(|height| spot.outset.origin + spot.normal * height);
        let distances: Vec<f64> = self.probe.read(&scene.distance, spots.iter().flat_map(above));
        let open = |(spot, distances): (&Spot, &[f64])| {
            let clear = |(&height, &distance): (&f64, &f64)| {
                let outside =
                    (spot.outset.origin + spot.normal * height - scene.center).length() - scene.radius;
                ((distance / spot.outset.slope).max(outside) / height).clamp(0.0, 1.0)
            };
            let mean = heights.iter().zip(distances).map(clear).sum::<f64>() / HEIGHTS.len() as f64;
            mean * mean
        };
        spots.iter().zip(distances.chunks_exact(HEIGHTS.len())).map(open).collect()
    }
}

/// Lambert's matte light and Blinn's highlight.
fn shade(spot: &Spot, colour: Vector, to_light: Vector, sunlit: f64, open: f64) -> Vector {
    let skyward = 0.5 + 0.5 * spot.normal.0[2];
    let ambient = (SKY * skyward + GROUND * (1.0 - skyward)) * (0.15 + 0.85 * open);
    let light = SUN * (spot.normal.dot(to_light).max(0.0) * sunlit) + ambient;
    let halfway = (to_light - spot.direction).unit().map_or(0.0, |halfway| spot.normal.dot(halfway).max(0.0));
    let highlight = (0..6).fold(halfway, |power, _| power * power);
    colour.zip(light, |colour, light| colour * light) + SUN * (GLOSS * highlight * sunlit)
}
