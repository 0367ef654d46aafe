//! The options of a mesh.

use crate::sampling::viewport::Viewport;

/// The job of `fractile mesh`: triangles of a height field or a solid.
///
/// ```
/// use fractile::Recipe;
/// use fractile_jobs::{Context, Meshing, Shape, Solid};
///
/// let ball = Recipe::new("distance = sqrt(x^2 + y^2 + z^2) - 3")?;
/// let mut solid = Solid::default();
/// solid.resolution = Some(24);
/// let mut meshing = Meshing::new(Shape::Solid(solid));
/// meshing.fit = Some(80.0);
/// let [low, high] = meshing.build(&ball, &Context::new())?.bounds().unwrap();
/// assert!((high[0] - low[0] - 80.0).abs() < 0.1);
/// # Ok::<(), fractile_jobs::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Meshing {
    /// What kind of surface the field describes.
    pub shape: Shape,
    /// The heights or the distance. The default is [the recipe's heights](fractile::Recipe::heights) or
    /// [its solid](fractile::Recipe::solid).
    pub field: Option<String>,
    /// The colours of the vertices.
    pub colour: Colouring,
    /// Scales the longest side to this many millimetres, and stands the mesh on the origin.
    pub fit: Option<f64>,
    /// The value of t.
    pub time: f64,
}

impl Meshing {
    /// The mesh of the recipe's own field for this `shape`, in its own colours.
    pub fn new(shape: Shape) -> Self {
        Self { shape, field: None, colour: Colouring::Usual, fit: None, time: 0.0 }
    }
}

/// What kind of surface is meshed.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Shape {
    /// The surface `z = h(x, y)`, or a planet's globe with those heights.
    HeightField(HeightField),
    /// The closed surface of a 3D distance field.
    Solid(Solid),
}

/// How a height field is meshed. See [`fractile::HeightFieldBuilder`].
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct HeightField {
    /// Where the vertices are. Both edges are sampled, and the default size is 1024 by 1024.
    pub view: Viewport,
    /// Leaves vertices out, so long as no sample is more than this far above or below the mesh.
    pub max_error: Option<f64>,
    /// Closes the mesh with walls, and a floor at this height.
    pub base: Option<f64>,
    /// Closes the mesh even without a `base`, a little below its lowest point. An STL file is always closed.
    pub closed: bool,
}

/// How a solid is meshed. See [`fractile::SolidBuilder`].
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Solid {
    /// Cuts the solid to the box `[x0, y0, z0, x1, y1, z1]`. The default is one that holds it.
    pub bounds: Option<[f64; 6]>,
    /// Voxels along the box's longest side. The default is 256.
    pub resolution: Option<usize>,
    /// The distance at the surface. The default is 0, or half a voxel for a distance that is never negative.
    pub iso: Option<f64>,
    /// Keeps only the piece with the most volume, with its cavities filled.
    pub keep_largest: bool,
}

/// Which colours the vertices of a mesh get.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Colouring {
    /// Those that the recipe has for [its heights](fractile::Recipe::heights_colour) or
    /// [its solid](fractile::Recipe::solid_colour), if any.
    Usual,
    /// No colours.
    None,
    /// Those of a definition, an expression or `#rrggbb`. Regions are drawn in their palette.
    Field(String),
}
