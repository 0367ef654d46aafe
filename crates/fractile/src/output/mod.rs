//! What users take away, other than samples: ray-marched pictures, meshes, and shaders to paste.

pub(crate) mod march;
pub(crate) mod mesh;
pub(crate) mod shader_export;
