//! A planet's fields as fields of a flat map.

use fractile_fields::NO_REGION;
use fractile_fields::engine::{Binary, Unary};

use super::Planet;
use crate::Projection;
use crate::data::projection::{DEGREES, FACE, MERCATOR_RADIUS};
use crate::functions::Value;
use crate::graph::{Builder, Id, Input, Interval, Term};

/// What a position on a map stands for.
struct Unprojected<'g> {
    /// The point of the unit sphere.
    direction: [Term<'g>; 3],
    is_on_globe: Term<'g>,
    /// The longitude and the latitude, where the map gives them more quickly and exactly than the point does.
    place: [Option<Term<'g>>; 2],
}

impl Planet {
    /// `value`, with x and y as the coordinates of a map.
    pub(crate) fn on_map(self, graph: &Builder, projection: Projection, value: &Value) -> Value {
        let Unprojected { direction, is_on_globe, place } = unproject(graph, projection);
        let pixel = graph.input(Input::Pixel) * (self.radius * projection.radians_in_unit());
        let position =
            [Input::X, Input::Y, Input::Z].into_iter().zip(direction.map(|part| part * self.radius));
        let mut moves: Vec<(Id, Id)> =
            position.chain([(Input::Pixel, pixel)]).map(|(input, term)| (input.id(), term.id)).collect();
        // A shader keeps its definitions' names only where nothing but inputs is replaced.
        if graph.graph().outline().is_none() {
            moves.extend(self.place.into_iter().zip(place).filter_map(|(old, new)| Some((old, new?.id))));
        }
        let masked = |id: Id, nothing: f64| is_on_globe.choose(graph.term(id), nothing).id;
        match value.rewritten(|nodes| graph.edit(|graph| graph.substitute(nodes, &moves))) {
            Value::Regions(regions) => Value::Regions(regions.masked_by(is_on_globe)),
            Value::Colour(channels) => Value::Colour(channels.map(|channel| masked(channel, 0.0))),
            Value::RegionId(id) => Value::RegionId(masked(id, NO_REGION as f64)),
            other => other.number(graph).map_or(other, |number| Value::Number(masked(number.id, f64::NAN))),
        }
    }
}

fn unproject(graph: &Builder, projection: Projection) -> Unprojected<'_> {
    let [x, y] = [Input::X, Input::Y].map(|axis| graph.input(axis));
    let at_most = |number, limit: f64| Term::binary(number, Binary::LessEqual, limit);
    match projection {
        Projection::Equirectangular => {
            let angle = y / DEGREES;
            // At a pole, every longitude gives the same point, to the bit.
            let from_axis = y.abs().equals(90.0).choose(0.0, angle.unary(Unary::Cos));
            let (longitude, direction) = around_axis(x, from_axis, angle.unary(Unary::Sin));
            let place = [Some(longitude), Some(y.clamp(-90.0, 90.0))];
            Unprojected { direction, is_on_globe: at_most(y.abs(), 90.0), place }
        }
        Projection::Mercator => {
            let north = y / MERCATOR_RADIUS;
            let (longitude, direction) = around_axis(
                x * (DEGREES / MERCATOR_RADIUS),
                1.0 / north.unary(Unary::Cosh),
                north.unary(Unary::Tanh),
            );
            Unprojected { direction, is_on_globe: graph.number(1.0), place: [Some(longitude), None] }
        }
        Projection::Orthographic(facing) => {
            let [[sin_lon, cos_lon], [sin_lat, cos_lat]] =
                facing.map(|angle| [Unary::Sin, Unary::Cos].map(|part| part.apply(angle / DEGREES)));
            let (right, up) = (x / DEGREES, y / DEGREES);
            let squared = right * right + up * up;
            let near = (1.0 - squared).max(0.0).sqrt();
            let from_axis = near * cos_lat - up * sin_lat;
            let direction = [
                from_axis * cos_lon - right * sin_lon,
                from_axis * sin_lon + right * cos_lon,
                near * sin_lat + up * cos_lat,
            ];
            Unprojected { direction, is_on_globe: at_most(squared, 1.0), place: [None; 2] }
        }
        Projection::Cube => {
            let face = (x / FACE + 3.0).floor().clamp(0.0, 5.0);
            let (right, up, one) =
                ((x - (face - 2.5) * FACE) / (FACE / 2.0), y / (FACE / 2.0), graph.number(1.0));
            let faces = [
                [one, right, up],
                [-one, -right, up],
                [right, up, one],
                [right, -up, -one],
                [right, -one, up],
                [-right, one, up],
            ];
            let length = (1.0 + right * right + up * up).sqrt();
            let part = |axis: usize| {
                let earlier = faces[..5].iter().zip(1..6).rev();
                earlier.fold(faces[5][axis], |later, (own, end)| {
                    face.less(f64::from(end)).choose(own[axis], later)
                }) / length
            };
            let is_on_globe = at_most(x.abs(), 3.0 * FACE).binary(Binary::And, at_most(up.abs(), 1.0));
            Unprojected { direction: [0, 1, 2].map(part), is_on_globe, place: [None; 2] }
        }
    }
}

/// A longitude from -180 up to 180, and its point at this distance from the axis and this height. So -180 and 180 give
/// the same bits.
fn around_axis<'g>(longitude: Term<'g>, from_axis: Term<'g>, height: Term<'g>) -> (Term<'g>, [Term<'g>; 3]) {
    let longitude =
        (longitude - 360.0 * ((longitude + 180.0) / 360.0).floor()).within(Interval::new(-180.0, 180.0));
    let [x, y] = [Unary::Cos, Unary::Sin].map(|part| from_axis * (longitude / DEGREES).unary(part));
    (longitude, [x, y, height])
}
