//! Regions as polygons that fit together with no gap or overlap.
//!
//! Borders are [`trace`]d between the samples of a grid, and joined into [`arcs`] that run from
//! junction to junction. Each arc is stored and [simplified](simplify) once, for both regions beside
//! it, and [`rings`] strings arcs into outlines. All of this is in whole numbers, so it is exact.

mod arcs;
mod corners;
mod crumbs;
mod label;
pub(crate) mod missed;
mod rings;
mod simplify;
mod trace;

use std::collections::BTreeMap;
use std::sync::Arc;

use fractile_fields::{Grid, NO_REGION, Points};

use crate::data::projection::place_of;
use crate::functions::{Member, Value};
use crate::threads::map_tasks;
use crate::{Column, Crs, Error, Field, Sample, SiteTable};

/// The parts that a step is cut into. A vertex is a whole number of these east and north of the grid's first sample.
const PARTS: i32 = 128;

type Vertex = [i32; 2];

/// How many parts inside the view its edge is sampled, so that a border along the edge leaves no sliver.
const INSET: f64 = 1.0 / 8.0;

/// About the share of the time that goes on finding the borders.
const TRACING_SHARE: f64 = 0.8;

/// Stands for the land beyond the view, as [`NO_REGION`] does for land with no owner.
const OUTSIDE: i64 = NO_REGION - 1;

/// Twice the signed area of a triangle, which is positive if its corners run anticlockwise.
fn turn(a: Vertex, b: Vertex, c: Vertex) -> i64 {
    let from_a = |to: Vertex| [i64::from(to[0] - a[0]), i64::from(to[1] - a[1])];
    from_a(b)[0] * from_a(c)[1] - from_a(b)[1] * from_a(c)[0]
}

/// The south-west and north-east corner of the box around `points`, of which there is at least one.
fn bounding_box(points: &[Vertex]) -> [Vertex; 2] {
    [i32::min, i32::max].map(|pick| {
        points.iter().fold(points[0], |so_far, point| [0, 1].map(|axis| pick(so_far[axis], point[axis])))
    })
}

/// The distance from `point` to the segment from `a` to `b`.
fn distance_to_segment(point: [f64; 2], a: Vertex, b: Vertex) -> f64 {
    let (along, to) = (
        [0, 1].map(|axis| f64::from(b[axis] - a[axis])),
        [0, 1].map(|axis| point[axis] - f64::from(a[axis])),
    );
    let length_squared = (along[0] * along[0] + along[1] * along[1]).max(f64::MIN_POSITIVE);
    let share = ((to[0] * along[0] + to[1] * along[1]) / length_squared).clamp(0.0, 1.0);
    let off = [to[0] - share * along[0], to[1] - share * along[1]];
    (off[0] * off[0] + off[1] * off[1]).sqrt()
}

/// The regions of a view as polygons, from [`Field::polygons`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct RegionMap {
    /// The name of the field.
    pub name: String,
    /// The view, as `[x0, y0, x1, y1]`.
    pub bounds: [f64; 4],
    /// The step of the grid that was traced.
    pub step: f64,
    /// Each region that has a sample in the view, by rising id.
    pub regions: Vec<Region>,
    /// The system that its coordinates are in, if the recipe's input files tell.
    pub crs: Option<Crs>,
    table: Option<Arc<SiteTable>>,
    level: u32,
}

impl RegionMap {
    /// The other columns of the site file, if the regions are those of its rows. A region's row is its id.
    pub fn columns(&self) -> &[Column] {
        if self.level == 0 { self.root_columns() } else { &[] }
    }

    /// The other columns of the site file at any level. A region's row is its [`root`](Region::root), if it has one.
    pub fn root_columns(&self) -> &[Column] {
        self.table.as_ref().map_or(&[], |table| &table.columns)
    }

    /// One of [`Self::columns`], by its name in any letter case.
    pub fn column(&self, name: &str) -> Option<&Column> {
        self.table.as_ref().filter(|_| self.level == 0)?.column(name)
    }
}

