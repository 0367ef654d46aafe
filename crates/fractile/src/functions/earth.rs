//! Where on the Earth a recipe lies, as its input files tell, and the arguments that put a file there.

use fractile_fields::engine::{Binary, Unary};

use super::maths::degrees;
use super::{Accepts, Call, Parameter, Problem};
use crate::Crs;
use crate::data::earth::utm::{BETA, DELTA, FALSE_EASTING, RADIUS, UtmZone};
use crate::graph::{Builder, Graph, Id, Input, Op, Term};

pub(super) const ZONE: Parameter = Parameter::new(
    "zone",
    Accepts::Text,
    "The UTM zone for `place: \"metres\"`, such as `\"32N\"` or `\"56S\"`. Files must share one to fit together.",
)
.or_else("that of its middle")
.by_name();

/// This many degrees from the middle of a zone, its metres are up to 3.5% too long.
const WIDEST: f64 = 15.0;

/// The systems whose degrees are within about two metres of those of WGS 84.
const LIKE_WGS_84: [u32; 11] = [4326, 4979, 4269, 4258, 4283, 4490, 4617, 4674, 6318, 6668, 7844];

/// The Mercator projections of the whole world.
const MERCATOR: [u32; 3] = [3395, 3785, 3857];

/// What a recipe's inputs say of its place.
#[derive(Clone, Debug, Default)]
pub(crate) struct Earth {
    /// That of the first input that has one.
    crs: Option<Crs>,
    /// Whether a later input has another system.
    is_mixed: bool,
    /// Whether `.at` has shifted, scaled or turned one of the inputs.
    is_moved: bool,
    inputs: Vec<PlacedInput>,
}

/// One input that lies on the Earth.
#[derive(Clone, Debug)]
struct PlacedInput {
    /// The node that samples it where its file puts it.
    node: Id,
    /// Its west and east edge, if it is in degrees.
    longitudes: Option<[f64; 2]>,
    is_raster: bool,
}

impl Earth {
    /// The system of the recipe as a whole, unless its inputs disagree or have been moved.
    pub(crate) fn crs(&self) -> Option<&Crs> {
        self.crs.as_ref().filter(|_| !self.is_mixed && !self.is_moved)
    }

    /// Whether an input has a system, which may have been lost since.
    pub(crate) fn has_placed_input(&self) -> bool {
        self.crs.is_some()
    }

    /// The system of one field. A field that reads an input in its own place keeps it, whatever else was moved.
    pub(crate) fn crs_of(&self, graph: &Graph, field: &[Id]) -> Option<Crs> {
        let is_in_place = !self.is_moved || self.inputs_of(graph, field).next().is_some();
        self.crs.clone().filter(|_| is_in_place && !self.is_mixed)
    }

    /// The 360 degrees of longitude that the inputs are written in.
    pub(crate) fn longitudes(&self) -> [f64; 2] {
        let edges = self.inputs.iter().filter_map(|input| input.longitudes);
        let [west, east] =
            edges.fold([f64::MAX, f64::MIN], |[west, east], [low, high]| [west.min(low), east.max(high)]);
        let middle = if west >= -180.5 && east <= 180.5 { 0.0 } else { west.midpoint(east).round() };
        [middle - 180.0, middle + 180.0]
    }

    /// Whether these heights come from a file in degrees, and are far too tall to have been scaled to suit that.
    pub(crate) fn has_heights_over_degrees(&self, graph: &Graph, heights: Id) -> bool {
        let range = graph.range(heights);
        let mut rasters = self.inputs_of(graph, &[heights]).filter(|input| input.is_raster);
        rasters.any(|input| input.longitudes.is_some_and(|[west, east]| range.high - range.low > east - west))
    }

