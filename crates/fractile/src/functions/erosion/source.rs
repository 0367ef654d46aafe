//! Eroded land, the distance to its rivers and its basins, as sources in a graph.

use std::any::Any;

use fractile_fields::engine::{Context, ErosionInput, Samples, Values};
use fractile_fields::{Erosion, ErosionMember, Grid, Points};

use crate::eval::SubField;
use crate::functions::ID_LIMIT;
use crate::graph::{Input, Interval, Outputs, Source};
use crate::wgsl::{NoShader, Shader};

impl ErosionInput for SubField {
    fn grid(&self, grid: &Grid, out: &mut [f32], context: &Context) {
        SubField::grid(self, grid, out, context);
    }

    fn batch(&self, points: Points<'_>, out: &mut [f32], context: &Context) {
        SubField::batch(self, points, out, context);
    }

    fn reads_z(&self) -> bool {
        self.reads(Input::Z)
    }

    fn reads_time(&self) -> bool {
        self.reads(Input::T)
    }
}

/// Its outputs are the [`ErosionMember`]s.
#[derive(Clone, Debug)]
pub(crate) struct LandSource {
    pub(crate) erosion: Erosion,
    pub(crate) size: f64,
    /// The range of each output.
    ranges: [Interval; 6],
    reads_time: bool,
    reads_pixel: bool,
    nesting: usize,
}

impl LandSource {
    pub(super) fn new(
        erosion: Erosion,
        input: Interval,
        size: f64,
        sea: f64,
        reads_time: bool,
        reads_pixel: bool,
        nesting: usize,
    ) -> Self {
        // Sediment can rise a little above the input's range, and river beds can lie a little below it.
        let room = (input.high - input.low) / 16.0 + size / 1024.0;
        let ground = if input.is_finite() {
            Interval::new(input.low - room, input.high + room)
        } else {
            Interval::ALL
        };
        let sea = f64::from(sea as f32);
        let water = Interval::new(ground.low.max(sea), ground.high.max(sea));
        let depth = Interval::new(0.0, ground.high - ground.low);
        let mut ranges = [depth; 6];
        ranges[ErosionMember::Height as usize] = ground;
        ranges[ErosionMember::Water as usize] = water;
        ranges[ErosionMember::Surface as usize] = water;
        ranges[ErosionMember::Flow as usize] = Interval::POSITIVE;
        Self { erosion, size, ranges, reads_time, reads_pixel, nesting }
    }

    /// The land that a source is, if it is one.
    pub(crate) fn exactly(source: &dyn Source) -> Option<&Self> {
        (source as &dyn Any).downcast_ref()
    }

    /// The land that a source samples, if it is any of those in this file.
    pub(crate) fn of(source: &dyn Source) -> Option<&Self> {
        let source: &dyn Any = source;
        let of_river = || source.downcast_ref::<RiverSource>().map(|river| &river.land);
        let of_basins = || source.downcast_ref::<BasinSource>().map(|basins| &basins.0);
        source.downcast_ref().or_else(of_river).or_else(of_basins)
    }
}

impl Source for LandSource {
    fn fill(&self, at: Samples<'_>, _: &[Values<'_>], out: Outputs<'_>, context: &Context) {
        let [a, b, c, d, e, f, ..] = out;
        let mut planes = [a, b, c, d, e, f];
        self.erosion.members(at, planes.each_mut().map(Option::as_deref_mut), context);
        // No ordinary land comes near the ends of its range. This makes sure of it for any other.
        for (plane, range) in planes.into_iter().zip(self.ranges) {
            plane.into_iter().flatten().for_each(|value| *value = value.clamp(range.low, range.high));
        }
    }

    fn range(&self, slot: usize) -> Interval {
        self.ranges[slot]
    }

    fn reads(&self, input: Input) -> bool {
        input == Input::T && self.reads_time || input == Input::Pixel && self.reads_pixel
    }

    fn nesting(&self) -> usize {
        self.nesting
    }

    fn shader(&self) -> Result<Shader, NoShader> {
        Err(NoShader::function("erode"))
    }
}

/// The distance to the nearest river that drains at least an area.
#[derive(Debug)]
pub(super) struct RiverSource {
    pub(super) land: LandSource,
    pub(super) least: f64,
}

impl Source for RiverSource {
    fn fill(&self, at: Samples<'_>, _: &[Values<'_>], [out, ..]: Outputs<'_>, context: &Context) {
        self.land.erosion.river_distances(self.least, at, out.unwrap_or_default(), context);
    }

    fn range(&self, _: usize) -> Interval {
        Interval::new(0.0, self.land.erosion.river_reach(self.least).unwrap_or(f64::INFINITY))
    }

    fn reads(&self, input: Input) -> bool {
        self.land.reads(input)
    }

    fn nesting(&self) -> usize {
        self.land.nesting
    }

    fn shader(&self) -> Result<Shader, NoShader> {
        self.land.shader()
    }
}

/// The id of each basin, and NaN where there is none.
#[derive(Debug)]
pub(super) struct BasinSource(pub(super) LandSource);

impl Source for BasinSource {
    fn fill(&self, at: Samples<'_>, _: &[Values<'_>], [out, ..]: Outputs<'_>, context: &Context) {
        self.0.erosion.basin_ids(at, out.unwrap_or_default(), context);
    }

    fn range(&self, _: usize) -> Interval {
        Interval::new(0.0, ID_LIMIT - 1.0)
    }

    fn reads(&self, input: Input) -> bool {
        self.0.reads(input)
    }

    fn is_whole(&self, _: usize) -> bool {
        true
    }

    fn nesting(&self) -> usize {
        self.0.nesting
    }

    fn shader(&self) -> Result<Shader, NoShader> {
        self.0.shader()
    }
}
