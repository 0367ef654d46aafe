//! The options of a ray-marched picture.

use fractile::Aim;

use crate::sampling::film::Animation;

/// The job of `fractile march`: a picture or a film of a solid or a landscape. See [`fractile::SceneBuilder`].
///
/// ```
/// use fractile::Recipe;
/// use fractile_jobs::{Animation, Context, March};
///
/// let ring = Recipe::new("distance = hypot(hypot(x, y) - 3, z) - 1")?;
/// let mut march = March::new([32, 24]);
/// march.animation = Some(Animation::new(4));
/// let turntable = march.draw(&ring, &Context::new())?;
/// assert_eq!(turntable.pixels().len(), 4 * 32 * 24);
/// # Ok::<(), fractile_jobs::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct March {
    /// Columns and rows of pixels.
    pub size: [usize; 2],
    /// The distance to the solid, or the heights of a landscape. The default is the recipe's own.
    pub field: Option<String>,
    /// Whether the field is heights, even if it could be a solid. A recipe that has heights and no solid is a
    /// landscape without this, and so is eroded land.
    pub landscape: bool,
    /// The level of a landscape's water: a definition, an expression such as `120`, or `none`.
    /// [`SceneBuilder::water`](fractile::SceneBuilder::water) gives the default.
    pub water: Option<String>,
    /// The colour of the surface: a definition, an expression or `#rrggbb`. The default is the recipe's own.
    pub colour: Option<String>,
    /// The colour behind the solid, given in the same way. The default is the recipe's `background`, or slate, or
    /// for a landscape the sky.
    pub background: Option<String>,
    /// Each pixel is the mean of this many rays, squared. The default is 1.
    pub supersample: u32,
    /// Cuts the solid to a ball of this radius. The default is one that holds it.
    pub radius: Option<f64>,
    /// The middle of the ball that `radius` gives. The default is the origin.
    pub center: Option<[f64; 3]>,
    /// The sun's degrees clockwise from north, and up. By default it is over the camera's left shoulder, or
    /// for a landscape at 245 and 24.
    pub light: Option<[f64; 2]>,
    /// Whether the sun casts shadows, as it does by default.
    pub shadows: bool,
    /// Whether creases get less light, as they do by default.
    pub occlusion: bool,
    /// Where the camera is. By default it frames the recipe's view, or else the solid.
    pub aim: Aim,
    /// The value of t in the first frame.
    pub time: f64,
    /// The frames, if it is a film.
    pub animation: Option<Animation>,
    /// The degrees that the camera goes round its target over all frames. The default is 360, or 0 if anything
    /// depends on t.
    pub turn: Option<f64>,
}

impl March {
    /// One picture of the recipe's solid or landscape, of this many columns and rows.
    pub fn new(size: [usize; 2]) -> Self {
        Self {
            size,
            field: None,
            landscape: false,
            water: None,
            colour: None,
            background: None,
            supersample: 1,
            radius: None,
            center: None,
            light: None,
            shadows: true,
            occlusion: true,
            aim: Aim::default(),
            time: 0.0,
            animation: None,
            turn: None,
        }
    }
}
