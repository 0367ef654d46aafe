//! Regions as a value of a recipe: cells of a generator or classes of a number, perhaps masked.

pub(super) mod blend;
mod class_edge;
pub(super) mod classes;
mod generator;
pub(super) mod lists;
pub(super) mod members;
pub(super) mod partition;
mod placed;
pub(super) mod poisson;
mod shader;
mod sphere;
pub(super) mod territories;
pub(super) mod tiling;
mod tints;
pub(super) mod voronoi;

use std::sync::Arc;

use fractile_fields::NO_REGION;
use fractile_fields::engine::Binary;

use classes::Classes;
use generator::{RegionGenerator, RegionSource};
pub(crate) use lists::Sites;
pub(crate) use placed::PlacedSites;

use super::{Call, Problem, Value};
use crate::graph::{Builder, Id, Input, POSITION_INPUTS, Shared, Term};
use crate::{Crs, SiteTable};

/// The numbers that regions give, in the order of a [`RegionSource`]'s outputs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Member {
    Id,
    Random,
    SiteX,
    SiteY,
    SiteZ,
    F1,
    F2,
    Edge,
}

impl Member {
    /// Each member at the index of its slot.
    const ALL: [Self; 8] =
        [Self::Id, Self::Random, Self::SiteX, Self::SiteY, Self::SiteZ, Self::F1, Self::F2, Self::Edge];

    /// The members that are the same throughout a region, and so tell regions apart.
    const IDENTIFYING: [Self; 5] = [Self::Id, Self::Random, Self::SiteX, Self::SiteY, Self::SiteZ];
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Regions {
    base: Base,
    /// There is no region where this is 0.
    mask: Option<Id>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Base {
    Cells(Cells),
    /// It is boxed so that values stay small. The checker recurses with several in each stack frame.
    Classes(Box<Classes>),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Cells {
    /// The source at level 0, which keeps those of its other levels.
    root: Shared<RegionSource>,
    source: Shared<RegionSource>,
    level: u32,
    position: [Id; POSITION_INPUTS],
    sites: Option<Shared<Sites>>,
}

impl Cells {
    fn member<'g>(&self, graph: &'g Builder, member: Member) -> Term<'g> {
        graph.sample(&Shared(self.source.0.clone()), &self.position, member as usize)
    }
}

impl Regions {
    /// The regions of a new generator. If its call has `sites` or `size`, that gives the natural view.
    fn generate(call: &Call<'_>, generator: impl RegionGenerator + 'static) -> Value {
        let sites = call.sites().cloned();
        if let Some(sites) = &sites {
            sites.offer_view(call);
        } else if let Some(size) = call.optional_constant("size") {
            call.offer_lattice_view(size);
        }
        let root = RegionSource::new(Box::new(generator));
        let position = call.graph.position(&*root);
        let cells = Cells { source: root.clone(), root, level: 0, position, sites };
        if let Some(sites) = cells.sites.as_ref().filter(|_| call.planet().is_none()) {
            let is_spherical = cells.source.generator.is_spherical();
            if let Some(crs) = sites.crs.as_ref().or(is_spherical.then_some(&Crs::WGS_84)) {
                let [west, _, east, _] = sites.list.bounds();
                call.place_on_earth(cells.member(call.graph, Member::Id), Some(crs), [west, east], false);
            }
            if sites.is_stretched && !is_spherical {
                let message = "these sites are in degrees, so the nearest on the map may not be the nearest on the ground";
                let help = "give `voronoi` `metric: \"sphere\"`, or give `sites` `place: \"metres\"` to project them, \
                            or `place: \"degrees\"` to keep them so";
                call.warn(Problem::with("sites", message).help(help.to_owned()));
            }
        }
        Value::Regions(Self { base: Base::Cells(cells), mask: None })
    }

    pub(super) fn nodes_mut(&mut self) -> Vec<&mut Id> {
        let (position, number) = match &mut self.base {
            Base::Cells(cells) => (&mut cells.position, None),
            Base::Classes(classes) => (&mut classes.position, Some(&mut classes.number)),
        };
        position.iter_mut().chain(number).chain(&mut self.mask).collect()
    }

