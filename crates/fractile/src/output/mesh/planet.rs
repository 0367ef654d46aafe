//! A planet as a closed mesh: a cube whose faces are grids, blown up into a sphere.

use std::f64::consts::FRAC_PI_4;

use fractile_fields::Points;
use fractile_fields::engine::Unary;
use rustc_hash::FxHashMap;

use super::{Mesh, unit};
use crate::data::projection::place_of;
use crate::data::vector::Vector;
use crate::{Error, Field, Projection, limits};

impl Mesh {
    /// The globe of a planet, with each vertex lifted by `heights` and painted by `colours`. It has no seam, and z runs
    /// through the north pole.
    ///
    /// There are about `steps` edges round the equator. A height that is not finite counts as 0.
    ///
    /// ```
    /// let world = fractile::Recipe::new("planet(radius: 100)\nheight = 4 * perlin(50)")?;
    /// let globe = fractile::Mesh::planet(&world.heights()?, None, 64, 0.0)?;
    /// assert_eq!(globe.triangles.len(), 6 * 2 * 16 * 16);
    /// # Ok::<(), fractile::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the fields are not a number and a colour of a planet's equirectangular map, the ground reaches down to the
    /// centre, or `steps` is past [`limits::PLANET_STEPS`].
    pub fn planet(heights: &Field, colours: Option<&Field>, steps: usize, time: f64) -> Result<Self, Error> {
        heights.check_number()?;
        colours.map(Field::check_colour).transpose()?;
        let radius_of = |field: &Field| match field.planet() {
            Some((radius, Projection::Equirectangular)) => Ok(radius),
            _ => Err(Error::Invalid(format!("`{field}` is not a field of a planet's equirectangular map"))),
        };
        let radius = radius_of(heights)?;
        colours.map(radius_of).transpose()?;
        if steps > limits::PLANET_STEPS {
            return Err(Error::Invalid(format!(
                "a planet's mesh has a limit of {} steps round the equator",
                limits::PLANET_STEPS
            )));
        }
        let side = steps.div_ceil(4).max(1);
        let (directions, triangles) = cube_sphere(side);
        let (longitudes, latitudes): (Vec<f64>, Vec<f64>) =
            directions.iter().map(|direction| place_of(direction.0).into()).unzip();
        let points = Points::new(&longitudes, &latitudes).time(time).pixel(90.0 / side as f64);
        let mut lifts = vec![0.0_f64; points.len()];
        heights.batch(points, &mut lifts)?;
        if lifts.iter().any(|&lift| lift.is_finite() && lift <= -radius) {
            return Err(Error::Invalid(format!(
                "`{heights}` reaches down to the planet's centre; scale it down"
            )));
        }
        let position = |(direction, lift): (&Vector, f64)| {
            direction.0.map(|part| (part * (radius + if lift.is_finite() { lift } else { 0.0 })) as f32)
        };
        let mut mesh = Self::new(directions.iter().zip(lifts).map(position).collect(), triangles);

        let mut normals = vec![Vector([0.0; 3]); points.len()];
        for triangle in &mesh.triangles {
            let [a, b, c] = mesh.corners(triangle);
            triangle.iter().for_each(|&vertex| {
                normals[vertex as usize] = normals[vertex as usize] + (b - a).cross(c - a);
            });
        }
        mesh.normals = Some(normals.into_iter().map(unit).collect());
        if let Some(colours) = colours {
            colours.batch(points, mesh.colours.insert(vec![[0; 4]; points.len()]))?;
        }
        mesh.check().map(|()| mesh)
    }
}

/// The vertices and triangles of the unit sphere, with `side` edges along each side of a face.
fn cube_sphere(side: usize) -> (Vec<Vector>, Vec<[u32; 3]>) {
    // Steps of equal angle give triangles of nearly equal size.
    let along: Vec<f64> = (0..=side)
        .map(|step| Unary::Tan.apply(FRAC_PI_4 * ((2 * step) as f64 / side as f64 - 1.0)))
        .collect();
    let (mut directions, mut triangles, mut on_edges) = (Vec::new(), Vec::new(), FxHashMap::default());
    for (axis, is_far) in (0..3).flat_map(|axis| [(axis, false), (axis, true)]) {
        let mut vertices = Vec::with_capacity((side + 1) * (side + 1));
        for (row, column) in (0..=side).flat_map(|row| (0..=side).map(move |column| (row, column))) {
            let mut node = if is_far { [side, column, row] } else { [0, row, column] };
            node.rotate_right(axis);
            let new = directions.len() as u32;
            let vertex = if row % side == 0 || column % side == 0 {
                *on_edges.entry(node).or_insert(new)
            } else {
                new
            };
            if vertex == new {
                directions.extend(Vector(node.map(|step| along[step])).unit());
            }
            vertices.push(vertex);
        }
        for first in (0..side).flat_map(|row| row * (side + 1)..(row + 1) * (side + 1) - 1) {
            let [a, b, c, d] = [0, 1, side + 2, side + 1].map(|step| vertices[first + step]);
            triangles.extend([[a, b, c], [a, c, d]]);
        }
    }
    (directions, triangles)
}
