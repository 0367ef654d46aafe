//! The marcher's twin: a scene as a shader, and its pictures from a GPU.

use fractile_fields::engine::Unary;

use super::camera::Lens;
use super::light::{self, CLAY, GLOSS, GROUND, HEIGHTS, Radiance, SKY, SLATE, SUN};
use super::rays::{CAUTIOUS, DARK, HARDNESS, MAX_STEPS};
use super::solid::Solid;
use super::{Scene, Subject};
use crate::codegen::{Device, Kernel, Module, words};
use crate::data::vector::Vector;
use crate::eval::offload::TILE;
use crate::wgsl::{Template, float, vector};
use crate::{Error, Field, Recipe};

/// About how often a ray and its shadow read the distance, where they hit.
const USUAL_STEPS: u64 = 256;

impl Scene {
    /// The same scene, whose [pictures](Self::draw) are drawn by `device`. The crate `fractile-gpu` calls this.
    #[doc(hidden)]
    pub fn on_device(&self, device: &dyn Device) -> Result<Self, Error> {
        let (solid, mut module) = (self.solid()?, Module::new("fractile_"));
        let marcher = solid.template(
            &solid.distance,
            [solid.colour.as_ref(), solid.background.as_ref()],
            &mut module,
        )?;
        let solid =
            Solid { kernel: Some(Kernel::new(module, marcher, USUAL_STEPS, device)?), ..solid.clone() };
        Ok(Self { subject: Subject::Solid(Box::new(solid)) })
    }

    /// The solid that it shows. A landscape has no shader.
    pub(super) fn solid(&self) -> Result<&Solid, Error> {
        match &self.subject {
            Subject::Solid(solid) => Ok(solid),
            Subject::Landscape(_) => Err(Error::Invalid("a landscape cannot be drawn on the GPU".to_owned())),
        }
    }

    /// The marcher with this scene's own camera, around a `distance` and the colours of its `recipe`.
    pub(crate) fn picture_template(
        &self,
        recipe: &Recipe,
        distance: &Field,
        module: &mut Module,
    ) -> Result<Template, Error> {
        let (colour, background, camera) =
            (recipe.solid_colour(), recipe.colour_named("background"), self.camera());
        let solid = self.solid()?;
        let mut marcher = solid.template(distance, [colour.as_ref(), background.as_ref()], module)?;
        marcher
            .set("target", vector(camera.target))
            .set("arm", vector((Vector(camera.eye) - Vector(camera.target)).0));
        marcher.set("opening", float(Unary::Tan.apply(camera.fov.to_radians() / 2.0)));
        marcher.set("center", vector(solid.center.0)).set("radius", float(solid.radius));
        Ok(marcher)
    }
}

impl Solid {
    fn template(
        &self,
        distance: &Field,
        colours: [Option<&Field>; 2],
        module: &mut Module,
    ) -> Result<Template, Error> {
        let (mut marcher, smooth) = (Template::new(include_str!("march.wgsl")), distance.smoothed()?);
        let function = module.function(distance, "distance")?;
        let is_smooth = smooth.graph().1 == distance.graph().1;
        marcher.set("smooth", if is_smooth { function.clone() } else { module.function(&smooth, "smooth")? });
        marcher.set("distance", function);
        for (role, field) in ["colour", "background"].into_iter().zip(colours) {
            if let Some(field) = field {
                marcher.flag(role, true).set(role, module.function(field, role)?);
            }
        }
        marcher.flag("shadows", self.shadows).flag("occlusion", self.occlusion);
        marcher.set(
            "longest",
            if self.is_estimate { format!("stage.radius * {}", float(CAUTIOUS)) } else { float(f64::MAX) },
        );
        for (word, value) in
            [("cautious", CAUTIOUS), ("dark", DARK), ("hardness", HARDNESS), ("gloss", GLOSS)]
        {
            marcher.set(word, float(value));
        }
        marcher.set("sun", vector(SUN.0)).set("sky", vector(SKY.0)).set("ground", vector(GROUND.0));
        marcher.set("clay", vector(CLAY.map(f64::from))).set("slate", vector(SLATE.map(f64::from)));
        marcher.set("steps", MAX_STEPS).set("probes", HEIGHTS.len()).table(
            "heights",
            "f32",
            HEIGHTS.map(float),
        );
        Ok(marcher)
    }

    /// Draws a window on the GPU.
    pub(super) fn draw_with(
        &self,
        kernel: &Kernel,
        lens: &Lens,
        [left, top, columns, rows]: [usize; 4],
        out: &mut [[u8; 4]],
    ) -> Result<(), Error> {
        let (count, to_light) = (self.supersampling, self.to_light(lens));
        let with = |Vector([x, y, z]): Vector, w: f64| words([x, y, z, w]);
        for (row, column) in
            (0..rows).step_by(TILE).flat_map(|row| (0..columns).step_by(TILE).map(move |at| (row, at)))
        {
            let size @ [width, height] = [TILE.min(columns - column), TILE.min(rows - row)];
            let mut means: Vec<Radiance> = vec![[0.0; 4]; width * height];
            for ray in 0..count * count {
                let [across, down] =
                    [ray % count, ray / count].map(|index| (index as f64 + 0.5) / count as f64);
                let stage = [
                    with(lens.eye, lens.spread),
                    with(to_light, lens.pixel),
                    with(self.center, self.radius),
                    with(lens.forward, lens.scale.min(self.radius)),
                    with(lens.right, (left + column) as f64 + across - lens.middle[0]),
                    with(lens.up, (top + row) as f64 + down - lens.middle[1]),
                    words([self.time; 4]),
                ];
                let texels = kernel.run(size, [0.0; 3], stage)?;
                for (mean, &bits) in means.as_flattened_mut().iter_mut().zip(texels.as_flattened()) {
                    *mean += f64::from(f32::from_bits(bits)) / (count * count) as f64;
                }
            }
            for (index, mean) in means.into_iter().enumerate() {
                out[(row + index / width) * columns + column + index % width] = light::develop(&[mean]);
            }
        }
        Ok(())
    }
}