/// The part of one region that lies in a view.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Region {
    /// Its id.
    pub id: i64,
    /// Its `.site_x` and `.site_y`, which `.at` does not move. Classes have none. On a planet it is the place on the map
    /// above or below the site. A cube map has none, and nor has the far side of a globe.
    pub site: Option<[f64; 2]>,
    /// Below level 0, the id of the region that it lies in one level up.
    pub parent: Option<i64>,
    /// Below level 0, the id of the region that it lies in at level 0.
    pub root: Option<i64>,
    /// Its colour in `palette`.
    pub colour: [u8; 4],
    /// The area of its polygons.
    pub area: f64,
    /// A point well inside its largest polygon.
    pub label_point: [f64; 2],
    /// About how far that point is from the polygon's edge.
    pub clearance: f64,
    /// The regions that it shares a border with, by rising id. One that it meets only at a point is none.
    pub neighbours: Vec<Neighbour>,
    /// Its mainland first, then its exclaves by falling area.
    pub polygons: Vec<Polygon>,
}

/// The region across a border.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Neighbour {
    /// Its id.
    pub id: i64,
    /// The length of the shared border as it was traced. A fractal one grows as the step shrinks.
    pub border: f64,
}

/// One connected piece of a region. Each ring ends with the point that it starts with.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Polygon {
    /// Anticlockwise.
    pub outline: Vec<[f64; 2]>,
    /// Each clockwise.
    pub holes: Vec<Vec<[f64; 2]>>,
}

impl Field {
    /// Traces these regions into polygons that cover `grid` from its first sample to `columns` steps
    /// east and `rows` steps south, leaving out where there is no region.
    ///
    /// The field is sampled at each step, both edges included, and each border between two samples
    /// is found to within a 128th of a step. Unless simplified, every sample lies in its own region's
    /// polygon, but for one on a border that runs along the grid's edge; what is small enough to fall
    /// between samples is missed. With `simplify` above 0, each border is thinned once for both its sides,
    /// moving by at most that distance and never across another.
    /// Polygons are valid and fit together either way.
    ///
    /// ```
    /// use fractile::{Grid, Recipe};
    ///
    /// let countries = Recipe::new("partition(size: 100)")?.output()?;
    /// let map = countries.polygons(&Grid::new(300, 200), 0.5)?;
    /// let area: f64 = map.regions.iter().map(|region| region.area).sum();
    /// assert_eq!(area, 300.0 * 200.0);
    /// # Ok::<(), fractile::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the field is not regions, `simplify` is negative, the grid is empty, a volume or too fine
    /// for f64, or it or its borders are past the [limits](crate::limits).
    pub fn polygons(&self, grid: &Grid, simplify: f64) -> Result<RegionMap, Error> {
        self.polygons_with_progress(grid, simplify, 0.0, &|_| {})
    }

    /// [`polygons`](Self::polygons), which tells `progress` the share that is done, for the fronts.
    ///
    /// Each piece of a region that is smaller than `min_area` is first merged into the neighbour that it shares the longest
    /// border with.
    #[doc(hidden)]
    pub fn polygons_with_progress(
        &self,
        grid: &Grid,
        simplify: f64,
        min_area: f64,
        progress: &dyn Fn(f64),
    ) -> Result<RegionMap, Error> {
        Ok(self.trace(grid, simplify, Some(min_area).filter(|&area| area != 0.0), progress)?.0)
    }

    /// The regions at the samples of `grid`, and the number of each sample's region among them. Numbers count from 1, and 0
    /// is no region. Only `fractile-jobs` calls this.
    #[doc(hidden)]
    pub fn numbered_regions(
        &self,
        grid: &Grid,
        min_area: f64,
        progress: &dyn Fn(f64),
    ) -> Result<(RegionMap, Vec<u32>), Error> {
        let [columns, rows, _] = grid.size;
        let between_samples = grid.window(0, 0, columns.saturating_sub(1), rows.saturating_sub(1));
        let (mut map, runs) = self.trace(&between_samples, 0.0, Some(min_area), progress)?;
        for [own, other] in runs
            .ends()
            .flat_map(|[west, east]| [[west, east], [east, west]])
            .filter(|[a, b]| a != b && *b != NO_REGION)
        {
            let Ok(index) = map.regions.binary_search_by_key(&own, |region| region.id) else { continue };
            let neighbours = &mut map.regions[index].neighbours;
            match neighbours.binary_search_by_key(&other, |neighbour| neighbour.id) {
                Ok(known) => neighbours[known].border += grid.step,
                Err(place) => neighbours.insert(place, Neighbour { id: other, border: grid.step }),
            }
        }
        let mut last = (NO_REGION, 0);
        let number = |id: i64| {
            if id != last.0 {
                last = (
                    id,
                    map.regions
                        .binary_search_by_key(&id, |region| region.id)
                        .map_or(0, |index| index as u32 + 1),
                );
            }
            last.1
        };
        let numbers = (0..rows).flat_map(|row| runs.row(row)).map(number).collect();
        Ok((map, numbers))
    }

