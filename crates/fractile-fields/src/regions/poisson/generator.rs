//! The Poisson-disc generator, as the recipe evaluator uses it.

use std::cell::RefCell;
use std::ops::ControlFlow;
use std::sync::Arc;

use super::darts::{CellBox, Dart, DartLattice};
use super::nearest::{Finder, Wanted};
use super::packing::Packing;
use crate::context::{Context, GeneratorId};
use crate::lattice::{Period, Wrap};
use crate::regions::blend::{BlendLayers, Blendable};
use crate::regions::kernel::RegionKernel;
use crate::regions::request::{RegionPlanes, Samples};
use crate::regions::site::{Cell, NOWHERE, Site};
use crate::regions::site_box::SiteBox;
use crate::tiles::input::FieldInput;
use crate::{Error, Points, Seed};

/// The side of the squares, and of the cubes, that sites are listed in, in spacings. Their darts fit the
/// second-level cache.
const LISTED_SIDES: [usize; 2] = [96, 24];

/// Sites that are at least a spacing apart. Each point belongs to its nearest site, if one is within
/// [reach](Self::reach).
#[derive(Debug)]
pub struct Poisson {
    pub(super) lattice: DartLattice,
    pub(super) id: GeneratorId,
    spacing: f64,
    seed: Seed,
    density: Option<Arc<dyn FieldInput>>,
    moves: bool,
}

impl Poisson {
    /// With no `density`, every site is kept.
    ///
    /// # Errors
    /// If the spacing is not from 1e-100 to 1e100, `dims` is not 2 or 3, or a period is not a whole multiple of
    /// the spacing and at least twice it.
    pub fn new(
        spacing: f64,
        dims: u32,
        seed: Seed,
        period: impl Into<Period>,
        density: Option<Arc<dyn FieldInput>>,
    ) -> Result<Self, Error> {
        Error::check_range("spacing", spacing, 1e-100, 1e100)?;
        Error::check_range("dims", dims.into(), 2.0, 3.0)?;
        let lattice = DartLattice::new(spacing, dims as usize, seed, period.into())?;
        let moves = density.as_ref().is_some_and(|density| density.reads_time());
        Ok(Self { lattice, id: GeneratorId::unique(), spacing, seed, density, moves })
    }

    /// A point that is this far from every site is in no region. It bounds the search where the density is 0.
    pub fn reach(&self) -> f64 {
        self.reach_in_spacings() * self.spacing
    }

    /// With a density of 0.1, either leaves a few points in a million without a region.
    pub(super) fn reach_in_spacings(&self) -> f64 {
        if self.lattice.dims == 2 { 8.0 } else { 4.0 }
    }

    /// Whether the sites that are kept depend on the time.
    pub fn moves(&self) -> bool {
        self.moves
    }

    /// Drops the sites that the density does not keep. It is read with the spacing as its pixel, so that no site
    /// depends on the grid that was asked for. With a period it is read in the first one, so that all copies agree.
    pub(super) fn thin(&self, sites: &mut Vec<Dart>, t: f64, context: &Context) {
        let Some(density) = &self.density else { return };
        let [mut x, mut y, mut z, mut chances] = [(); 4].map(|()| vec![0.0; sites.len()]);
        for (index, &site) in sites.iter().enumerate() {
            [x[index], y[index], z[index]] = self.lattice.position(self.lattice.first_copy(site));
        }
        density.batch(Points::new(&x, &y).z(&z).time(t).pixel(self.spacing), &mut chances, context);
        let mut chances = chances.into_iter();
        sites.retain(|&site| chances.next().is_some_and(|chance| chance > self.lattice.least_density(site)));
    }

    fn site_of(&self, cell: Cell) -> Site {
        self.lattice.site(self.lattice.dart(cell))
    }
}

