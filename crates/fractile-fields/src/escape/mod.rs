//! Julia, Mandelbrot and quaternion Julia sets, and distances to them.
//!
//! Samples go through in batches. [`iterate`] follows each orbit until it passes the escape radius,
//! [`walk`] goes back along it for a Julia set's distance, and [`finish`] goes on for the other members.

mod batch;
mod builder;
mod finish;
mod iterate;
mod orbit;
mod walk;

pub use builder::EscapeSetBuilder;

use self::batch::Batch;
use self::orbit::{Formula, Julia, Mandelbrot, Quaternion};
use crate::Points;
use crate::generator::{Axes, Kernel};
use crate::points::Values;

/// The points whose orbit under `z ← z^power + c` stays bounded: a filled Julia set, the Mandelbrot
/// set, or a solid slice of a quaternion Julia set.
///
/// Past an escape radius `R` every orbit runs away. A point is *inside* if its orbit is still within
/// `R` after `iterations` steps, so more iterations carve a finer set. Each [`SetMember`] is a
/// generator of f64. They are NaN where a position is not finite, or is more than 1e150 out.
///
/// ```
/// use fractile_fields::{EscapeSet, Generator, SetMember};
///
/// let disc = EscapeSet::julia([0.0, 0.0]).build()?;
/// assert_eq!(disc.member(SetMember::Distance).point([3.0, 4.0]), 4.0);
/// assert_eq!(disc.member(SetMember::Inside).point([0.3, 0.4]), 1.0);
/// # Ok::<(), fractile_fields::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct EscapeSet {
    family: Family,
    power: u32,
    iterations: u32,
    /// The real part of c, and its imaginary part along `axis`.
    c: [f64; 2],
    /// The direction of a quaternion c's imaginary part.
    axis: [f64; 3],
    w: f64,
    radius: f64,
    /// The squared size past which c is lost in rounding beside `z^power`.
    bailout: f64,
    log2_power: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Family {
    Julia,
    Mandelbrot,
    Quaternion,
}

/// What an [`EscapeSet`] can tell of a point. Below, `zₙ` is far along its orbit, and `z'ₙ` is the
/// derivative of that by the point.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum SetMember {
    /// A distance that no inside point is nearer than, but for rounding, so a ray may step by it.
    /// It is typically half the true one, and 0 inside.
    Distance,
    /// The usual estimate of the distance, `|zₙ| ln|zₙ| / |z'ₙ|`, and 0 inside. It is smooth, but can
    /// be far too large. Where `z'ₙ` vanishes, their ratio is held to 1e30.
    Estimate,
    /// `2 sinh(G) / |G'|`, and 0 inside. A connected complex set is no farther than this.
    Upper,
    /// The Hubbard-Douady potential `G = ln|zₙ| / powerⁿ`, and 0 inside. For orbits of more than
    /// about a thousand steps it is too small for an f64, and is 0.
    Potential,
    /// The smooth escape time `n + 1 - log_power(log₂|zₙ|)`, held to `0..=iterations`. Inside it is
    /// `iterations`.
    Escape,
    /// 1 inside, else 0.
    Inside,
    /// The least distance of the orbit from the origin.
    Trap,
}

/// A plane for each [`SetMember`] that is wanted, in their order, and then [`SMOOTH_DISTANCE`].
pub type SetPlanes<'a> = [Option<&'a mut [f64]>; 8];

/// The plane of Koebe's bound. It is the Mandelbrot set's distance. For a Julia set it is no bound, but
/// it has none of the small jumps of the distance, so normals are taken from it.
pub const SMOOTH_DISTANCE: usize = 7;

impl EscapeSet {
    /// The most iterations there can be.
    pub const MAX_ITERATIONS: u32 = 1_000_000;

    /// The highest power there can be.
    pub const MAX_POWER: u32 = 64;

    /// The filled Julia set of `c = [re, im]`, whose orbits start at `z₀ = x + iy`.
    pub fn julia([re, im]: [f64; 2]) -> EscapeSetBuilder {
        EscapeSetBuilder::new(Family::Julia, [re, im, 0.0, 0.0], 256)
    }

    /// The Mandelbrot set, whose orbits start at `z₀ = c = x + iy`.
    pub fn mandelbrot() -> EscapeSetBuilder {
        EscapeSetBuilder::new(Family::Mandelbrot, [0.0; 4], 256)
    }

