//! Sphere tracing (Hart 1996): a ray steps by the distance, which cannot take it through the surface.
//!
//! All the rays of a tile step together, as one batch for the evaluator, and drop out as they end.
//! A ray's path depends on nothing but itself.

use super::camera::Lens;
use super::solid::Solid;
use crate::analysis::solid_search::Probe;
use crate::data::vector::Vector;

/// A ray that is still creeping along a surface after this many steps has hit it.
pub(super) const MAX_STEPS: usize = 4096;

/// An `implicit` distance is no bound, so a step by it is at most this share of the bounding radius.
/// A step from where a distance is NaN is this long.
pub(super) const CAUTIOUS: f64 = 1.0 / 48.0;

/// How hard a shadow's edge is: the light is about a radian over this wide.
pub(super) const HARDNESS: f64 = 9.0;

/// Less light than this is none.
pub(super) const DARK: f64 = 0.01;

/// Where a ray from the eye has ended.
#[derive(Clone, Copy, Debug)]
pub(super) struct Hit {
    /// The index of its direction.
    pub(super) ray: usize,
    pub(super) depth: f64,
    /// Whether it began inside the solid, which the bounding sphere or the eye then cuts open.
    pub(super) is_cut: bool,
}

/// Where a ray to the light sets out.
#[derive(Clone, Copy, Debug)]
pub(super) struct Outset {
    pub(super) origin: Vector,
    /// The least step.
    pub(super) tolerance: f64,
    /// The share of the true distance that the field gives there.
    pub(super) slope: f64,
}

pub(super) struct Tracer<'s> {
    pub(super) scene: &'s Solid,
    pub(super) lens: &'s Lens,
    pub(super) probe: Probe,
}

impl Tracer<'_> {
    /// The radius of a pixel's cone at `depth`.
    #[inline]
    pub(super) fn tolerance(&self, depth: f64) -> f64 {
        cone_radius(self.lens, depth)
    }

    /// Follows rays from the eye to where the solid is within their pixel's cone.
    pub(super) fn hits(&mut self, directions: &[Vector]) -> Vec<Hit> {
        struct Ray {
            direction: Vector,
            hit: Hit,
            end: f64,
            /// The greatest depth that is known to be outside, and the least inside.
            bracket: [f64; 2],
            missed: bool,
        }
        let (scene, lens, longest) = (self.scene, self.lens, self.longest_step());
        let enter = |(ray, &direction)| {
            let [depth, end] = scene.chord(lens.eye, direction)?;
            let hit = Hit { ray, depth, is_cut: false };
            Some(Ray { direction, hit, end, bracket: [f64::NEG_INFINITY, f64::INFINITY], missed: false })
        };
        let mut rays: Vec<Ray> = directions.iter().enumerate().filter_map(enter).collect();
        self.follow(
            &mut rays,
            |ray| lens.eye + ray.direction * ray.hit.depth,
            |Ray { hit, end, bracket: [outside, inside], missed, .. }, distance| {
                let tolerance = cone_radius(lens, hit.depth);
                if distance > tolerance || distance.is_nan() {
                    *outside = hit.depth;
                    hit.depth +=
                        if distance.is_nan() { CAUTIOUS * scene.radius } else { distance.min(longest) };
                } else if *outside < 0.0 {
                    hit.is_cut = distance <= 0.0;
                    return false;
                } else if distance < -tolerance {
                    *inside = hit.depth;
                } else {
                    // Back to the cone's own edge, or the number of steps would show as terraces.
                    hit.depth += distance - tolerance;
                    return false;
                }
                // Only a field that overstates gets a ray inside. Halving finds the way back out.
                if *inside < f64::INFINITY {
                    hit.depth = hit.depth.min(outside.midpoint(*inside));
                    return *inside - *outside > tolerance;
                }
                *missed = hit.depth > *end;
                !*missed
            },
        );
        rays.into_iter().filter(|ray| !ray.missed).map(|ray| ray.hit).collect()
    }

    /// The share of the light that reaches each outset. It falls with the narrowest angle by which the
    /// way to the light clears the solid.
    pub(super) fn daylight(&mut self, outsets: &[Outset], to_light: Vector) -> Vec<f64> {
        struct Ray {
            outset: Outset,
            gone: f64,
            end: f64,
            light: f64,
        }
        let (scene, longest) = (self.scene, self.longest_step());
        let set_out = |&outset: &Outset| {
            let end = scene.chord(outset.origin, to_light).map_or(0.0, |[_, end]| end);
            Ray { outset, gone: 4.0 * outset.tolerance, end, light: 1.0 }
        };
        let mut rays: Vec<Ray> = outsets.iter().map(set_out).collect();
        self.follow(
            &mut rays,
            |ray| ray.outset.origin + to_light * ray.gone,
            |ray, distance| {
                if ray.gone > ray.end {
                    return false;
                }
                let clearance = distance / ray.outset.slope;
                ray.light = ray.light.min(HARDNESS * clearance / ray.gone);
                // What a longer step could pass unseen has already made the light dim.
                let least = ray.outset.tolerance + ray.gone / (4.0 * HARDNESS);
                ray.gone += distance.max(least).min(longest);
                ray.light > DARK && ray.gone < ray.end
            },
        );
        let eased = |light: f64| if light > DARK { light * light * (3.0 - 2.0 * light) } else { 0.0 };
        rays.iter().map(|ray| eased(ray.light)).collect()
    }

    fn longest_step(&self) -> f64 {
        if self.scene.is_estimate { CAUTIOUS * self.scene.radius } else { f64::INFINITY }
    }

    /// Gives `step` the distance at each ray's `position`, for as long as it says to go on.
    fn follow<R>(
        &mut self,
        rays: &mut [R],
        position: impl Fn(&R) -> Vector,
        step: impl Fn(&mut R, f64) -> bool,
    ) {
        rays.iter().for_each(|ray| self.probe.push(position(ray)));
        let (mut live, mut distances): (Vec<&mut R>, _) = (rays.iter_mut().collect(), Vec::new());
        for steps_left in (0..MAX_STEPS).rev() {
            if live.is_empty() {
                break;
            }
            self.probe.read_into(&self.scene.distance, &mut distances);
            let is_last = steps_left == 0 || self.scene.distance.is_interrupted();
            let mut distances = distances.iter();
            live.retain_mut(|ray| {
                let goes_on = distances.next().is_some_and(|&distance| step(ray, distance)) && !is_last;
                if goes_on {
                    self.probe.push(position(ray));
                }
                goes_on
            });
        }
    }
}

/// At the eye itself it is not quite 0, so that every step gets somewhere.
#[inline]
fn cone_radius(lens: &Lens, depth: f64) -> f64 {
    0.5 * lens.spread * depth + 1e-6 * lens.pixel
}

impl Solid {
    /// How far along a ray it enters the bounding sphere, or 0 from inside, and how far it leaves.
    #[inline]
    fn chord(&self, origin: Vector, direction: Vector) -> Option<[f64; 2]> {
        let nearest = (self.center - origin).dot(direction);
        let miss = self.center - origin - direction * nearest;
        let half = (self.radius * self.radius - miss.dot(miss)).sqrt();
        (nearest + half > 0.0).then(|| [(nearest - half).max(0.0), nearest + half])
    }
}
