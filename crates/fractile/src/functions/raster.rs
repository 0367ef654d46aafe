//! `raster`: a height file or a painted mask as a field.

use std::sync::Arc;

use fractile_fields::engine::{Context, Samples, Values};

use super::kernels::as_points;
use super::{Accepts, Call, Function, Parameter, Problem, Value};
use crate::data::raster::is_box;
use crate::graph::{Input, Interval, Outputs, Shared, Source};
use crate::wgsl::{NoShader, Shader};
use crate::{ErrorKind, Raster, RawLayout, limits};

pub(super) const FUNCTIONS: &[Function] = &[Function::new(
    "raster",
    "A height file or a painted mask, interpolated. GeoTIFF, `.hgt`, `.asc`, `.npy` and `.exr` give their own numbers. \
     `.png` and `.r16` give 0 for black and 1 for white.",
    raster,
)
.takes(&[
    Parameter::new("file", Accepts::Text, "Its path, relative to the recipe."),
    Parameter::new(
        "bounds",
        Accepts::Constants(&["x0", "y0", "x1", "y1"]),
        "Where its south-west and north-east samples lie. A GeoTIFF or `.asc` has its own. Other files start at \
         (0, 0), with samples 1 apart.",
    )
    .or_else("the file's"),
    Parameter::new("outside", Accepts::Number, "The value beyond `bounds`, and where the file has no data or is transparent.")
        .or(0.0),
    Parameter::new(
        "interpolation",
        Accepts::Choice(&["linear", "cubic", "nearest"]),
        "`\"cubic\"` shades without facets when enlarged. `\"nearest\"` keeps the classes of a map apart.",
    )
    .or_text("linear")
    .by_name(),
    Parameter::new(
        "edges",
        Accepts::Choice(&["outside", "clamp"]),
        "`\"clamp\"` carries the edges on beyond `bounds`, so that normals and shading see no cliff there.",
    )
    .or_text("outside")
    .by_name(),
    Parameter::new("columns", Accepts::Whole(1, limits::RASTER_SAMPLES as u32), "The width of an `.r16`.")
        .or_else("square")
        .by_name(),
    Parameter::new("byte_order", Accepts::Choice(&["little", "big"]), "That of an `.r16`.").or_text("little").by_name(),
])
.as_in("300 * raster(\"island.png\", bounds: (-500, -500, 500, 500))")];

/// The results of a [`Placed`] raster: its value, and 1 at a finite position where it has none.
const VALUE: usize = 0;
const ABSENT: usize = 1;

/// A position this far past an edge, as a share of the side, is on it: a grid that ends there may round so.
const SLACK: f64 = 1e-9;

fn raster(call: &Call<'_>) -> Result<Value, Problem> {
    let given = call.constants("bounds");
    if given.is_some_and(|bounds| !is_box(bounds)) {
        return Err(Problem::with("bounds", "`bounds` runs from the south-west corner to the north-east"));
    }
    let layout = RawLayout {
        columns: call.optional_constant("columns").map(|columns| columns as usize),
        big_endian: call.text("byte_order") == Some("big"),
    };
    let raster = load(call, call.text("file").unwrap_or_default(), layout)?;
    if raster.range().is_none() {
        call.warn(Problem::with(
            "file",
            "no sample of this file has data, so the field is `outside` everywhere",
        ));
    }

    let [across, down] = raster.size().map(|samples| (samples - 1).max(1) as f64);
    let [x0, y0, x1, y1] = given.or(raster.bounds()).unwrap_or([0.0, 0.0, across, down]);
    // The shorter side, so that a square terrain has no cliff down to `outside`.
    call.offer_view([x0.midpoint(x1), y0.midpoint(y1)], (x1 - x0).min(y1 - y0));
    let placed = Placed {
        north_west: [x0, y1],
        clamps: call.text("edges") == Some("clamp"),
        sides: [x1 - x0, y1 - y0],
        steps: [(x1 - x0) / across, (y1 - y0) / down],
        last: raster.size().map(|samples| samples - 1),
        range: raster.range().unwrap_or_default(),
        interpolate: match call.text("interpolation") {
            Some("cubic") => Placed::cubic,
            Some("nearest") => Placed::nearest,
            _ => Placed::linear,
        },
        raster,
    };
    let source: Shared<dyn Source> = Shared(Arc::new(placed));
    let [value, absent] =
        [VALUE, ABSENT].map(|slot| call.graph.sample(&source, &call.graph.position(&*source), slot));
    Ok(absent.choose(call.number("outside"), value).into())
}