    /// With any `min_area`, even 0, the ids of all the samples are kept and returned.
    fn trace(
        &self,
        grid: &Grid,
        simplify: f64,
        min_area: Option<f64>,
        progress: &dyn Fn(f64),
    ) -> Result<(RegionMap, crumbs::Runs), Error> {
        if let Some(area) = min_area.filter(|area| area.is_nan() || *area < 0.0) {
            return Err(Error::Invalid(format!("the least area is 0 or more, not {area}")));
        }
        let regions = self.regions()?;
        let [columns, rows, _] = grid.size;
        let bounds = [grid.x(0), grid.y(rows), grid.x(columns), grid.y(0)];
        check(grid, bounds, simplify)?;

        let borders = trace::borders(self, grid, min_area, &|share| progress(TRACING_SHARE * share))?;
        let mut arcs = arcs::join(&borders);
        if simplify > 0.0 {
            simplify::thin(&mut arcs.arcs, simplify / grid.step * f64::from(PARTS));
        }
        let shapes = rings::assemble(&arcs, &borders);
        let mut lengths: BTreeMap<[i64; 2], f64> = BTreeMap::new();
        for arc in arcs.arcs.iter().filter(|arc| arc.sides.iter().all(|&side| side > NO_REGION)) {
            for pair in [arc.sides, [arc.sides[1], arc.sides[0]]] {
                *lengths.entry(pair).or_default() += arc.length() * (grid.step / f64::from(PARTS));
            }
        }

        let frame = Frame(*grid);
        for [one, other] in
            corners::points_among(self, frame, short_borders(&arcs.arcs, &shapes, &lengths, grid))?
        {
            lengths.remove(&[one, other]);
            lengths.remove(&[other, one]);
        }
        let facts = Facts::read(
            self,
            grid,
            shapes.iter().map(|shape| frame.probe(borders.samples[&shape.id].map(f64::from))).collect(),
        )?;
        let labels = label::place(self, frame, &shapes)?;
        let region = |(index, shape): (usize, rings::Shape)| {
            let (label, clearance) = labels[index];
            let neighbours = lengths
                .range([shape.id, 0]..[shape.id + 1, 0])
                .map(|([_, id], &border)| Neighbour { id: *id, border });
            Region {
                id: shape.id,
                site: facts.sites[index],
                parent: facts.parent.as_ref().map(|parents| parents[index]),
                root: facts.root.as_ref().map(|roots| roots[index]),
                colour: facts.colour[index],
                area: shape.twice_area as f64 / 2.0 * frame.part() * frame.part(),
                label_point: frame.place(label),
                clearance: clearance * frame.part(),
                neighbours: neighbours.collect(),
                polygons: shape.polygons.iter().map(|rings| frame.polygon(rings)).collect(),
            }
        };
        let (table, level) = (regions.table().cloned(), regions.level());
        let regions = if self.is_parallel() {
            map_tasks(shapes.into_iter().enumerate(), region)
        } else {
            shapes.into_iter().enumerate().map(region).collect()
        };
        progress(1.0);
        let crs = self.crs().cloned();
        Ok((
            RegionMap { name: self.name().to_owned(), bounds, step: grid.step, regions, crs, table, level },
            borders.runs,
        ))
    }
}

/// The pairs of regions whose whole border is one arc, which is so short that it may be a point.
fn short_borders(
    arcs: &[arcs::Arc],
    shapes: &[rings::Shape],
    lengths: &BTreeMap<[i64; 2], f64>,
    grid: &Grid,
) -> Vec<corners::Contact> {
    /// In steps.
    const SHORT: f64 = 3.0;
    /// A region of fewer square steps than this is too coarsely traced for its corners to matter.
    const SMALL: i64 = 16;
    let is_large = |id: &i64| {
        let found = shapes.binary_search_by_key(id, |shape| shape.id);
        found.is_ok_and(|index| shapes[index].twice_area >= 2 * SMALL * i64::from(PARTS * PARTS))
    };
    let contact = |arc: &arcs::Arc| {
        let whole = *lengths.get(&arc.sides).filter(|&&length| length < SHORT * grid.step)?;
        let is_all = whole == arc.length() * (grid.step / f64::from(PARTS));
        let [low, high] = bounding_box(&arc.points);
        let middle = [0, 1].map(|axis| f64::from(low[axis].midpoint(high[axis])));
        (is_all && arc.sides.iter().all(is_large)).then_some((arc.sides, middle))
    };
    arcs.iter().filter_map(contact).collect()
}

