//! Steps and slopes along the ground, whether that is the plane or a planet's surface.
//!
//! The axes X, Y and Z stand for east, north and up.

use super::Planet;
use crate::graph::{Builder, Input, Term};

const AXES: [Input; 3] = [Input::X, Input::Y, Input::Z];

/// The plane, or else a planet.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Ground(pub(super) Option<Planet>);

fn dot<'g>(a: [Term<'g>; 3], b: [Term<'g>; 3]) -> Term<'g> {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

impl Planet {
    /// The unit vector along an axis. At a pole, east and north are those of longitude 0.
    fn direction(self, graph: &Builder, axis: Input) -> [Term<'_>; 3] {
        let [x, y, z] = AXES.map(|axis| graph.input(axis));
        let from_axis = (x * x + y * y).sqrt();
        let [cos, sin] = [(x, 1.0), (y, 0.0)]
            .map(|(part, at_pole)| from_axis.equals(0.0).choose(at_pole, part / from_axis));
        let (up, out) = (z / self.radius, from_axis / self.radius);
        match axis {
            Input::X => [-sin, cos, graph.number(0.0)],
            Input::Y => [-(up * cos), -(up * sin), out],
            _ => [x / self.radius, y / self.radius, up],
        }
    }
}

impl Ground {
    /// The position that is `radius` times `offset` to the east and north of the sample, as moves for `.at`.
    pub(crate) fn moves(self, radius: Term<'_>, offset: [f64; 2]) -> Vec<(Input, Term<'_>)> {
        let graph = radius.builder;
        let steps = [Input::X, Input::Y].into_iter().zip(offset).filter(|&(_, share)| share != 0.0);
        let Some(planet) = self.0 else {
            return steps.map(|(axis, share)| (axis, graph.input(axis) + share * radius)).collect();
        };
        let mut position = AXES.map(|axis| graph.input(axis));
        for (axis, share) in steps {
            let direction = planet.direction(graph, axis);
            position = [0, 1, 2].map(|part| position[part] + share * radius * direction[part]);
        }
        // A straight step leaves the sphere, so it is brought back down.
        let rise = (radius / planet.radius).squared() * (offset[0] * offset[0] + offset[1] * offset[1]);
        let shrink = 1.0 / (1.0 + rise).sqrt();
        AXES.into_iter().zip(position.map(|part| part * shrink)).collect()
    }

    /// As [`Term::beside`].
    pub(crate) fn beside<'g>(self, f: Term<'g>, axis: Input, sign: i8, distance: Term<'g>) -> Term<'g> {
        match (self.0, axis) {
            (None, _) => f.beside(axis, sign, distance),
            (_, Input::X) => f.at(&self.moves(distance, [sign.into(), 0.0])),
            (_, Input::Y) => f.at(&self.moves(distance, [0.0, sign.into()])),
            (Some(planet), _) => {
                let scale = 1.0 + f64::from(sign) * distance / planet.radius;
                f.at(&AXES.map(|axis| (axis, f.builder.input(axis) * scale)))
            }
        }
    }

    /// As [`Term::difference`].
    pub(crate) fn difference<'g>(self, f: Term<'g>, axis: Input, over: Term<'g>) -> Term<'g> {
        (self.beside(f, axis, 1, over) - self.beside(f, axis, -1, over)) / (2.0 * over)
    }

    /// As [`Term::derivative`].
    pub(crate) fn derivative(self, f: Term<'_>, axis: Input) -> Term<'_> {
        match self.0 {
            Some(planet) => dot(AXES.map(|axis| f.derivative(axis)), planet.direction(f.builder, axis)),
            None => f.derivative(axis),
        }
    }

    /// On a planet, the vector in space that has these parts to the east and north.
    pub(crate) fn tangent<'g>(self, [east, north]: [Term<'g>; 2]) -> Option<[(Input, Term<'g>); 3]> {
        let planet = self.0?;
        let [to_east, to_north] = [Input::X, Input::Y].map(|axis| planet.direction(east.builder, axis));
        Some([0, 1, 2].map(|part| (AXES[part], east * to_east[part] + north * to_north[part])))
    }

    /// The distance between two nearby positions. On a planet, each counts as the place on the surface above or below it.
    pub(crate) fn distance<'g>(self, from: [Term<'g>; 3], to: [Term<'g>; 3]) -> Term<'g> {
        let Some(planet) = self.0 else {
            return ((from[0] - to[0]).squared() + (from[1] - to[1]).squared()).sqrt();
        };
        let [from, to] =
            [from, to].map(|position| position.map(|part| part / dot(position, position).sqrt()));
        let way = [0, 1, 2].map(|part| from[part] - to[part]);
        planet.radius * dot(way, way).sqrt()
    }
}