    /// The inputs that `field` reads in their own places.
    fn inputs_of(&self, graph: &Graph, field: &[Id]) -> impl Iterator<Item = &PlacedInput> + use<'_> {
        let roots = if self.inputs.is_empty() { &[] } else { field };
        let nodes = graph.reachable(roots, |_, node| node.operands());
        self.inputs.iter().filter(move |input| nodes.binary_search(&input.node).is_ok())
    }

    /// Takes note of an `.at` that reads `field` at the new x or y in `moves`.
    pub(super) fn note_move(&mut self, graph: &Graph, field: &[Id], moves: &[(Id, Id)]) {
        if self.crs.is_none() || self.is_moved {
            return;
        }
        let sources = |roots: &[Id]| {
            let nodes = graph.reachable(roots, |_, node| node.operands());
            nodes.into_iter().filter(|&id| matches!(graph.node(id).op, Op::Sample(_))).collect::<Vec<_>>()
        };
        // A warp by noise, or a reading at a region's site, leaves the land about where it is.
        let is_rigid = |&(old, new): &(Id, Id)| {
            [Input::X.id(), Input::Y.id()].contains(&old) && new != old && sources(&[new]).is_empty()
        };
        // A source that runs programs of its own may read an input inside them.
        let is_placed = |id: Id| {
            let op = &graph.node(id).op;
            matches!(op, Op::Sample(source) if source.nesting() > 0)
                || self.inputs.iter().any(|input| graph.node(input.node).op == *op)
        };
        self.is_moved = moves.iter().any(is_rigid) && sources(field).into_iter().any(is_placed);
    }
}

impl Call<'_> {
    /// Records that `output` is a result of an input that lies on the Earth, between these edges in x.
    pub(super) fn place_on_earth(
        &self,
        output: Term<'_>,
        crs: Option<&Crs>,
        [west, east]: [f64; 2],
        is_raster: bool,
    ) {
        let Some(&node) = self.graph.graph().node(output.id).inputs.first() else { return };
        let mut world = self.world.borrow_mut();
        // A file that names no system is only recorded if its numbers look like degrees.
        let longitudes = crs.is_none_or(Crs::is_geographic).then_some([west, east]);
        world.earth.inputs.push(PlacedInput { node, longitudes, is_raster });
        let Some(crs) = crs else { return };
        let first = world.earth.crs.get_or_insert_with(|| crs.clone());
        if !first.agrees_with(crs) {
            let message =
                format!("this file is in {crs} and an earlier one in {first}, so they do not fit together");
            let help = "for files in degrees, give each `place: \"metres\"` and the same `zone`; \
                        `gdalwarp -t_srs` converts others";
            world.earth.is_mixed = true;
            world.warnings.push(Problem::new(message).help(help.to_owned()));
        }
    }

    /// Warns if the argument is heights in metres over an x and y in degrees.
    pub(super) fn warn_of_degrees(&self, name: &'static str) {
        let Some(heights) = self.optional_number(name).filter(|_| self.planet().is_none()) else { return };
        if self.world.borrow().earth.has_heights_over_degrees(&self.graph.graph(), heights.id) {
            let message = "x and y of this height file are degrees, so its slopes are far too steep";
            self.warn(Problem::with(name, message).help("give its `raster` `place: \"metres\"`".to_owned()));
        }
    }

    /// Refuses a `zone` that would have no effect, or is none.
    pub(super) fn given_zone(&self) -> Result<Option<UtmZone>, Problem> {
        let Some(text) = self.text("zone") else { return Ok(None) };
        if !self.wants_metres() {
            return Err(Problem::with("zone", "`zone` is for `place: \"metres\"`"));
        }
        let wrong =
            || Problem::with("zone", "`zone` is a number from 1 to 60, and N or S for the hemisphere");
        UtmZone::parse(text).map(Some).ok_or_else(wrong)
    }

    pub(super) fn wants_metres(&self) -> bool {
        matches!(self.text("place"), Some("metres" | "meters"))
    }

    /// The zone that an input with these `bounds` is projected into, if it is in degrees and metres are asked for.
    pub(super) fn zone_for(
        &self,
        crs: Option<&Crs>,
        is_in_degrees: bool,
        bounds: [f64; 4],
    ) -> Result<Option<UtmZone>, Problem> {
        let (given, [west, south, east, north]) = (self.given_zone()?, bounds);
        if !self.wants_metres() {
            return Ok(None);
        }
        if self.planet().is_some() {
            return Err(Problem::with(
                "place",
                "on a planet, files lie by their degrees, so leave `place` out",
            ));
        }
        if !is_in_degrees {
            let problem = match crs {
                Some(crs) if crs.is_in_feet() => "the file is projected in feet".to_owned(),
                Some(crs)
                    if crs
                        .epsg()
                        .and_then(|code| Crs::from_epsg(code).ok())
                        .is_some_and(|listed| listed.is_geographic()) =>
                {
                    "the file's angles are not degrees".to_owned()
                }
                Some(crs) if crs.epsg().is_some_and(|code| MERCATOR.contains(&code)) => {
                    "the file is in a Mercator projection, whose metres are too long away from the equator"
                        .to_owned()
                }
                _ if given.is_some_and(|zone| !crs.is_some_and(|crs| crs.agrees_with(&zone.crs()))) => {
                    "the file is not in degrees, so it cannot be moved to another zone".to_owned()
                }
                _ => return Ok(None),
            };
            return Err(Problem::with("place", problem).help("`gdalwarp -t_srs` converts it".to_owned()));
        }
        let middle = [west.midpoint(east), south.midpoint(north)];
        let zone = given.unwrap_or(UtmZone::around(middle));
        let meridian = zone.meridian(middle[0]);
        let reach = (meridian - west).max(east - meridian);
        if reach > WIDEST {
            let message = format!(
                "the file reaches {reach:.0} degrees from the middle of the UTM zone, and metres are true only within {WIDEST}"
            );
            let help = "use a smaller part of it, or project it with GDAL; `voronoi` can measure on the globe itself, \
                        with `metric: \"sphere\"`";
            return Err(Problem::with("place", message).help(help.to_owned()));
        }
        if let Some(crs) = crs.filter(|crs| crs.epsg().is_none_or(|code| !LIKE_WGS_84.contains(&code))) {
            let message =
                format!("{crs} is taken for WGS 84, which can move the land by a few hundred metres");
            self.warn(Problem::with("place", message));
        }
        Ok(Some(zone))
    }
}

