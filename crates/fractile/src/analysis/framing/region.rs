//! The box around one region. Regions may be warped, masked or made of classes, so only sampling finds it.

use fractile_fields::{NO_REGION, Point, Points};

use crate::functions::Member;
use crate::{Error, Field};

/// A region that is more than this many views wide is taken to have no end.
const WIDEST: f64 = 65536.0;

/// The region's size is not known, so squares around the point are searched, each this many times as wide as the next.
const NARROWING: f64 = 4.0;

/// That many squares go from past [`WIDEST`] down to a billionth of the view.
const SQUARES: usize = 24;

/// Steps along a side of each of those. It is even, so that a row and a column run through the point.
const ROUGH_STEPS: usize = 64;

/// Steps along a side of the squares that then find the region's ends.
const FINE_STEPS: usize = 256;

/// Small exclaves are looked for in squares this many times as wide as what was found roughly.
const SURROUNDINGS: [f64; 4] = [3.0, 6.0, 12.0, 24.0];

/// A region that fills less of its square is an endless strip or repeats, and was lost between samples.
const LEAST_SHARE: f64 = 1.0 / 4096.0;

/// A box, from its south-west corner to its north-east.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Extent([[f64; 2]; 2]);

impl Extent {
    pub(super) fn center(self) -> [f64; 2] {
        [0, 1].map(|axis| (self.0[0][axis] + self.0[1][axis]) / 2.0)
    }

    pub(super) fn sides(self) -> [f64; 2] {
        [0, 1].map(|axis| self.0[1][axis] - self.0[0][axis])
    }

    pub(super) fn longer_side(self) -> f64 {
        self.sides()[0].max(self.sides()[1])
    }

    fn with(self, point: &[f64; 2]) -> Self {
        let [low, high] = self.0;
        Self([[0, 1].map(|axis| low[axis].min(point[axis])), [0, 1].map(|axis| high[axis].max(point[axis]))])
    }
}

/// The box around all pieces of the region at `at`, in a world whose view is `view_span` wide.
pub(super) fn extent(regions: &Field, at: Point, view_span: f64) -> Result<Extent, Error> {
    let region = Region::at(regions, at)?;
    let refuse = |problem: &str| {
        let (x, y) = (at.x, at.y);
        Err(Error::Invalid(format!("the region of `{regions}` at ({x}, {y}) {problem}")))
    };
    let widest = view_span * WIDEST;
    // A region in one piece has no far exclaves. Looking for some would have whole territories grown for each sample.
    let is_one_piece = regions.regions()?.are_in_one_piece();
    let (mut extent, mut side) =
        (Extent([[at.x, at.y]; 2]), if is_one_piece { view_span } else { 4.0 * widest });
    for _ in 0..SQUARES {
        extent = region.samples([at.x, at.y], side, ROUGH_STEPS)?.iter().fold(extent, Extent::with);
        side /= NARROWING;
    }
    if extent.longer_side() == 0.0 {
        return refuse("is too small to find");
    }
    let rough = extent;
    for times in &SURROUNDINGS[..if is_one_piece { 1 } else { SURROUNDINGS.len() }] {
        let samples = region.samples(rough.center(), times * rough.longer_side(), FINE_STEPS)?;
        extent = samples.iter().fold(extent, Extent::with);
    }
    while extent.longer_side() <= widest {
        let before = extent.longer_side();
        let samples = region.samples(extent.center(), 1.5 * before, FINE_STEPS)?;
        if (samples.len() as f64) < LEAST_SHARE * (FINE_STEPS * FINE_STEPS) as f64 {
            break;
        }
        extent = samples.iter().fold(extent, Extent::with);
        // One that grew by more may run on past the square.
        if extent.longer_side() < 1.125 * before {
            return Ok(extent);
        }
    }
    refuse("has no end, or its pieces lie too far apart to show; `.where` can cut it to a part")
}

/// One region of a field.
struct Region<'f> {
    ids: &'f Field,
    /// Far apart, cells of a lattice share an id, but not this.
    randoms: Field,
    at: Point,
    id: i64,
    random: f64,
}

impl<'f> Region<'f> {
    fn at(ids: &'f Field, at: Point) -> Result<Self, Error> {
        let randoms = ids.derive(|graph, regions| Ok(regions.identity(graph, Member::Random).into()))?;
        let (id, random) = (ids.point(at)?, randoms.point(at)?);
        if id == NO_REGION {
            return Err(Error::Invalid(format!("`{ids}` has no region at ({}, {})", at.x, at.y)));
        }
        Ok(Self { ids, randoms, at, id, random })
    }

    /// Those samples of a square that lie in the region.
    fn samples(&self, center: [f64; 2], side: f64, steps: usize) -> Result<Vec<[f64; 2]>, Error> {
        let along = |axis: usize, step: usize| center[axis] + side * (step as f64 / steps as f64 - 0.5);
        let square =
            (0..=steps).flat_map(|row| (0..=steps).map(move |column| [along(0, column), along(1, row)]));
        // A planet's map repeats to the east and west.
        let square = square.filter(|&[x, _]| self.ids.planet().is_none() || (x - self.at.x).abs() <= 180.0);
        let with_id = self.keep(square.collect(), self.ids, self.id as f64)?;
        self.keep(with_id, &self.randoms, self.random)
    }

    fn keep(&self, positions: Vec<[f64; 2]>, field: &Field, wanted: f64) -> Result<Vec<[f64; 2]>, Error> {
        let (x, y): (Vec<f64>, Vec<f64>) = positions.iter().map(|&[x, y]| (x, y)).unzip();
        let (z, mut values) = (vec![self.at.z; x.len()], vec![0.0_f64; x.len()]);
        field.batch(Points::new(&x, &y).z(&z).time(self.at.t).pixel(self.at.pixel), &mut values)?;
        Ok(positions
            .into_iter()
            .zip(values)
            .filter(|&(_, value)| value == wanted)
            .map(|(at, _)| at)
            .collect())
    }
}