fn check(grid: &Grid, bounds: [f64; 4], simplify: f64) -> Result<(), Error> {
    let [columns, rows, slices] = grid.size;
    let farthest = bounds.into_iter().fold(0.0, |far, bound| bound.abs().max(far));
    let problem = if !(simplify >= 0.0 && simplify.is_finite()) {
        format!("the distance to simplify by is 0 or more, not {simplify}")
    } else if slices != 1
        || [columns, rows].iter().any(|side| !(1..=crate::limits::TRACED_SIDE).contains(side))
    {
        format!("polygons are traced on one slice of 1 to {} steps a side", crate::limits::TRACED_SIDE)
    } else if bounds.iter().all(|bound| bound.is_finite())
        && (farthest.next_up() - farthest) * f64::from(8 * PARTS) < grid.step
    {
        return Ok(());
    } else {
        format!("a step of {} is too fine to trace so far from the origin", grid.step)
    };
    Err(Error::Invalid(problem))
}

/// Turns vertices into positions.
#[derive(Clone, Copy)]
struct Frame(Grid);

impl Frame {
    fn part(self) -> f64 {
        self.0.step / f64::from(PARTS)
    }

    /// At a sample, this is the sample's position to the bit.
    fn place(self, [east, north]: [f64; 2]) -> [f64; 2] {
        let Grid { origin, offset, step, .. } = self.0;
        let steps = |axis: usize, parts: f64| (offset[axis] as f64 + parts / f64::from(PARTS)) * step;
        [origin[0] + steps(0, east), origin[1] - steps(1, -north)]
    }

    /// Where the field is read for a vertex.
    fn probe(self, [east, north]: [f64; 2]) -> [f64; 2] {
        let [width, height] = [0, 1].map(|axis| self.0.size[axis] as f64 * f64::from(PARTS));
        self.place([east.clamp(INSET, width - INSET), north.clamp(INSET - height, -INSET)])
    }

    fn polygon(self, rings: &[Vec<Vertex>]) -> Polygon {
        let ring = |ring: &Vec<Vertex>| ring.iter().map(|vertex| self.place(vertex.map(f64::from))).collect();
        Polygon { outline: ring(&rings[0]), holes: rings[1..].iter().map(ring).collect() }
    }
}

/// Samples `field` at `positions`, in the slice, time and step of `grid`.
fn sample<T: Sample>(field: &Field, grid: &Grid, positions: &[[f64; 2]]) -> Result<Vec<T>, Error> {
    let (x, y): (Vec<f64>, Vec<f64>) = positions.iter().map(|&[x, y]| (x, y)).unzip();
    let (z, mut samples) = (vec![grid.z(0); x.len()], vec![T::default(); x.len()]);
    field.batch(Points::new(&x, &y).z(&z).time(grid.time).pixel(grid.step), &mut samples)?;
    Ok(samples)
}

/// What the recipe says of each region, read at one of its samples.
struct Facts {
    sites: Vec<Option<[f64; 2]>>,
    parent: Option<Vec<i64>>,
    root: Option<Vec<i64>>,
    colour: Vec<[u8; 4]>,
}

impl Facts {
    fn read(field: &Field, grid: &Grid, inside: Vec<[f64; 2]>) -> Result<Self, Error> {
        let member = |member| {
            let number = field.derive(|graph, regions| {
                regions
                    .member(graph, member)
                    .map(Value::from)
                    .map_err(|problem| Error::Invalid(problem.message))
            });
            number.and_then(|number| sample(&number, grid, &inside)).ok()
        };
        let above = field.regions()?.level().checked_sub(1);
        let ids = |level| sample(&field.level(level)?, grid, &inside);
        let middle = grid.x(grid.size[0] / 2);
        let site = |[x, y, z]: [f64; 3]| match field.planet() {
            Some((_, projection)) => projection.project(place_of([x, y, z]), middle),
            None => Some([x, y]),
        };
        let sites = match [Member::SiteX, Member::SiteY, Member::SiteZ].map(member) {
            [Some(x), Some(y), Some(z)] => {
                x.into_iter().zip(y).zip(z).map(|((x, y), z)| site([x, y, z])).collect()
            }
            _ => vec![None; inside.len()],
        };
        Ok(Self {
            sites,
            parent: above.map(ids).transpose()?,
            root: above.map(|_| ids(0)).transpose()?,
            colour: sample(&field.palette()?, grid, &inside)?,
        })
    }
}
