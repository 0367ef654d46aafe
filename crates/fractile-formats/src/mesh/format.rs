//! How the mesh formats differ: in their unit of length, and in what they can hold.

use std::io::{self, Write};

use fractile::{Error, Mesh};

/// A kind of mesh file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MeshFormat {
    /// Binary glTF, whose unit is the metre.
    #[cfg(feature = "glb")]
    Glb,
    /// Wavefront OBJ, which is taken to be in millimetres.
    #[cfg(feature = "obj")]
    Obj,
    /// Binary STL, which slicers take to be in millimetres.
    #[cfg(feature = "stl")]
    Stl,
}

impl MeshFormat {
    /// The format of a file name's extension, which must be in lower case.
    pub fn of_extension(extension: &str) -> Option<Self> {
        match extension {
            #[cfg(feature = "glb")]
            "glb" => Some(Self::Glb),
            #[cfg(feature = "obj")]
            "obj" => Some(Self::Obj),
            #[cfg(feature = "stl")]
            "stl" => Some(Self::Stl),
            _ => None,
        }
    }

    /// Whether its files are for 3D printers. Such a mesh must be closed, and has no colours.
    pub fn is_for_printing(self) -> bool {
        #[cfg(feature = "stl")]
        if self == Self::Stl {
            return true;
        }
        false
    }

    /// How many millimetres its unit of length is.
    pub fn unit(self) -> f64 {
        #[cfg(feature = "glb")]
        if self == Self::Glb {
            return 1000.0;
        }
        1.0
    }

    /// Scales `mesh` so that, in a file of this format, its longest side is this many `millimetres`.
    ///
    /// # Errors
    /// As [`Mesh::fit`].
    pub fn fit(self, mesh: &mut Mesh, millimetres: f64) -> Result<(), Error> {
        mesh.fit(millimetres / self.unit())
    }

    /// Writes a whole file.
    ///
    /// # Errors
    /// If the output fails, or the format cannot hold the mesh.
    pub fn write(self, out: &mut dyn Write, mesh: &Mesh) -> io::Result<()> {
        match self {
            #[cfg(feature = "glb")]
            Self::Glb => super::write_glb(out, mesh),
            #[cfg(feature = "obj")]
            Self::Obj => super::write_obj(out, mesh),
            #[cfg(feature = "stl")]
            Self::Stl => super::write_stl(out, mesh),
        }
    }
}
