//! Pictures in 3D: of solids, by marching rays through their distance fields, and of heights as landscapes.

mod aim;
mod builder;
mod camera;
mod landscape;
mod light;
mod rays;
mod shader;
mod solid;
mod tiles;

use std::sync::Arc;

pub use aim::Aim;
pub use builder::SceneBuilder;
pub use camera::Camera;
use camera::Lens;
use landscape::Landscape;
use solid::Solid;
use tiles::Tiles;

use crate::{Error, Field, Recipe};

/// A solid or a landscape with its colours and light, at one time, ready to be drawn from any [`Camera`].
///
/// Any rectangle of a picture can be drawn alone, and has the bits that it has in the whole.
///
/// ```
/// use fractile::{Recipe, Scene};
///
/// let recipe = Recipe::new("quaternion_julia(c: (-0.2, 0.7, 0.2, 0))")?;
/// let scene = Scene::builder(&recipe).build()?;
/// let own = scene.camera();
/// let camera = own.orbit(own.azimuth() + 40.0, 10.0, own.distance());
///
/// let (mut whole, mut row) = (vec![[0; 4]; 48 * 32], [[0; 4]; 48]);
/// scene.draw(&camera, [48, 32], [0, 0, 48, 32], &mut whole)?;
/// scene.draw(&camera, [48, 32], [0, 16, 48, 1], &mut row)?;
/// assert_eq!(row, whole[16 * 48..][..48]);
/// # Ok::<(), fractile::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Scene {
    subject: Subject,
}

#[derive(Clone, Debug)]
enum Subject {
    Solid(Box<Solid>),
    Landscape(Arc<Landscape>),
}

impl Scene {
    /// Starts the scene of a recipe. It shows the recipe's [solid](Recipe::solid) in
    /// [its colour](Recipe::solid_colour), before the definition named `background` if there is one.
    ///
    /// A recipe that has [heights](Recipe::heights) and no solid is shown as a landscape, with water, haze and sky.
    ///
    /// ```
    /// use fractile::{Recipe, Scene};
    ///
    /// let recipe = Recipe::new("height = 300 * perlin(2000, octaves: 5)\ncolour = \"#6a955a\"")?;
    /// let scene = Scene::builder(&recipe).light(270.0, 15.0).build()?;
    /// let mut pixels = vec![[0; 4]; 32 * 18];
    /// scene.draw(&scene.camera(), [32, 18], [0, 0, 32, 18], &mut pixels)?;
    /// # Ok::<(), fractile::Error>(())
    /// ```
    pub fn builder(recipe: &Recipe) -> SceneBuilder<'_> {
        SceneBuilder::new(recipe)
    }

    /// A camera that frames the sphere if one was given, or else the recipe's `view` if it has one, or
    /// else the solid. For a landscape it looks across the view to the horizon, from above the ground.
    pub fn camera(&self) -> Camera {
        self.camera_with([])
    }

    /// Like [`camera`](Self::camera), with room for `others` too: one camera for the frames of a film.
    /// Only solids need more room.
    pub fn camera_with<'s>(&self, others: impl IntoIterator<Item = &'s Self>) -> Camera {
        match &self.subject {
            Subject::Solid(solid) => {
                solid.camera_with(others.into_iter().filter_map(|other| other.solid().ok()))
            }
            Subject::Landscape(landscape) => landscape.camera,
        }
    }

    /// The same camera, with its eye raised out of a landscape's ground. Fronts do this to an eye that was not given.
    #[doc(hidden)]
    pub fn above_ground(&self, camera: Camera) -> Result<Camera, Error> {
        match &self.subject {
            Subject::Solid(_) => Ok(camera),
            Subject::Landscape(landscape) => landscape.above_ground(camera),
        }
    }

    /// Whether no end to the solid was found, so that it is cut to a ball as wide as the recipe's view.
    pub fn is_cut_to_view(&self) -> bool {
        matches!(&self.subject, Subject::Solid(solid) if solid.is_cut_to_view)
    }

    /// Whether any of the fields that it shows depends on `t`.
    pub fn uses_time(&self) -> bool {
        match &self.subject {
            Subject::Solid(solid) => solid.uses_time(),
            Subject::Landscape(landscape) => landscape.uses_time(),
        }
    }

    /// The distance or the heights, and the rays along each side of a pixel, which a picture's file records.
    #[doc(hidden)]
    pub fn subject(&self) -> (&Field, u32) {
        match &self.subject {
            Subject::Solid(solid) => (&solid.distance, solid.supersampling as u32),
            Subject::Landscape(landscape) => (landscape.heights(), landscape.supersampling as u32),
        }
    }

    /// Writes the RGBA pixels of `window`, which is `[left, top, columns, rows]` in a picture of `size`,
    /// top row first.
    ///
    /// # Errors
    /// If the camera has no direction or no field of view, the window reaches outside the picture, or
    /// `out` does not hold one item for each of its pixels.
    pub fn draw(
        &self,
        camera: &Camera,
        size: [usize; 2],
        window: [usize; 4],
        out: &mut [[u8; 4]],
    ) -> Result<(), Error> {
        let lens = Lens::new(camera, size)?;
        let tiles = Tiles::new(size, window, out.len())?;
        match &self.subject {
            Subject::Solid(solid) => solid.draw(&lens, tiles, out),
            Subject::Landscape(landscape) => landscape.draw(&lens, tiles, out),
        }
    }

    /// Like [`draw`](Self::draw), but writes how far from the eye the ray through the middle of each pixel
    /// hits. That is infinite where it misses, and 0 if the eye is inside the solid or under the ground.
    ///
    /// # Errors
    /// As [`draw`](Self::draw).
    pub fn depths(
        &self,
        camera: &Camera,
        size: [usize; 2],
        window: [usize; 4],
        out: &mut [f64],
    ) -> Result<(), Error> {
        let lens = Lens::new(camera, size)?;
        let tiles = Tiles::new(size, window, out.len())?;
        match &self.subject {
            Subject::Solid(solid) => solid.depths(&lens, tiles, out),
            Subject::Landscape(landscape) => landscape.depths(&lens, tiles, out),
        }
    }
}
