//! Making a mesh fit to print.

use super::Mesh;
use crate::Error;
use crate::data::vector::Vector;

impl Mesh {
    /// Keeps only the connected piece that encloses the most, which also fills its cavities.
    ///
    /// # Errors
    /// If the mesh fails its [check](Self::check).
    pub fn keep_largest(&mut self) -> Result<(), Error> {
        self.check()?;
        let pieces = self.pieces();
        let mut volumes = vec![0.0; pieces.len()];
        for triangle in &self.triangles {
            let piece = pieces[triangle[0] as usize] as usize;
            let [a, b, c] = self.corners(triangle).map(|corner| corner - self.positions[piece].into());
            volumes[piece] += a.dot(b.cross(c));
        }
        let with_triangles = self.triangles.iter().map(|triangle| pieces[triangle[0] as usize]);
        let largest = with_triangles.max_by(|&a, &b| volumes[a as usize].total_cmp(&volumes[b as usize]));
        let is_kept = |vertex: usize| Some(pieces[vertex]) == largest;

        let mut numbers = 0..;
        let numbers: Vec<u32> = (0..pieces.len())
            .map(|vertex| is_kept(vertex).then(|| numbers.next()).flatten().unwrap_or(0))
            .collect();
        self.triangles.retain(|triangle| is_kept(triangle[0] as usize));
        self.triangles.as_flattened_mut().iter_mut().for_each(|vertex| *vertex = numbers[*vertex as usize]);
        keep(&mut self.positions, is_kept);
        self.normals.iter_mut().for_each(|normals| keep(normals, is_kept));
        self.colours.iter_mut().for_each(|colours| keep(colours, is_kept));
        Ok(())
    }

    /// Scales the mesh until the longest side of its box is `length`, and stands it on the origin.
    ///
    /// # Errors
    /// If the mesh fails its [check](Self::check) or is one point, or `length` is not a positive f32.
    pub fn fit(&mut self, length: f64) -> Result<(), Error> {
        self.check()?;
        let [low, high] = self.bounds().unwrap_or_default().map(Vector::from);
        let scale = length / (high - low).0.into_iter().fold(0.0, f64::max);
        if !(length > 0.0 && (length as f32).is_normal() && scale.is_finite()) {
            return Err(Error::Invalid(format!("the mesh cannot be scaled to a length of {length:?}")));
        }
        let foot = Vector([low.0[0].midpoint(high.0[0]), low.0[1].midpoint(high.0[1]), low.0[2]]);
        for position in &mut self.positions {
            *position = ((Vector::from(*position) - foot) * scale).0.map(|at| at as f32);
        }
        self.origin = [0.0; 3];
        Ok(())
    }

    /// For each vertex, the first one of its connected piece.
    fn pieces(&self) -> Vec<u32> {
        // Each vertex leads to an earlier one of its piece, or to itself.
        let mut leads: Vec<u32> = (0..self.positions.len() as u32).collect();
        for triangle in &self.triangles {
            let ends = triangle.map(|mut vertex| {
                while leads[vertex as usize] != vertex {
                    leads[vertex as usize] = leads[leads[vertex as usize] as usize];
                    vertex = leads[vertex as usize];
                }
                vertex
            });
            ends.iter().for_each(|&end| leads[end as usize] = ends[0].min(ends[1]).min(ends[2]));
        }
        (0..leads.len()).for_each(|vertex| leads[vertex] = leads[leads[vertex] as usize]);
        leads
    }
}

fn keep<T>(items: &mut Vec<T>, is_kept: impl Fn(usize) -> bool) {
    let mut indices = 0..;
    items.retain(|_| indices.next().is_some_and(&is_kept));
}
