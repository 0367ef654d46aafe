//! Countries with fractal borders around the places of a list, on a planet.

use std::ops::ControlFlow;
use std::sync::Arc;

use fractile_fields::engine::{Capitals, Context, RegionKernel, RegionPlanes, Samples, SiteBox};
use fractile_fields::{BlendLayers, Partition, Site};

use super::{NO_MEMBERS, SphereCells, write_members};
use crate::data::vector::Vector;
use crate::functions::Problem;
use crate::functions::kernels::as_points;
use crate::functions::regions::{Member, RegionGenerator, partition};
use crate::graph::{Input, Kernels};
use crate::wgsl::{NoShader, Shader};

/// A partition of space, whose layer 0 is places on the surface.
#[derive(Clone, Debug)]
pub(in crate::functions::regions) struct PlanetPartition {
    pub(in crate::functions::regions) partition: Partition,
    pub(in crate::functions::regions) places: Arc<SphereCells>,
    pub(in crate::functions::regions) radius: f64,
    pub(in crate::functions::regions) is_auto: bool,
}

impl Capitals for PlanetPartition {
    fn nearest(&self, position: [f64; 3], within: f64) -> Option<u32> {
        let target = Vector(position.map(|part| part / self.radius));
        let mut best = (within.sqrt() / self.radius, usize::MAX);
        self.places.index().1.search(target, &mut |row, place| {
            let found = ((place - target).length(), row);
            best = if found < best { found } else { best };
            best.0
        });
        best.1.try_into().ok().filter(|_| best.1 != usize::MAX)
    }
}

impl RegionKernel for PlanetPartition {
    fn members(&self, at: Samples<'_>, out: RegionPlanes<'_>, _: &Context) {
        let members = |site: Site| {
            let place = self.places.index().0.get(site.id as usize).filter(|_| site.x.is_nan());
            let [x, y, z] = place.map_or([site.x, site.y, site.z], |place| self.places.position_of(place));
            [site.id as f64, site.random, x, y, z, f64::NAN, f64::NAN, f64::NAN]
        };
        let mut owners = (Vec::new(), Vec::new());
        as_points(at, |points| owners = self.partition.owners_among(self, points));
        let table: Vec<[f64; 8]> =
            owners.0.into_iter().map(|site| site.map_or(NO_MEMBERS, members)).collect();
        write_members(out, &mut owners.1.into_iter().map(|label| table[label as usize]));
    }

    fn each_site(
        &self,
        area: SiteBox,
        t: f64,
        context: &Context,
        visit: &mut dyn FnMut(Site, Option<i64>) -> ControlFlow<()>,
    ) -> Result<(), fractile_fields::Error> {
        self.places.each_site(area, t, context, visit)
    }

    fn site_spacing(&self) -> Option<f64> {
        None
    }

    fn check_blend_width(&self, width: f64) -> Result<(), fractile_fields::Error> {
        self.places.check_blend_width(width)
    }

    fn blend(&self, at: Samples<'_>, width: f64, out: &mut BlendLayers, context: &Context) {
        self.places.blend(at, width, out, context);
    }
}

impl RegionGenerator for PlanetPartition {
    fn kernel(&self) -> &dyn RegionKernel {
        self
    }

    fn reads(&self, input: Input) -> bool {
        input == Input::Z || input == Input::Pixel && self.is_auto
    }

    fn farthest(&self, _: Member) -> f64 {
        f64::INFINITY
    }

    fn check_member(&self, member: Member) -> Result<(), Problem> {
        partition::check_member(member, true)
    }

    fn is_spherical(&self) -> bool {
        true
    }

    fn level(&self, level: u32) -> Result<Box<dyn RegionGenerator>, Problem> {
        Ok(Box::new(Self { partition: self.partition.level(level)?, ..self.clone() }))
    }

    fn kernels(&self, _: Member) -> Kernels {
        Kernels::default()
    }

    fn shader(&self) -> Result<Shader, NoShader> {
        self.places.shader()
    }
}
