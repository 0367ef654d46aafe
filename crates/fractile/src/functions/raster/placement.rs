//! Where the samples of a raster lie in a recipe's x and y.

use crate::data::earth::utm::UtmZone;
use crate::data::raster::{Transform, is_box};
use crate::functions::{Call, Problem, earth};
use crate::graph::{Input, Term};
use crate::{Crs, Raster};

/// A position this far past an edge, as a share of the side, is on it: a grid that ends there may round so.
const SLACK: f64 = 1e-9;

/// A file that names no system is taken to be in degrees if it fits on the globe with samples closer than this.
const COARSEST_DEGREES: f64 = 0.05;

/// The points along each side of a turned or projected raster that its view is kept inside of.
const RIM_POINTS: usize = 256;

/// Turns a position into a column and a row.
#[derive(Clone, Copy, Debug)]
pub(super) enum Frame {
    /// Rows run from west to east, and the first is the northernmost.
    Upright { north_west: [f64; 2], sides: [f64; 2], steps: [f64; 2] },
    /// The position of the first sample, and the columns and the rows that a unit of x and of y crosses.
    Turned { first: [f64; 2], inverse: [[f64; 2]; 2], last: [f64; 2] },
}

impl Frame {
    /// `margin` is how many samples beyond the outermost still count as inside.
    pub(super) fn locate(&self, x: f64, y: f64, margin: f64) -> Option<[f64; 2]> {
        let along = |distance: f64, side: f64, step: f64| {
            let slack = (SLACK * side + margin * step).min(f64::MAX / 2.0);
            (-slack..=side + slack).contains(&distance).then(|| distance / step)
        };
        match *self {
            Self::Upright { north_west, sides, steps } => Some([
                along(x - north_west[0], sides[0], steps[0])?,
                along(north_west[1] - y, sides[1], steps[1])?,
            ]),
            Self::Turned { first, inverse, last } => {
                let [column, row] =
                    inverse.map(|[east, north]| east * (x - first[0]) + north * (y - first[1]));
                Some([along(column, last[0], 1.0)?, along(row, last[1], 1.0)?])
            }
        }
    }
}

/// The place that a call's arguments give a raster.
pub(super) struct Placement {
    pub(super) frame: Frame,
    /// Whether the place is the file's own. Each sample then stands for a whole cell, as in GDAL.
    pub(super) is_own: bool,
    /// The box around the samples, in the file's own coordinates.
    bounds: [f64; 4],
    /// The zone that the file's degrees are projected into.
    zone: Option<UtmZone>,
    is_in_degrees: bool,
    /// The system of the recipe's x and y.
    crs: Option<Crs>,
}

