//! Triangle meshes of fields.

mod cubes;
mod greedy;
mod height_field;
mod isosurface;
mod planet;
mod printing;
mod triangulation;
mod voxels;

pub use height_field::HeightFieldBuilder;
pub use isosurface::SolidBuilder;

use crate::Error;
use crate::data::vector::Vector;

/// Indexed triangles, with x east, y north and z up. Fronts are counter-clockwise.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Mesh {
    /// What `positions` are measured from. It is zero unless the mesh lies too far out for f32.
    pub origin: [f64; 3],
    /// Where each vertex is.
    pub positions: Vec<[f32; 3]>,
    /// A unit normal for each vertex.
    pub normals: Option<Vec<[f32; 3]>>,
    /// Red, green, blue and alpha for each vertex, as an image stores them.
    pub colours: Option<Vec<[u8; 4]>>,
    /// The vertices of each triangle.
    pub triangles: Vec<[u32; 3]>,
}

impl Mesh {
    /// A mesh with no normals or colours.
    pub fn new(positions: Vec<[f32; 3]>, triangles: Vec<[u32; 3]>) -> Self {
        Self { positions, triangles, ..Self::default() }
    }

    /// The least and the greatest corner of the box around `positions`, if there are any.
    pub fn bounds(&self) -> Option<[[f32; 3]; 2]> {
        let widen = |[low, high]: [[f32; 3]; 2], at: &[f32; 3]| {
            [[0, 1, 2].map(|axis| low[axis].min(at[axis])), [0, 1, 2].map(|axis| high[axis].max(at[axis]))]
        };
        Some(self.positions.iter().fold([*self.positions.first()?; 2], widen))
    }

    fn corners(&self, triangle: &[u32; 3]) -> [Vector; 3] {
        triangle.map(|vertex| self.positions[vertex as usize].into())
    }

    /// Checks a mesh that was made or changed by hand.
    ///
    /// # Errors
    /// If there is no triangle, a triangle names no vertex, a position is not finite, or the normals
    /// or colours are not one for each vertex.
    pub fn check(&self) -> Result<(), Error> {
        let count = self.positions.len();
        let lengths = [self.normals.as_ref().map(Vec::len), self.colours.as_ref().map(Vec::len)];
        let problem = if self.triangles.is_empty() {
            "has no triangles"
        } else if self.triangles.as_flattened().iter().any(|&vertex| vertex as usize >= count) {
            "has a triangle with a vertex that does not exist"
        } else if !self.positions.as_flattened().iter().all(|coordinate| coordinate.is_finite()) {
            "has a position that is not finite"
        } else if lengths.into_iter().flatten().any(|length| length != count) {
            "needs one normal or colour for each vertex"
        } else {
            return Ok(());
        };
        Err(Error::Invalid(format!("the mesh {problem}")))
    }
}

/// `vector` at length 1, or straight up if it has no direction.
fn unit(vector: Vector) -> [f32; 3] {
    vector.unit().map_or([0.0, 0.0, 1.0], |unit| unit.0.map(|part| part as f32))
}
