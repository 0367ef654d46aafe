//! Sampling a field on a GPU, tile by tile. The caller's [`Device`] only compiles and runs WGSL.

use std::fmt::Debug;
use std::sync::Arc;

use fractile_fields::Grid;

use super::Module;
use crate::eval::offload::{TILE, TileSampler};
use crate::wgsl::{Origin, Template, text};
use crate::{Error, Field, FieldKind};

/// What runs compute shaders.
pub trait Device {
    /// The source has one entry point, with workgroups of 8 by 8, which reads binding 0 and writes binding 1.
    fn compile(&self, wgsl: &str) -> Result<Arc<dyn Pipeline>, String>;
}

/// A compiled shader.
pub trait Pipeline: Debug + Send + Sync {
    /// Runs at least this many columns and rows. The output starts as zeros, and has one item more than they make.
    fn run(&self, input: &[[u32; 4]], size: [usize; 2]) -> Result<Vec<[u32; 4]>, String>;
}

pub(crate) fn words(numbers: [f64; 4]) -> [u32; 4] {
    numbers.map(|number| (number as f32).to_bits())
}

/// A shader that fills tiles.
#[derive(Clone, Debug)]
pub(crate) struct Kernel {
    pipeline: Arc<dyn Pipeline>,
    origins: Arc<[Origin]>,
    /// About how many turns of loops one texel can take.
    iterations: u64,
}

/// Windows resets a GPU that spends two seconds in one run. A slow GPU does this many turns in about a fifth of one.
const ITERATIONS_IN_A_RUN: u64 = 1 << 33;

impl Kernel {
    /// `template` has the function `$name_texel`, which calls the module's fields about `calls` times.
    pub(crate) fn new(
        mut module: Module,
        mut template: Template,
        calls: u64,
        device: &dyn Device,
    ) -> Result<Self, Error> {
        module.add(template.set("texel", "$name_texel"), "kernel");
        let iterations = calls * module.functions.iter().map(|(field, _)| field.iterations()).sum::<u64>();
        let origins = module.origins.take().unwrap_or_default().into();
        let source = text::with_private_tables(&module.link(&["kernel_main".to_owned()]));
        Ok(Self { pipeline: device.compile(&source).map_err(Error::Device)?, origins, iterations })
    }

    /// The texels of a tile whose positions are measured from `anchor`, and which needs `rest` too.
    pub(crate) fn run(
        &self,
        [columns, rows]: [usize; 2],
        anchor: [f64; 3],
        rest: impl IntoIterator<Item = [u32; 4]>,
    ) -> Result<Vec<[u32; 4]>, Error> {
        let origins = self.origins.iter().flat_map(|origin| origin.words(anchor));
        let mut input: Vec<[u32; 4]> = [[0; 4]].into_iter().chain(origins).chain(rest).collect();
        let most_rows =
            (ITERATIONS_IN_A_RUN / (columns as u64 * self.iterations).max(1)).clamp(1, TILE as u64) as usize;
        let mut texels = Vec::new();
        for top in (0..rows).step_by(most_rows) {
            let height = most_rows.min(rows - top);
            input[0] = [columns, height, 1 + 3 * self.origins.len(), top].map(|number| number as u32);
            texels.extend(self.pipeline.run(&input, [columns, height]).map_err(Error::Device)?);
            if texels.pop() != Some([0; 4]) {
                let problem = "the GPU's driver cut a loop short; ask for fewer iterations or less depth, or use the CPU";
                return Err(Error::Device(problem.to_owned()));
            }
        }
        Ok(texels)
    }
}

/// Fills the grids of one field.
#[derive(Clone, Debug)]
struct DeviceSampler {
    kernel: Kernel,
    kind: FieldKind,
}

impl Field {
    /// The same field, whose [grids](Self::grid) are filled by `device`. The crate `fractile-gpu` calls this.
    #[doc(hidden)]
    pub fn on_device(&self, device: &dyn Device) -> Result<Self, Error> {
        Ok(self.offloaded(Arc::new(DeviceSampler::new(self, device)?)))
    }
}