impl Placement {
    /// Also offers the largest square inside the raster as the view, so that a terrain has no cliff down to `outside`.
    pub(super) fn new(call: &Call<'_>, raster: &Raster, is_mosaic: bool) -> Result<Self, Problem> {
        let is_asked = call.get("place").is_some();
        let covers_planet = call.planet().is_some()
            && !is_asked
            && raster.transform().is_none()
            && call.get("bounds").is_none();
        // Each sample then stands for a cell of the whole equirectangular map.
        let [east, north] =
            [0, 1].map(|axis| [180.0, 90.0][axis] * (1.0 - 1.0 / raster.size()[axis].max(2) as f64));
        let given = call.constants("bounds").or(covers_planet.then_some([-east, -north, east, north]));
        if given.is_some_and(|bounds| !is_box(bounds)) {
            return Err(Problem::with(
                "bounds",
                "`bounds` runs from the south-west corner to the north-east",
            ));
        }
        if given.is_some() && is_asked {
            return Err(Problem::with("place", "give `bounds` or `place`, not both"));
        }
        let takes_own = given.is_none() && (is_asked || is_mosaic || raster.bounds().is_some());
        let own = raster.transform().filter(|_| takes_own);
        if own.is_none() && is_asked {
            let help = raster.doubt.as_deref().unwrap_or(
                "a place comes from a GeoTIFF's tags, an .asc's header, an .hgt's name such as N44W072, or a world \
                 file such as NAME.tfw; `bounds` gives one by hand",
            );
            return Err(Problem::with("place", "this file does not say where it lies").help(help.to_owned()));
        }
        if given.is_none() {
            warn_of_unused_place(call, raster, own.is_some());
        }

        let last = raster.size().map(|samples| (samples - 1) as f64);
        let [across, down] = last.map(|last| last.max(1.0));
        let (frame, bounds) = match own.filter(|_| raster.bounds().is_none()) {
            Some(transform) => turned(transform, last),
            None => {
                let bounds @ [x0, y0, x1, y1] = given.or(raster.bounds()).unwrap_or([0.0, 0.0, across, down]);
                let sides = [x1 - x0, y1 - y0];
                (
                    Frame::Upright {
                        north_west: [x0, y1],
                        sides,
                        steps: [sides[0] / across, sides[1] / down],
                    },
                    bounds,
                )
            }
        };
        let [x0, y0, x1, y1] = bounds;
        let crs = raster.crs().filter(|_| own.is_some());
        let could_be_degrees =
            || Crs::of_degrees(&[x0, x1], &[y0, y1]).is_some() && (x1 - x0) / across < COARSEST_DEGREES;
        let is_in_degrees = own.is_some() && crs.map_or_else(could_be_degrees, Crs::is_geographic);
        let zone = call.zone_for(crs, is_in_degrees, bounds)?;
        if call.planet().is_some()
            && (crs.is_some_and(|crs| !crs.is_geographic()) || y0.abs().max(y1.abs()) > 90.5)
        {
            let help =
                "give it `bounds` in degrees, or convert it with `gdalwarp -t_srs EPSG:4326`".to_owned();
            return Err(Problem::with(
                "file",
                "on a planet, a file must lie in degrees of longitude and latitude",
            )
            .help(help));
        }

        match (own, zone, frame) {
            (None, ..) | (_, None, Frame::Upright { .. }) => {
                call.offer_file_view([x0.midpoint(x1), y0.midpoint(y1)], (x1 - x0).min(y1 - y0));
            }
            (Some(transform), ..) => offer_inner_square(call, transform, last, zone),
        }
        let crs = zone.map(UtmZone::crs).or(crs.cloned());
        Ok(Self { frame, is_own: own.is_some() || covers_planet, bounds, zone, is_in_degrees, crs })
    }

    /// The file's own coordinates of each position of the recipe.
    pub(super) fn coordinates<'c>(&self, call: &Call<'c>) -> [Term<'c>; 2] {
        if let Some(planet) = call.planet() {
            // A file may count its longitudes from 0 to 360.
            let ([longitude, latitude], middle) =
                (planet.place.map(|id| call.graph.term(id)), self.bounds[0].midpoint(self.bounds[2]));
            return [longitude - 360.0 * ((longitude - middle) / 360.0 + 0.5).floor(), latitude];
        }
        match self.zone {
            Some(zone) => earth::unproject(call.graph, zone, self.bounds[0].midpoint(self.bounds[2])),
            None => [call.input(Input::X), call.input(Input::Y)],
        }
    }

    /// A file's value at a place on a planet. One that goes all round is interpolated across its east and west edges, and
    /// comes to a single value at each pole that it reaches.
    pub(super) fn read_round_globe<'g>(
        &self,
        [longitude, latitude]: [Term<'g>; 2],
        read: &dyn Fn([Term<'g>; 2]) -> Term<'g>,
    ) -> Term<'g> {
        let ([west, south, east, north], graph) = (self.bounds, longitude.builder);
        let (mut value, gap) = (read([longitude, latitude]), 360.0 - (east - west));
        let Frame::Upright { steps, .. } = self.frame else { return value };
        if gap > 1.01 * steps[0] {
            return value;
        }
        let mut fade = |beyond: Term<'g>, width: f64, place: [Term<'g>; 2]| {
            if width > 0.0 {
                let share = beyond / width;
                value =
                    graph.number(0.0).less(beyond).choose(value * (1.0 - share) + read(place) * share, value);
            }
        };
        fade(longitude - east, gap, [graph.number(west), latitude]);
        fade(west - longitude, gap, [graph.number(east), latitude]);
        for (beyond, row) in [(latitude - north, north), (south - latitude, south)]
            .into_iter()
            .filter(|(_, row)| 90.0 - row.abs() < steps[1])
        {
            fade(beyond, 90.0 - row.abs(), [west, row].map(|angle| graph.number(angle)));
        }
        value
    }

    /// Tells the recipe where on the Earth this `value` of the raster lies, if that is known.
    pub(super) fn record(&self, call: &Call<'_>, value: Term<'_>) {
        if self.crs.is_some() || self.is_in_degrees {
            call.place_on_earth(value, self.crs.as_ref(), [self.bounds[0], self.bounds[2]], true);
        }
    }
}

