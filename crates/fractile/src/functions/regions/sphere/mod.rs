//! The Voronoi cells of a list of places on the globe.
//!
//! On a planet, they are sampled at points in space. Otherwise x is the longitude and y the latitude.
//!
//! Each place is a point on the unit sphere. The nearest along a great circle is also the nearest in a straight line,
//! and the border between two cells lies in a plane through the sphere's centre.

mod partition;
mod tree;

use std::f64::consts::PI;
use std::ops::ControlFlow;
use std::sync::OnceLock;

use fractile_fields::engine::{Context, RegionKernel, RegionPlanes, Samples, SiteBox, Unary};
use fractile_fields::{BlendLayers, NO_REGION, Point, Site, SiteList, Voronoi};

pub(super) use self::partition::PlanetPartition;
use self::tree::PointTree;
use super::{Member, RegionGenerator};
use crate::data::projection::DEGREES;
use crate::data::vector::Vector;
use crate::functions::Problem;
use crate::functions::kernels::as_points;
use crate::graph::{Input, Kernels};
use crate::wgsl::{NoShader, Shader};

/// The members where there is no region, in the order of [`Member::ALL`].
const NO_MEMBERS: [f64; 8] =
    [NO_REGION as f64, f64::NAN, f64::NAN, f64::NAN, f64::NAN, f64::NAN, f64::NAN, f64::NAN];

/// A box that holds every site.
const GLOBE: [f64; 4] = [-361.0, -91.0, 361.0, 91.0];

#[derive(Debug)]
pub(super) struct SphereCells {
    /// The same list on a flat map, which gives each site its id and its random number.
    flat: Voronoi,
    /// That of the planet, if there is one. Distances are otherwise in degrees.
    radius: Option<f64>,
    /// The sites by rising id, and their points. They are gathered when they are first sampled.
    index: OnceLock<(Vec<Site>, PointTree)>,
}

impl SphereCells {
    pub(super) fn new(flat: Voronoi, list: Option<&SiteList>, radius: Option<f64>) -> Result<Self, Problem> {
        let is_on_globe = |[west, south, east, north]: [f64; 4]| {
            crate::Crs::of_degrees(&[west, east], &[south, north]).is_some()
        };
        let problem = match list {
            None => "`metric: \"sphere\"` needs `sites`",
            Some(list) if list.moves() => "sites on a sphere cannot move",
            Some(list) if !is_on_globe(list.bounds()) => {
                "sites on a sphere have a longitude within 360 as x, and a latitude within 90 as y"
            }
            Some(_) => return Ok(Self { flat, radius, index: OnceLock::new() }),
        };
        Err(Problem::with(if radius.is_some() { "sites" } else { "metric" }, problem))
    }

    fn index(&self) -> &(Vec<Site>, PointTree) {
        self.index.get_or_init(|| {
            let mut sites = Vec::new();
            let listed = self.flat.each_site(GLOBE.into(), 0.0, &Context::default(), &mut |site, _| {
                sites.push(site);
                ControlFlow::Continue(())
            });
            listed.expect("a list gives its sites in any finite box");
            let tree = PointTree::new(sites.iter().map(|site| on_sphere(site.x, site.y)));
            (sites, tree)
        })
    }

    /// The `.site` of a place.
    fn position_of(&self, place: &Site) -> [f64; 3] {
        self.radius
            .map_or([place.x, place.y, 0.0], |radius| on_sphere(place.x, place.y).0.map(|part| part * radius))
    }

