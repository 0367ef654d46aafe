//! Territories, as the recipe evaluator uses them.

use std::cell::RefCell;
use std::collections::HashMap;
use std::ops::ControlFlow;
use std::sync::Arc;

use super::capitals::Capital;
use super::cascade::Cascade;
use super::model::{LAST_LAYER, Model, TOP_LAYER, TerritorySettings};
use super::patch::{NO_OWNER, Patch};
use crate::context::Context;
use crate::lattice::Wrap;
use crate::regions::blend::{BlendLayers, Blendable};
use crate::regions::border_distance::LONGEST_REACH;
use crate::regions::kernel::RegionKernel;
use crate::regions::request::{RegionPlanes, Samples};
use crate::regions::site::{Cell, NO_REGION, NOWHERE, Site};
use crate::regions::site_box::SiteBox;
use crate::tiles::area::Area;
use crate::tiles::spots::{Run, Spot, TiledLattice};
use crate::{Detail, Error, Points, Seed};

/// One level of regions that grow from capitals by travel cost.
#[derive(Clone, Debug)]
pub struct Territories {
    pub(super) model: Arc<Model>,
    pub(super) level: u32,
}

/// Takes a cascade, a square, its tile, some samples in it and their labels.
type Visitor<'v> = dyn FnMut(&Cascade<'_>, Area, &Patch, &[Run<'_>], &[u16]) + 'v;

impl Territories {
    /// The least depth.
    pub const MIN_DEPTH: u32 = TOP_LAYER;

    /// The greatest depth.
    pub const MAX_DEPTH: u32 = LAST_LAYER;

    /// The finest level, which has about 64 provinces in each territory.
    pub const MAX_LEVEL: u32 = 3;

    /// # Errors
    /// If a setting is out of range, or listed sites move or have a period.
    pub fn new(settings: TerritorySettings) -> Result<Self, Error> {
        Ok(Self { model: Arc::new(Model::new(settings)?), level: 0 })
    }

    /// The same world, divided into provinces this many times.
    ///
    /// # Errors
    /// If that is past [`Self::MAX_LEVEL`], or needs more depth.
    pub fn level(&self, level: u32) -> Result<Self, Error> {
        Error::check_range("level", level.into(), 0.0, Self::MAX_LEVEL.into())?;
        let why = if self.model.top > TOP_LAYER { ", since some capitals are close together" } else { "" };
        match (self.model.settings.depth, self.model.top + level) {
            (Detail::Fixed(depth), top) if depth < top => {
                Err(Error::argument("level", format!("{level} needs a `depth` of at least {top}{why}")))
            }
            _ => Ok(Self { level, ..self.clone() }),
        }
    }

    /// The distance between the capitals of level 0.
    pub fn size(&self) -> f64 {
        self.model.size
    }

    /// No distance to a border is given as more than this.
    pub fn reach(&self) -> f64 {
        self.model.reach
    }

    /// Whether the territories depend on the time.
    pub fn moves(&self) -> bool {
        self.model.reads_time()
    }

    /// The distance between the finest nodes, for samples that are `pixel` apart.
    pub fn cell(&self, pixel: f64) -> f64 {
        self.model.cell(self.layer_for(pixel))
    }

    fn layer_for(&self, pixel: f64) -> u32 {
        let fits = |&layer: &u32| self.model.cell(layer) <= pixel.abs();
        match self.model.settings.depth {
            Detail::Fixed(depth) => depth,
            Detail::Auto => (self.model.top + self.level..LAST_LAYER).find(fits).unwrap_or(LAST_LAYER),
        }
    }

    fn for_each_tile(&self, at: Samples<'_>, context: &Context, visit: &mut Visitor<'_>) {
        let (model, layer) = (&*self.model, self.layer_for(at.pixel()));
        let periods = model.wraps.map(|wrap| wrap.map(|wrap| wrap.length));
        let lattice = TiledLattice {
            cell: model.cell(layer),
            side: model.side_of_tiles(self.level, layer),
            apron: 0,
            periods,
            moves: self.moves(),
        };
        let mut labels = Vec::new();
        lattice.for_each_tile(at, &mut |time, square, runs| {
            let cascade = Cascade::new(model, time, context);
            let tile = cascade.tile(self.level, layer, square);
            labels.clear();
            for run in runs {
                match (&tile.labels[..], run.whole_nodes()) {
                    (&[only], _) => labels.resize(labels.len() + run.columns.len(), only),
                    (all, Some(columns)) => {
                        labels.extend(&all[run.row.place as usize * tile.area.width..][columns]);
                    }
                    _ => labels.extend(run.spots().map(|spot| label_between_nodes(&tile, layer, spot))),
                }
            }
            visit(&cascade, square, &tile, runs, &labels);
        });
    }

    /// How far a sample lies from its copy in the first period, along one axis.
    fn shift(&self, at: Samples<'_>, axis: usize, sample: usize) -> f64 {
        let position = at.coordinate(axis, sample);
        self.model.wraps[axis].map_or(0.0, |wrap| position - position.rem_euclid(wrap.length))
    }
}

/// The owner that has the most weight among the four nodes around a sample, which rounds the corners of a border.
/// The cell that holds a capital is all its own.
#[inline]
fn label_between_nodes(tile: &Patch, layer: u32, Spot { place, fraction: [east, north], .. }: Spot) -> u16 {
    let (width, first) = (tile.area.width, place[1] as usize * tile.area.width + place[0] as usize);
    let corners = [0, 1, width, width + 1].map(|step| tile.labels[first + step]);
    if corners == [corners[0]; 4]
        || tile.capitals[usize::from(corners[0])].index_in(tile.area, layer) == Some(first)
    {
        return corners[0];
    }
    let weights = [(1.0 - east) * (1.0 - north), east * (1.0 - north), (1.0 - east) * north, east * north];
    let votes = |label: u16| {
        corners.iter().zip(weights).filter(|(own, _)| **own == label).map(|(_, weight)| weight).sum::<f32>()
    };
    corners.into_iter().fold(corners[0], |best, label| if votes(label) > votes(best) { label } else { best })
}

/// Writes the value of each sample's label.
fn write(plane: &mut [f64], runs: &[Run<'_>], mut labels: &[u16], values: &[f64]) {
    for run in runs {
        let own;
        (own, labels) = labels.split_at(run.columns.len());
        let row = &mut plane[run.row.index..];
        run.columns
            .iter()
            .zip(own)
            .for_each(|(column, &label)| row[column.index] = values[usize::from(label)]);
    }
}

impl RegionKernel for Territories {
    fn members(&self, at: Samples<'_>, out: RegionPlanes<'_>, context: &Context) {
        let RegionPlanes { id, random, site_x, site_y, site_z, f1, f2, mut edge } = out;
        let mut planes = [id, random, site_x, site_y, site_z];
        let members = |site: Site| [site.id as f64, site.random, site.x, site.y, site.z];
        for (plane, nothing) in planes.iter_mut().zip(members(Capital::NONE.site)) {
            plane.iter_mut().for_each(|plane| plane.fill(nothing));
        }
        [f1, f2, edge.as_deref_mut()].into_iter().flatten().for_each(|plane| plane.fill(f64::NAN));

        let (layer, cell) = (self.layer_for(at.pixel()), self.cell(at.pixel()));
        let reach = self.model.reach.min(LONGEST_REACH as f64 * cell);
        let mut values = Vec::new();
        self.for_each_tile(at, context, &mut |cascade, square, tile, runs, labels| {
            for (member, plane) in planes.iter_mut().enumerate() {
                let Some(plane) = plane else { continue };
                values.clear();
                values.extend(tile.capitals.iter().map(|capital| members(capital.site)[member]));
                write(plane, runs, labels, &values);
            }
            let Some(edge) = &mut edge else { return };
            let distances = cascade.distances(self.level, layer, square, (reach / cell).ceil() as usize);
            for (spot, &label) in
                runs.iter().flat_map(Run::spots).zip(labels).filter(|(_, label)| **label != NO_OWNER)
            {
                let cells = distances.at(spot, |index| tile.label(index) == label);
                edge[spot.sample] = (f64::from(cells) * cell).min(reach);
            }
        });
        for (axis, plane) in
            planes[2..4].iter_mut().enumerate().filter(|(axis, _)| self.model.wraps[*axis].is_some())
        {
            for (sample, site) in plane.iter_mut().flat_map(|plane| plane.iter_mut()).enumerate() {
                *site += self.shift(at, axis, sample);
            }
        }
    }

    /// The capitals come square by square from the south-west, and those of a list by rising row.
    fn each_site(
        &self,
        area: SiteBox,
        t: f64,
        context: &Context,
        visit: &mut dyn FnMut(Site, Option<i64>) -> ControlFlow<()>,
    ) -> Result<(), Error> {
        let (model, area) = (&*self.model, SiteBox { heights: None, ..area });
        let mut visit_all = |capitals: &mut dyn Iterator<Item = Capital>| {
            let mut inside = capitals.filter(|capital| area.holds([capital.site.x, capital.site.y, 0.0]));
            inside.try_for_each(|Capital { site, parent, .. }| {
                visit(site, (parent.1 != NO_REGION).then_some(parent.1))
            })
        };
        if let Some(list) = model.settings.list.as_ref().filter(|_| self.level == 0) {
            area.check()?;
            let rows = list.tree_at(0.0).map_or_else(Vec::new, |tree| tree.rows_in(area.bounds));
            let _ = visit_all(
                &mut rows
                    .into_iter()
                    .map(|row| model.listed_capital(row, list.position_at(row as usize, 0.0))),
            );
            return Ok(());
        }
        area.check_cells([model.cell(self.level); 3])?;
        let [columns, rows, _] = area.cells([model.cell(model.top + self.level); 3])?;
        let [width, height] = [&columns, &rows].map(|nodes| (nodes.end() - nodes.start() + 1) as usize);
        let nodes = Area { corner: [*columns.start(), *rows.start()], width, height };
        for square in nodes.tiles(model.side_of_tiles(self.level, model.top + self.level)) {
            let capitals = Cascade::new(model, t, context).capitals(self.level, square.overlap(nodes));
            if context.should_stop() || visit_all(&mut capitals.into_iter()).is_break() {
                break;
            }
        }
        Ok(())
    }

    fn site_spacing(&self) -> Option<f64> {
        (self.model.settings.list.is_none() || self.level > 0).then(|| self.model.cell(self.level))
    }

    fn check_blend_width(&self, width: f64) -> Result<(), Error> {
        BlendedRegions { territories: self, context: <&Context>::default(), sites: RefCell::default() }
            .check_width(width)
    }

    fn blend(&self, at: Samples<'_>, width: f64, out: &mut BlendLayers, context: &Context) {
        let regions = BlendedRegions { territories: self, context, sites: RefCell::default() };
        out.fill_sparse(&regions, &|cell| regions.sites.borrow()[&cell], width, at);
    }
}

/// The regions of one request, as a blend weighs them.
struct BlendedRegions<'a> {
    territories: &'a Territories,
    context: &'a Context,
    /// The capitals that have been met.
    sites: RefCell<HashMap<Cell, Site>>,
}

impl Blendable for BlendedRegions<'_> {
    fn seed(&self) -> Seed {
        self.territories.model.settings.seed
    }

    fn dims(&self) -> usize {
        2
    }

    fn wrap(&self, axis: usize) -> Option<Wrap> {
        self.territories.model.wraps.get(axis).copied().flatten()
    }

    fn moves(&self) -> bool {
        self.territories.moves()
    }

    fn find_owners(&self, points: Points<'_>, out: &mut [Cell]) {
        let (territories, at) = (self.territories, Samples::Points(points));
        out.fill(NOWHERE);
        territories.for_each_tile(at, self.context, &mut |_, _, tile, runs, labels| {
            for (spot, &label) in
                runs.iter().flat_map(Run::spots).zip(labels).filter(|(_, label)| **label != NO_OWNER)
            {
                let mut site = tile.capitals[usize::from(label)].site;
                for (axis, position) in [&mut site.x, &mut site.y].into_iter().enumerate() {
                    let shift = territories.shift(at, axis, spot.sample);
                    *position += shift;
                    let cells = (shift / territories.model.cell(territories.level)).round() as i64;
                    site.cell[axis] = site.cell[axis].wrapping_add(cells);
                }
                out[spot.sample] = site.cell;
                self.sites.borrow_mut().insert(site.cell, site);
            }
        });
    }

    fn sort_key(&self, owner: Cell) -> i64 {
        self.sites.borrow().get(&owner).map_or(i64::MAX, |site| site.id)
    }
}