impl RegionKernel for Poisson {
    fn members(&self, at: Samples<'_>, out: RegionPlanes<'_>, context: &Context) {
        let wanted = match (&out.f2, &out.edge) {
            (_, Some(_)) => Wanted::Edge,
            (Some(_), None) => Wanted::Second,
            (None, None) => Wanted::Owner,
        };
        let mut finder = Finder::new(self, wanted, context);
        let mut site = self.site_of([0; 3]);
        out.fill_each(at, &mut |point| {
            let found = finder.nearest(point)?;
            if found.cell != site.cell {
                site = self.site_of(found.cell);
            }
            Some((site, [found.f1, found.f2, found.edge]))
        });
    }

    /// The sites come square by square from the south-west. The squares are fixed in the world, so two sites are in
    /// the same order in every box.
    fn each_site(
        &self,
        area: SiteBox,
        t: f64,
        context: &Context,
        visit: &mut dyn FnMut(Site, Option<i64>) -> ControlFlow<()>,
    ) -> Result<(), Error> {
        let lattice = &self.lattice;
        let area = match lattice.dims {
            2 => SiteBox { heights: None, ..area },
            _ => SiteBox { heights: area.heights.or(Some([0.0, self.spacing])), ..area },
        };
        area.check_cells([self.spacing; 3])?;
        let cells = area.cells(lattice.cell_size)?;
        let side = (LISTED_SIDES[lattice.dims - 2] * lattice.cells_in_spacing) as i64;
        // The first cell and the length of each part of an axis that lies in one square.
        let parts = |axis: usize| {
            let (first, end) = (*cells[axis].start(), cells[axis].end() + 1);
            (first.div_euclid(side)..=(end - 1).div_euclid(side)).map(move |square| {
                let start = first.max(square * side);
                (start, (end.min((square + 1) * side) - start) as usize)
            })
        };
        let (mut packing, mut sites) = (Packing::default(), Vec::new());
        for (z, slices) in parts(2) {
            for (y, rows) in parts(1) {
                for (x, columns) in parts(0) {
                    let part = CellBox { corner: [x, y, z], sides: [columns, rows, slices] };
                    packing.find_sites(lattice, part, &mut sites);
                    sites.retain(|&site| area.holds(lattice.position(site)));
                    self.thin(&mut sites, t, context);
                    if context.should_stop()
                        || sites.iter().any(|&site| visit(lattice.site(site), None).is_break())
                    {
                        return Ok(());
                    }
                }
            }
        }
        Ok(())
    }

    fn site_spacing(&self) -> Option<f64> {
        Some(self.spacing)
    }

    fn check_blend_width(&self, width: f64) -> Result<(), Error> {
        BlendedRegions::new(self, <&Context>::default()).check_width(width)
    }

    fn blend(&self, at: Samples<'_>, width: f64, out: &mut BlendLayers, context: &Context) {
        out.fill_sparse(&BlendedRegions::new(self, context), &|cell| self.site_of(cell), width, at);
    }
}

/// The regions of one request, as a blend weighs them.
struct BlendedRegions<'a> {
    poisson: &'a Poisson,
    finder: RefCell<Finder<'a>>,
}

impl<'a> BlendedRegions<'a> {
    fn new(poisson: &'a Poisson, context: &'a Context) -> Self {
        Self { poisson, finder: Finder::new(poisson, Wanted::Owner, context).into() }
    }
}

impl Blendable for BlendedRegions<'_> {
    fn seed(&self) -> Seed {
        self.poisson.seed
    }

    fn dims(&self) -> usize {
        self.poisson.lattice.dims
    }

    fn wrap(&self, axis: usize) -> Option<Wrap> {
        self.poisson.lattice.wraps[axis]
    }

    fn moves(&self) -> bool {
        self.poisson.moves
    }

    fn find_owners(&self, points: Points<'_>, out: &mut [Cell]) {
        let mut finder = self.finder.borrow_mut();
        for (index, owner) in out.iter_mut().enumerate() {
            *owner = finder.nearest(points.get(index)).map_or(NOWHERE, |found| found.cell);
        }
    }

    fn sort_key(&self, owner: Cell) -> i64 {
        if owner == NOWHERE { i64::MAX } else { self.poisson.site_of(owner).id }
    }
}