    /// The members of the cell at one position, in the order of [`Member::ALL`].
    fn members_at(&self, Point { x, y, z, .. }: Point, wants_edge: bool) -> [f64; 8] {
        let (sites, tree) = self.index();
        let point = match self.radius {
            Some(_) => Vector([x, y, z]).unit(),
            None => (x.is_finite() && y.abs() <= 90.0).then(|| on_sphere(x, y)),
        };
        let Some(point) = point else { return NO_MEMBERS };
        // Of two sites that are equally near, the earlier wins.
        let (mut first, mut second, mut owner) = ((f64::INFINITY, 0), f64::INFINITY, point);
        tree.search(point, &mut |index, site| {
            let chord = (site - point).length();
            second = second.min(chord.max(first.0));
            if (chord, index) < first {
                (first, owner) = ((chord, index), site);
            }
            second
        });

        let mut edge = PI;
        if wants_edge {
            tree.search(point, &mut |_, site| {
                if let Some(normal) = (owner - site).unit() {
                    edge = edge.min(Unary::Asin.apply(point.dot(normal).clamp(0.0, 1.0)));
                }
                // The border with a site that is farther than this cannot be nearer.
                first.0 + 2.0 * edge
            });
        }
        let length = |radians: f64| (self.radius.unwrap_or(DEGREES) * radians).min(self.farthest(Member::F1));
        let arc = |chord: f64| length(2.0 * Unary::Asin.apply((chord / 2.0).min(1.0)));
        let site = &sites[first.1];
        let [x, y, z] = self.position_of(site);
        [site.id as f64, site.random, x, y, z, arc(first.0), arc(second), length(edge)]
    }
}

/// Writes the members of each sample to the planes that are wanted.
fn write_members(out: RegionPlanes<'_>, samples: &mut dyn Iterator<Item = [f64; 8]>) {
    let mut planes = [out.id, out.random, out.site_x, out.site_y, out.site_z, out.f1, out.f2, out.edge];
    for (index, members) in samples.enumerate() {
        for (plane, member) in planes.iter_mut().zip(members) {
            if let Some(plane) = plane {
                plane[index] = member;
            }
        }
    }
}

/// Longitudes that differ by whole turns give the same point, to the bit.
pub(super) fn on_sphere(longitude: f64, latitude: f64) -> Vector {
    let [east, north] = [longitude.rem_euclid(360.0), latitude].map(|angle| angle / DEGREES);
    let width = if latitude.abs() == 90.0 { 0.0 } else { Unary::Cos.apply(north) };
    Vector([width * Unary::Cos.apply(east), width * Unary::Sin.apply(east), Unary::Sin.apply(north)])
}

impl RegionKernel for SphereCells {
    fn members(&self, at: Samples<'_>, out: RegionPlanes<'_>, _: &Context) {
        let wants_edge = out.edge.is_some();
        as_points(at, |points| {
            write_members(
                out,
                &mut (0..points.len()).map(|index| self.members_at(points.get(index), wants_edge)),
            );
        });
    }

    fn each_site(
        &self,
        area: SiteBox,
        t: f64,
        context: &Context,
        visit: &mut dyn FnMut(Site, Option<i64>) -> ControlFlow<()>,
    ) -> Result<(), fractile_fields::Error> {
        self.flat.each_site(area, t, context, visit)
    }

    fn site_spacing(&self) -> Option<f64> {
        None
    }

    fn check_blend_width(&self, _: f64) -> Result<(), fractile_fields::Error> {
        unreachable!("`.blend` refuses regions on a sphere")
    }

    fn blend(&self, _: Samples<'_>, _: f64, _: &mut BlendLayers, _: &Context) {
        unreachable!("`.blend` refuses regions on a sphere")
    }
}

impl RegionGenerator for SphereCells {
    fn kernel(&self) -> &dyn RegionKernel {
        self
    }

    fn reads(&self, input: Input) -> bool {
        input == Input::Z && self.radius.is_some()
    }

    fn farthest(&self, _: Member) -> f64 {
        self.radius.map_or(180.0, |radius| PI * radius)
    }

    fn is_spherical(&self) -> bool {
        true
    }

    fn kernels(&self, _: Member) -> Kernels {
        Kernels::default()
    }

    fn shader(&self) -> Result<Shader, NoShader> {
        Err(NoShader(
            if self.radius.is_some() { "a list of sites on a planet" } else { "`metric: \"sphere\"`" }
                .to_owned(),
        ))
    }
}
