//! The scene of a solid, which is drawn by marching rays through its distance field.

use super::builder::SceneBuilder;
use super::camera::{Camera, Lens, compass};
use super::light::develop;
use super::rays::Tracer;
use super::tiles::Tiles;
use crate::analysis::solid_search::{Extent, Probe, check_kinds};
use crate::codegen::Kernel;
use crate::data::vector::Vector;
use crate::{Error, Field};

#[derive(Clone, Debug)]
pub(super) struct Solid {
    pub(super) distance: Field,
    /// What normals are the gradient of.
    pub(super) smooth: Field,
    /// Whether the distance may overstate without limit.
    pub(super) is_estimate: bool,
    pub(super) colour: Option<Field>,
    pub(super) background: Option<Field>,
    pub(super) time: f64,
    /// The bounding sphere.
    pub(super) center: Vector,
    pub(super) radius: f64,
    pub(super) is_cut_to_view: bool,
    /// The ball that its own camera frames.
    pub(super) framed: (Vector, f64),
    pub(super) light: Option<Vector>,
    pub(super) shadows: bool,
    pub(super) occlusion: bool,
    pub(super) supersampling: usize,
    pub(super) parallel: bool,
    /// Draws its pictures on a GPU.
    pub(super) kernel: Option<Kernel>,
}

impl Solid {
    pub(super) fn new(settings: SceneBuilder<'_>) -> Result<Self, Error> {
        let SceneBuilder { recipe, time, shadows, occlusion, supersampling, .. } = settings;
        let distance = settings.distance.map_or_else(|| recipe.solid(), Ok)?;
        let colour = settings.colour.or_else(|| recipe.solid_colour());
        let background = settings.background.or_else(|| recipe.colour_named("background"));
        check_kinds(&distance, colour.iter().chain(&background))?;

        let view = recipe.view(time)?;
        let (center, radius, snug, is_cut_to_view) = match settings.sphere {
            Some((center, radius)) => (center, radius, radius, false),
            None => {
                let found = Extent::find(&distance, 0.0, view, time);
                let Extent { center, radius, snug, .. } = found.unwrap_or(Extent::of_view(view));
                (center, radius, snug, found.is_none())
            }
        };
        let framed = if recipe.states_view() && settings.sphere.is_none() {
            (Vector([view.center[0], view.center[1], center.0[2]]), view.span / 2.0)
        } else {
            (center, snug)
        };
        Ok(Self {
            parallel: distance.is_parallel(),
            is_estimate: distance.is_estimate(),
            smooth: distance.smoothed()?.single_threaded(),
            distance: distance.single_threaded(),
            colour: colour.map(Field::single_threaded),
            background: background.map(Field::single_threaded),
            light: settings.light.map(|[azimuth, altitude]| compass(azimuth, altitude)),
            kernel: None,
            time,
            center,
            radius,
            is_cut_to_view,
            framed,
            shadows,
            occlusion,
            supersampling: supersampling as usize,
        })
    }

    /// A camera that frames this solid and `others`.
    pub(super) fn camera_with<'s>(&self, others: impl IntoIterator<Item = &'s Self>) -> Camera {
        let around_both = |(center, radius): (Vector, f64), other: &Self| {
            let (toward, other_radius) = (other.framed.0 - center, other.framed.1);
            match (toward.length() + other_radius - radius) / 2.0 {
                ..=0.0 => (center, radius),
                growth if growth >= toward.length() => other.framed,
                growth => (center + toward * (growth / toward.length()), radius + growth),
            }
        };
        let (center, radius) = others.into_iter().fold(self.framed, around_both);
        Camera::framing(center, radius)
    }

    pub(super) fn uses_time(&self) -> bool {
        self.distance.uses_time() || self.colour.iter().chain(&self.background).any(Field::uses_time)
    }

    pub(super) fn draw(&self, lens: &Lens, tiles: Tiles, out: &mut [[u8; 4]]) -> Result<(), Error> {
        if let Some(kernel) = &self.kernel {
            return self.draw_with(kernel, lens, tiles.window, out);
        }
        tiles.fill(lens, self.supersampling, &self.distance, self.parallel, out, |directions| {
            self.tracer(lens).look(directions).chunks_exact(self.supersampling.pow(2)).map(develop).collect()
        })
    }

    pub(super) fn depths(&self, lens: &Lens, tiles: Tiles, out: &mut [f64]) -> Result<(), Error> {
        tiles.fill(lens, 1, &self.distance, self.parallel, out, |directions| {
            let mut depths = vec![f64::INFINITY; directions.len()];
            self.tracer(lens).hits(directions).into_iter().for_each(|hit| depths[hit.ray] = hit.depth);
            depths
        })
    }

    fn tracer<'s>(&'s self, lens: &'s Lens) -> Tracer<'s> {
        Tracer { scene: self, lens, probe: Probe::new(self.time, lens.pixel) }
    }
}
