//! Meshes as GLB, OBJ and STL.

mod format;
#[cfg(feature = "glb")]
mod glb;
#[cfg(feature = "obj")]
mod obj;
#[cfg(feature = "stl")]
mod stl;

pub use format::MeshFormat;
#[cfg(feature = "glb")]
pub use glb::write_glb;
#[cfg(feature = "obj")]
pub use obj::write_obj;
#[cfg(feature = "stl")]
pub use stl::write_stl;

use crate::writer::invalid;

fn check(mesh: &fractile::Mesh) -> std::io::Result<()> {
    mesh.check().map_err(|error| invalid(error.to_string()))
}

/// Turns east, north and up into the axes of formats whose y is up: east, up and south.
#[cfg(any(feature = "glb", feature = "obj"))]
fn y_up<T: Default + std::ops::Sub<Output = T>>([east, north, up]: [T; 3]) -> [T; 3] {
    // Negating would leave -0.
    [east, up, T::default() - north]
}
