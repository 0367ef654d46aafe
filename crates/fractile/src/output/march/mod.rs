//! Pictures of solids, by marching rays through their distance fields.

mod aim;
mod builder;
mod camera;
mod light;
mod rays;
mod shader;

use rayon::prelude::*;

pub use aim::Aim;
pub use builder::SceneBuilder;
pub use camera::Camera;
use camera::Lens;
use rays::Tracer;

use crate::analysis::solid_search::Probe;
use crate::codegen::Kernel;
use crate::data::vector::Vector;
use crate::{Error, Field, Recipe};

/// Rays along each side of a tile, which is one block for the evaluator.
const TILE: usize = 64;

/// A solid with its colours and light, at one time, ready to be drawn from any [`Camera`].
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
    distance: Field,
    /// What normals are the gradient of.
    smooth: Field,
    /// Whether the distance may overstate without limit.
    is_estimate: bool,
    colour: Option<Field>,
    background: Option<Field>,
    time: f64,
    /// The bounding sphere.
    center: Vector,
    radius: f64,
    is_cut_to_view: bool,
    /// The ball that its own camera frames.
    framed: (Vector, f64),
    light: Option<Vector>,
    shadows: bool,
    occlusion: bool,
    supersampling: usize,
    parallel: bool,
    /// Draws its pictures on a GPU.
    kernel: Option<Kernel>,
}

impl Scene {
    /// Starts the scene of a recipe. It shows the recipe's [solid](Recipe::solid) in
    /// [its colour](Recipe::solid_colour), before the definition named `background` if there is one.
    pub fn builder(recipe: &Recipe) -> SceneBuilder<'_> {
        SceneBuilder::new(recipe)
    }

    /// A camera that frames the sphere if one was given, or else the recipe's `view` if it has one, or
    /// else the solid.
    pub fn camera(&self) -> Camera {
        self.camera_with([])
    }

    /// Like [`camera`](Self::camera), with room for `others` too: one camera for the frames of a film.
    pub fn camera_with<'s>(&self, others: impl IntoIterator<Item = &'s Self>) -> Camera {
        let around_both = |(center, radius): (Vector, f64), other: &Self| {
            let (toward, other_radius) = (other.framed.0 - center, other.framed.1);
            match (toward.length() + other_radius - radius) / 2.0 {
                ..=0.0 => (center, radius),
                growth if growth >= toward.length() => other.framed,
                growth => (center + toward * (growth / toward.length()), radius + growth),
            }
        };
        let (center, radius) = others.into_iter().fold(self.framed, around_both);
        Camera::framing(center, radius)
    }

    /// Whether no end to the solid was found, so that it is cut to a ball as wide as the recipe's view.
    pub fn is_cut_to_view(&self) -> bool {
        self.is_cut_to_view
    }

    /// Whether the solid or its colours depend on `t`.
    pub fn uses_time(&self) -> bool {
        self.distance.uses_time() || self.colour.iter().chain(&self.background).any(Field::uses_time)
    }

    /// The distance to the solid and the rays along each side of a pixel, which a picture's file records.
    #[doc(hidden)]
    pub fn subject(&self) -> (&Field, u32) {
        (&self.distance, self.supersampling as u32)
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
        if let Some(kernel) = &self.kernel {
            check_window(size, window, out.len())?;
            return self.draw_with(kernel, &lens, window, out);
        }
        self.fill(&lens, size, window, self.supersampling, out, |tracer, directions| {
            tracer.look(directions).chunks_exact(self.supersampling.pow(2)).map(light::develop).collect()
        })
    }

    /// Like [`draw`](Self::draw), but writes how far from the eye the ray through the middle of each pixel
    /// hits. That is infinite where it misses, and 0 if the eye is inside the solid.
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
        self.fill(&Lens::new(camera, size)?, size, window, 1, out, |tracer, directions| {
            let mut depths = vec![f64::INFINITY; directions.len()];
            tracer.hits(directions).into_iter().for_each(|hit| depths[hit.ray] = hit.depth);
            depths
        })
    }

    /// Fills `out` tile by tile. `paint` gets `count` by `count` directions for each pixel in turn.
    fn fill<T: Copy + Send>(
        &self,
        lens: &Lens,
        size: [usize; 2],
        window @ [left, top, columns, _]: [usize; 4],
        count: usize,
        out: &mut [T],
        paint: impl Fn(&mut Tracer<'_>, &[Vector]) -> Vec<T> + Sync,
    ) -> Result<(), Error> {
        check_window(size, window, out.len())?;
        let side = TILE / count;
        let mut tiles: Vec<([usize; 2], Vec<&mut [T]>)> = Vec::new();
        for (row, out) in out.chunks_mut(columns.max(1)).enumerate() {
            if row % side == 0 {
                tiles.extend(
                    (0..columns).step_by(side).map(|column| ([left + column, top + row], Vec::new())),
                );
            }
            let band = tiles.len() - columns.div_ceil(side);
            out.chunks_mut(side).zip(&mut tiles[band..]).for_each(|(piece, (_, pieces))| pieces.push(piece));
        }

        let nudges: Vec<f64> = (0..count).map(|index| (index as f64 + 0.5) / count as f64).collect();
        let fill_tile = |([left, top], pieces): ([usize; 2], Vec<&mut [T]>)| {
            if self.distance.is_interrupted() {
                return;
            }
            let (width, mut directions) = (pieces[0].len(), Vec::with_capacity(TILE * TILE));
            for (row, column) in
                (top..top + pieces.len()).flat_map(|row| (left..left + width).map(move |at| (row, at)))
            {
                for down in &nudges {
                    directions.extend(
                        nudges.iter().map(|across| lens.direction(column as f64 + across, row as f64 + down)),
                    );
                }
            }
            let mut tracer = Tracer { scene: self, lens, probe: Probe::new(self.time, lens.pixel) };
            let pixels = paint(&mut tracer, &directions);
            pieces
                .into_iter()
                .zip(pixels.chunks_exact(width))
                .for_each(|(piece, row)| piece.copy_from_slice(row));
        };
        if self.parallel && tiles.len() > 1 {
            tiles.into_par_iter().with_max_len(1).for_each(fill_tile);
        } else {
            tiles.into_iter().for_each(fill_tile);
        }
        self.distance.check_not_interrupted()
    }
}

fn check_window(size: [usize; 2], [left, top, columns, rows]: [usize; 4], len: usize) -> Result<(), Error> {
    if left.saturating_add(columns) > size[0] || top.saturating_add(rows) > size[1] {
        return Err(Error::Invalid(format!(
            "the window reaches outside the picture of {}x{}",
            size[0], size[1]
        )));
    }
    fractile_fields::Error::check_length("the output", columns.saturating_mul(rows), len)?;
    Ok(())
}