/// The longitude and latitude of each easting x and northing y. The longitude is within half a turn of `near`.
pub(super) fn unproject(graph: &Builder, zone: UtmZone, near: f64) -> [Term<'_>; 2] {
    use Unary::{Asin, Cos, Cosh, Sin, Sinh};
    /// A position past a pole, or far to the side, would come round to the file again.
    const REACH: [f64; 2] = [0.6, std::f64::consts::FRAC_PI_2];
    let across = (graph.input(Input::X) - FALSE_EASTING) / RADIUS;
    let up = (graph.input(Input::Y) - zone.false_northing()) / RADIUS;
    let (across, up) = (across.clamp(-REACH[0], REACH[0]), up.clamp(-REACH[1], REACH[1]));

    let orders = [2.0, 4.0, 6.0];
    let (mut eta, mut xi) = (across, up);
    for (beta, order) in BETA.into_iter().zip(orders) {
        eta = eta - beta * (order * up).unary(Cos) * (order * across).unary(Sinh);
        xi = xi - beta * (order * up).unary(Sin) * (order * across).unary(Cosh);
    }
    let conformal = (xi.unary(Sin) / eta.unary(Cosh)).unary(Asin);
    let mut latitude = conformal;
    for (delta, order) in DELTA.into_iter().zip(orders) {
        latitude = latitude + delta * (order * conformal).unary(Sin);
    }
    let east = eta.unary(Sinh).binary(Binary::Atan2, xi.unary(Cos));
    [degrees(east) + zone.meridian(near), degrees(latitude)]
}