impl TileSampler for DeviceSampler {
    fn tile(&self, tile: &Grid, supersampling: u32) -> Result<[Vec<f64>; 4], Error> {
        if supersampling == 1 { self.planes(tile, [0.0; 2]) } else { self.mean(tile, supersampling) }
    }
}

impl DeviceSampler {
    fn new(field: &Field, device: &dyn Device) -> Result<Self, Error> {
        let (mut module, mut template, kind) =
            (Module::new("fractile_"), Template::new(include_str!("device.wgsl")), field.kind());
        module.origins = Some(Vec::new());
        template.set("field", module.function(field, "field")?);
        template.flag("ids", matches!(kind, FieldKind::Id | FieldKind::Regions));
        Ok(Self { kernel: Kernel::new(module, template, 1, device)?, kind })
    }

    /// The channels of a tile, moved east and south by `nudge`.
    fn planes(&self, tile: &Grid, [east, south]: [f64; 2]) -> Result<[Vec<f64>; 4], Error> {
        let ([columns, rows, _], middle) = (tile.size, tile.point(tile.size[0] / 2, tile.size[1] / 2, 0));
        // Near the origin, positions are better left as they are: 0 is then exactly 0.
        let anchor = [middle.x, middle.y, middle.z]
            .map(|at| if at.abs() <= TILE as f64 * tile.step.abs() { 0.0 } else { at });
        let across = (0..columns).map(|column| [tile.x(column) - anchor[0] + east, 0.0, 0.0, 0.0]);
        let down = (0..rows)
            .map(|row| [tile.y(row) - anchor[1] - south, middle.z - anchor[2], tile.time, tile.step]);
        let texels = self.kernel.run([columns, rows], anchor, across.chain(down).map(words))?;
        let plane = |channel: usize| match (self.kind, channel) {
            (FieldKind::Id | FieldKind::Regions, 0) => {
                texels.iter().map(|id| (i64::from(id[1] as i32) << 32 | i64::from(id[0])) as f64).collect()
            }
            (FieldKind::Colour, _) | (_, 0) => {
                texels.iter().map(|texel| f32::from_bits(texel[channel]).into()).collect()
            }
            _ => Vec::new(),
        };
        Ok([0, 1, 2, 3].map(plane))
    }

    /// As on the CPU, colours are clamped and weighted by their alpha.
    fn mean(&self, tile: &Grid, count: u32) -> Result<[Vec<f64>; 4], Error> {
        let mut sums = [(); 4].map(|()| vec![0.0; tile.len()]);
        let nudge = |index: u32| ((f64::from(index) + 0.5) / f64::from(count) - 0.5) * tile.step;
        let (is_colour, share) = (self.kind == FieldKind::Colour, 1.0 / f64::from(count * count));
        for index in 0..count * count {
            let mut planes = self.planes(tile, [nudge(index % count), nudge(index / count)])?;
            if is_colour {
                planes
                    .iter_mut()
                    .flatten()
                    .for_each(|value| *value = if *value > 0.0 { value.min(1.0) } else { 0.0 });
                by_alpha(&mut planes, |value, alpha| value * alpha);
            }
            for (sums, plane) in sums.iter_mut().zip(planes) {
                sums.iter_mut().zip(plane).for_each(|(sum, value)| *sum += value * share);
            }
        }
        if is_colour {
            by_alpha(&mut sums, |sum, alpha| if alpha > 0.0 { sum / alpha } else { 0.0 });
        }
        Ok(sums)
    }
}

fn by_alpha([colours @ .., alphas]: &mut [Vec<f64>; 4], change: impl Fn(f64, f64) -> f64) {
    for plane in colours {
        plane.iter_mut().zip(&*alphas).for_each(|(value, &alpha)| *value = change(*value, alpha));
    }
}