    /// The other columns of the list that the sites come from, if they do.
    pub(crate) fn table(&self) -> Option<&Arc<SiteTable>> {
        let Base::Cells(cells) = &self.base else { return None };
        Some(&cells.sites.as_ref()?.table)
    }

    /// Whether `.where` has cut them.
    pub(crate) fn is_masked(&self) -> bool {
        self.mask.is_some()
    }

    /// The level of a partition or of territories, and 0 for other regions.
    pub(crate) fn level(&self) -> u32 {
        if let Base::Cells(cells) = &self.base { cells.level } else { 0 }
    }

    /// Whether each region is in one piece, before any mask.
    pub(crate) fn are_in_one_piece(&self) -> bool {
        matches!(&self.base, Base::Cells(cells) if cells.source.generator.is_in_one_piece())
    }

    /// The x, y and z in which sites are placed, which `.at` may have moved.
    pub(super) fn position(&self) -> [Id; 3] {
        match &self.base {
            Base::Cells(cells) => [cells.position[0], cells.position[1], cells.position[2]],
            Base::Classes(_) => [Input::X.id(), Input::Y.id(), Input::Z.id()],
        }
    }

    /// The same regions, with none where `mask` is 0.
    pub(super) fn masked_by(self, mask: Term<'_>) -> Self {
        let mask = self.mask.map_or(mask, |earlier| mask.builder.term(earlier).binary(Binary::And, mask));
        Self { mask: Some(mask.id), ..self }
    }

    /// [`Member::Id`] or [`Member::Random`], which all regions have.
    pub(crate) fn identity<'g>(&self, graph: &'g Builder, member: Member) -> Term<'g> {
        self.masked(member, self.unmasked(graph, member))
    }

    /// The id that the generator gives, before any mask. Classes have no generator.
    pub(super) fn generated_id<'g>(&self, graph: &'g Builder) -> Option<Term<'g>> {
        if let Base::Cells(cells) = &self.base { Some(cells.member(graph, Member::Id)) } else { None }
    }

    /// The number in 0..1 that chooses a region's colour in the palette.
    pub(crate) fn tint<'g>(&self, graph: &'g Builder) -> Term<'g> {
        let tints = match &self.base {
            Base::Cells(Cells { level: 0, sites: Some(sites), .. }) => sites.tints(),
            _ => None,
        };
        match tints {
            Some(tints) => self.identity(graph, Member::Id).look_up(tints, 0),
            None if self.are_in_one_piece() => {
                tints::by_cell(self.identity(graph, Member::Id), self.identity(graph, Member::Random))
            }
            None => self.identity(graph, Member::Random),
        }
    }

    pub(crate) fn member<'g>(&self, graph: &'g Builder, member: Member) -> Result<Term<'g>, Problem> {
        match (&self.base, member) {
            (Base::Classes(_), Member::Id | Member::Random) => {}
            (Base::Classes(classes), Member::Edge) => return Ok(self.masked(member, classes.edge(graph)?)),
            (Base::Classes(_), _) => {
                let help =
                    "use the regions that the classes were computed from, or a `voronoi` or `partition`";
                let why = "classes have no sites: a class is everywhere that a number has one whole value";
                return Err(Problem::new(why).help(help.to_owned()));
            }
            (Base::Cells(cells), _) => cells.source.generator.check_member(member)?,
        }
        Ok(self.masked(member, self.unmasked(graph, member)))
    }

    fn unmasked<'g>(&self, graph: &'g Builder, member: Member) -> Term<'g> {
        match &self.base {
            Base::Cells(cells) => cells.member(graph, member),
            Base::Classes(classes) if member == Member::Id => classes.id(graph),
            Base::Classes(classes) => classes.random(graph),
        }
    }

    fn masked<'g>(&self, member: Member, value: Term<'g>) -> Term<'g> {
        let nothing = if member == Member::Id { NO_REGION as f64 } else { f64::NAN };
        self.mask.map_or(value, |mask| value.builder.term(mask).choose(value, nothing))
    }
}