    /// The filled Julia set of a quaternion `c`, whose orbits start at `z₀ = x + yi + zj + wk`.
    pub fn quaternion_julia(c: [f64; 4]) -> EscapeSetBuilder {
        EscapeSetBuilder::new(Family::Quaternion, c, 12)
    }

    /// The escape radius. The whole set lies within it of the origin.
    pub fn radius(&self) -> f64 {
        self.radius
    }

    /// The generator of one member.
    pub fn member(&self, member: SetMember) -> SetField {
        SetField { set: *self, member }
    }

    /// Fills several members from one pass over the orbits. Each plane has an item for each point.
    #[doc(hidden)]
    pub fn members(&self, points: Points<'_>, out: SetPlanes<'_>) {
        self.fill([Values::Each(points.x), Values::Each(points.y), points.z], points.len(), out);
    }

    fn fill(&self, at: [Values<'_>; 3], len: usize, out: SetPlanes<'_>) {
        match (self.family, self.power) {
            (Family::Julia, 2) => self.fill_by::<Julia<true>>(at, len, out),
            (Family::Julia, _) => self.fill_by::<Julia<false>>(at, len, out),
            (Family::Mandelbrot, 2) => self.fill_by::<Mandelbrot<true>>(at, len, out),
            (Family::Mandelbrot, _) => self.fill_by::<Mandelbrot<false>>(at, len, out),
            (Family::Quaternion, _) => self.fill_by::<Quaternion>(at, len, out),
        }
    }

    fn fill_by<F: Formula>(&self, at: [Values<'_>; 3], len: usize, mut out: SetPlanes<'_>) {
        use SetMember::{Distance, Escape, Estimate, Inside, Potential, Trap, Upper};
        let wants = |members: &[SetMember]| members.iter().any(|&member| out[member as usize].is_some());
        let walks = wants(&[Distance]) && !F::IS_MANDELBROT;
        let koebe = wants(&[Distance]) && !walks || out[SMOOTH_DISTANCE].is_some();
        let (traps, detailed) = (wants(&[Trap]), koebe || wants(&[Estimate, Upper, Trap]));
        let (flies, finishes) = (wants(&[Estimate, Upper, Potential, Escape]), wants(&[Inside, Trap]));
        let most = Batch::capacity(walks.then_some(self.iterations));
        Batch::with(|batch| {
            for range in (0..len).step_by(most).map(|start| start..len.min(start + most)) {
                let mut out = out.each_mut().map(|plane| Some(&mut plane.as_mut()?[range.clone()]));
                iterate::start::<F>(
                    self,
                    batch,
                    at.map(|axis| axis.slice(range.clone())),
                    range.len(),
                    traps,
                );
                if detailed {
                    iterate::escape::<F, true>(self, batch, walks);
                } else {
                    iterate::escape::<F, false>(self, batch, walks);
                }
                let [distance, .., smooth] = &mut out;
                if const { !F::IS_MANDELBROT }
                    && let Some(distance) = distance.take()
                {
                    walk::distance::<F>(self, batch, distance);
                }
                for bound in [distance, smooth].into_iter().flatten() {
                    finish::fly::<F>(self, batch, self.iterations);
                    finish::koebe(self, batch, bound);
                }
                if flies {
                    finish::fly::<F>(self, batch, self.iterations + finish::LONGEST_FLIGHT);
                }
                if flies || finishes {
                    finish::members(self, batch, out);
                }
            }
        });
    }
}

/// A generator of one member of an [`EscapeSet`].
#[derive(Clone, Copy, Debug)]
pub struct SetField {
    set: EscapeSet,
    member: SetMember,
}

impl SetField {
    fn planes<'a>(&self, out: &'a mut [f64]) -> SetPlanes<'a> {
        let mut planes = SetPlanes::default();
        planes[self.member as usize] = Some(out);
        planes
    }
}

impl Kernel for SetField {
    type Sample = f64;

    fn scattered(&self, points: Points<'_>, out: &mut [f64]) {
        self.set.members(points, self.planes(out));
    }

    fn block(&self, axes: Axes<'_>, out: &mut [f64], stride: usize) {
        for (&y, out) in axes.y.iter().zip(out.chunks_mut(stride)) {
            let at = [Values::Each(axes.x), Values::Same(y), Values::Same(axes.z)];
            self.set.fill(at, axes.x.len(), self.planes(&mut out[..axes.x.len()]));
        }
    }
}