fn load(call: &Call<'_>, name: &str, layout: RawLayout) -> Result<Raster, Problem> {
    let inputs = &mut call.world.borrow_mut().inputs;
    let raster = inputs.raster(name, layout).map_err(Problem::unreadable)?;
    let limit = limits::RASTER_SAMPLES;
    if inputs.raster_samples() > limit as u64 {
        let message = format!("the recipe's rasters are past the limit of {limit} samples in all");
        return Err(Problem::with("file", message).of_kind(ErrorKind::Limit));
    }
    Ok(raster)
}

/// The sample before a position along one axis, and the share of the way to the next.
type Place = (usize, f64);

#[derive(Debug)]
struct Placed {
    raster: Raster,
    north_west: [f64; 2],
    clamps: bool,
    sides: [f64; 2],
    steps: [f64; 2],
    /// The last column and row.
    last: [usize; 2],
    range: (f64, f64),
    interpolate: fn(&Self, Place, Place) -> f64,
}

impl Placed {
    fn place(&self, axis: usize, distance: f64) -> Option<Place> {
        let slack = if self.clamps { f64::MAX / 2.0 } else { SLACK * self.sides[axis] };
        (-slack..=self.sides[axis] + slack).contains(&distance).then(|| {
            let along = (distance / self.steps[axis]).clamp(0.0, self.last[axis] as f64);
            (along as usize, along - along as usize as f64)
        })
    }

    /// NaN where there is no value.
    fn at(&self, x: f64, y: f64) -> f64 {
        let places = self.place(0, x - self.north_west[0]).zip(self.place(1, self.north_west[1] - y));
        let value = places.map_or(f64::NAN, |(column, row)| (self.interpolate)(self, column, row));
        value.clamp(self.range.0, self.range.1) / self.raster.unit()
    }

    /// A sample near a place. The edges repeat.
    fn beside(&self, (column, _): Place, (row, _): Place, east: isize, south: isize) -> f64 {
        let [column, row] = [column.saturating_add_signed(east), row.saturating_add_signed(south)];
        self.raster.get(column.min(self.last[0]), row.min(self.last[1]))
    }

    /// Halfway between samples, the one to the east or south.
    fn nearest(&self, column: Place, row: Place) -> f64 {
        self.beside(column, row, (column.1 >= 0.5).into(), (row.1 >= 0.5).into())
    }

    fn linear(&self, column: Place, row: Place) -> f64 {
        let corners = [0, 1].map(|south| [0, 1].map(|east| self.beside(column, row, east, south)));
        let mix = |[from, to]: [f64; 2], share: f64| from + (to - from) * share;
        let blend = |corners: [[f64; 2]; 2]| mix(corners.map(|pair| mix(pair, column.1)), row.1);
        let value = blend(corners);
        if !value.is_nan() {
            return value;
        }
        // The nearest sample stands in for those with no data, so a hole is no larger than its own samples.
        let nearest = self.nearest(column, row);
        if nearest.is_nan() {
            return nearest;
        }
        blend(corners.map(|pair| pair.map(|corner| if corner.is_nan() { nearest } else { corner })))
    }

    /// Catmull-Rom, or linear near a hole.
    fn cubic(&self, column: Place, row: Place) -> f64 {
        let spline = |[a, b, c, d]: [f64; 4], t: f64| {
            let [a, c, d] = [a - b, c - b, d - b];
            b + 0.5 * t * (c - a + t * (2.0 * a + 4.0 * c - d + t * (d - a - 3.0 * c)))
        };
        let along = |south| spline([-1, 0, 1, 2].map(|east| self.beside(column, row, east, south)), column.1);
        let value = spline([-1, 0, 1, 2].map(along), row.1);
        if value.is_nan() { self.linear(column, row) } else { value }
    }
}

impl Source for Placed {
    fn fill(
        &self,
        at: Samples<'_>,
        _: &[Values<'_>],
        [mut values, mut absent, ..]: Outputs<'_>,
        _: &Context,
    ) {
        as_points(at, |points| {
            for (index, (&x, &y)) in points.x.iter().zip(points.y).enumerate() {
                let value = self.at(x, y);
                if let Some(values) = &mut values {
                    values[index] = value;
                }
                if let Some(absent) = &mut absent {
                    absent[index] = f64::from(value.is_nan() && x.is_finite() && y.is_finite());
                }
            }
        });
    }

    fn range(&self, slot: usize) -> Interval {
        let (low, high) = self.range;
        match slot {
            VALUE => Interval::new(low / self.raster.unit(), high / self.raster.unit()),
            _ => Interval::UNIT,
        }
    }

    fn reads(&self, _: Input) -> bool {
        false
    }

    fn shader(&self) -> Result<Shader, NoShader> {
        Err(NoShader::function("raster"))
    }
}