fn warn_of_unused_place(call: &Call<'_>, raster: &Raster, is_placed: bool) {
    if let Some(doubt) = &raster.doubt {
        call.warn(Problem::with("file", &**doubt));
    }
    if is_placed
        && call.get("place").is_none()
        && call.get("bounds").is_none()
        && raster.crs().is_some_and(Crs::is_in_feet)
    {
        let message = "x and y of this file are feet, but exports and meshes take them for metres";
        let help = "`gdalwarp -t_srs` converts it, and `place: \"file\"` keeps it so";
        call.warn(Problem::with("file", message).help(help.to_owned()));
    }
    if !is_placed && raster.transform().is_some() {
        let message = "this file has a place on the Earth, but is laid at (0, 0) with samples 1 apart";
        let help =
            "add `place: \"file\"` to put it where GDAL does, or `place: \"metres\"`, or give `bounds`";
        call.warn(Problem::with("file", message).help(help.to_owned()));
    }
}

fn position(t: Transform, [column, row]: [f64; 2]) -> [f64; 2] {
    [t[0] + column * t[1] + row * t[2], t[3] + column * t[4] + row * t[5]]
}

/// The frame of any transform, and the box around its samples.
fn turned(t: Transform, last: [f64; 2]) -> (Frame, [f64; 4]) {
    let area = t[1] * t[5] - t[2] * t[4];
    let inverse = [[t[5] / area, -t[2] / area], [-t[4] / area, t[1] / area]];
    let mut bounds = [t[0], t[3], t[0], t[3]];
    for [x, y] in [[last[0], 0.0], [0.0, last[1]], last].map(|corner| position(t, corner)) {
        bounds = [bounds[0].min(x), bounds[1].min(y), bounds[2].max(x), bounds[3].max(y)];
    }
    (Frame::Turned { first: [t[0], t[3]], inverse, last }, bounds)
}

fn offer_inner_square(call: &Call<'_>, transform: Transform, last: [f64; 2], zone: Option<UtmZone>) {
    let place = |shares: [f64; 2]| {
        let own = position(transform, [shares[0] * last[0], shares[1] * last[1]]);
        zone.map_or(own, |zone| zone.project(own))
    };
    let (middle, mut half) = (place([0.5; 2]), f64::MAX);
    let mut longest_gap: f64 = 0.0;
    for side in [0.0, 1.0] {
        for is_row in [true, false] {
            let mut before: Option<[f64; 2]> = None;
            for share in (0..=RIM_POINTS).map(|point| point as f64 / RIM_POINTS as f64) {
                let [x, y] = place(if is_row { [share, side] } else { [side, share] });
                half = half.min((x - middle[0]).abs().max((y - middle[1]).abs()));
                // Between two of these points, the rim comes nearer by no more than the lesser of these.
                let gap = before.map_or(0.0, |[x0, y0]| (x - x0).abs().min((y - y0).abs()));
                longest_gap = longest_gap.max(gap);
                before = Some([x, y]);
            }
        }
    }
    call.offer_file_view(middle, 2.0 * (half - longest_gap).max(half / 2.0));
}
