//! What every generator of regions provides, and how that becomes a source in a graph.

use std::collections::BTreeMap;
use std::fmt::Debug;
use std::sync::{Arc, Mutex, PoisonError};

use fractile_fields::NO_REGION;
use fractile_fields::engine::{
    Context, IndexSet, RegionKernel, RegionPlanes, RoundingRanges, Samples, Values,
};

use super::Member;
use super::classes::ID_LIMIT;
use crate::functions::Problem;
use crate::graph::{Input, Interval, Kernels, Outputs, Shared, Source, Spacing};
use crate::wgsl::{NoShader, Shader};

/// One kind of regions with sites, such as Voronoi cells. Implementing this gives it all the members of regions.
pub(super) trait RegionGenerator: Debug + Send + Sync {
    fn kernel(&self) -> &dyn RegionKernel;

    /// Which of z, t and pixel the regions depend on.
    fn reads(&self, input: Input) -> bool;

    /// The greatest value of `.f1`, `.f2` or `.edge`.
    fn farthest(&self, distance: Member) -> f64;

    /// Refuses the members that these regions do not have.
    fn check_member(&self, _member: Member) -> Result<(), Problem> {
        Ok(())
    }

    /// Whether its sites are longitudes and latitudes, and distances are measured on the globe.
    fn is_spherical(&self) -> bool {
        false
    }

    /// Whether each region is in one piece.
    fn is_in_one_piece(&self) -> bool {
        false
    }

    /// Whether its sites are those of a list, and move.
    fn has_moving_list(&self) -> bool {
        false
    }

    /// As [`Source::slowness`].
    fn slowness(&self, _member: Member, _spacing: Spacing) -> Option<&'static str> {
        None
    }

    /// As [`Source::nesting`].
    fn nesting(&self) -> usize {
        0
    }

    /// The finer regions that `.level` gives. `level` is above 0.
    fn level(&self, _level: u32) -> Result<Box<dyn RegionGenerator>, Problem> {
        Err(no_levels())
    }

    /// The same regions with an `.edge` that is at most `reach`, if that makes it quicker.
    fn with_reach(&self, _reach: f64) -> Option<Box<dyn RegionGenerator>> {
        None
    }

    /// As [`Source::kernels`].
    fn kernels(&self, member: Member) -> Kernels;

    /// As [`Source::shader`], with an output for each [`Member`].
    fn shader(&self) -> Result<Shader, NoShader>;
}

pub(super) fn no_levels() -> Problem {
    Problem::new("only a `partition` and `territories` have levels")
}

/// A [`RegionGenerator`] as a source whose outputs are the [`Member`]s.
#[derive(Debug)]
pub(crate) struct RegionSource {
    pub(super) generator: Box<dyn RegionGenerator>,
    /// These are kept so that a level is one source, however often it is asked for.
    levels: Mutex<BTreeMap<u32, Shared<Self>>>,
}

impl RegionSource {
    pub(super) fn new(generator: Box<dyn RegionGenerator>) -> Shared<Self> {
        Shared(Arc::new(Self { generator, levels: Mutex::default() }))
    }

    pub(crate) fn kernel(&self) -> &dyn RegionKernel {
        self.generator.kernel()
    }

    /// The source of one level of `root`, which is level 0.
    pub(super) fn level(root: &Shared<Self>, level: u32) -> Result<Shared<Self>, Problem> {
        if level == 0 {
            return Ok(root.clone());
        }
        let mut levels = root.levels.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = levels.get(&level) {
            return Ok(known.clone());
        }
        let source = Self::new(root.generator.level(level)?);
        levels.insert(level, source.clone());
        Ok(source)
    }
}

impl Source for RegionSource {
    fn fill(&self, at: Samples<'_>, _: &[Values<'_>], out: Outputs<'_>, context: &Context) {
        let [id, random, site_x, site_y, site_z, f1, f2, edge] = out;
        self.kernel().members(at, RegionPlanes { id, random, site_x, site_y, site_z, f1, f2, edge }, context);
    }

    fn range(&self, slot: usize) -> Interval {
        match Member::ALL[slot] {
            Member::Id => Interval::new(NO_REGION as f64, ID_LIMIT - 1.0),
            Member::Random => Interval::UNIT,
            Member::SiteX | Member::SiteY | Member::SiteZ => Interval::ALL,
            distance @ (Member::F1 | Member::F2 | Member::Edge) => {
                Interval::new(0.0, self.generator.farthest(distance))
            }
        }
    }

    fn reads(&self, input: Input) -> bool {
        self.generator.reads(input)
    }

    fn unsteady(&self, slot: usize, ranges: RoundingRanges<'_>) -> IndexSet {
        self.kernel().unsteady(ranges, Member::ALL[slot] == Member::Edge)
    }

    fn capped(&self, slot: usize, cap: f64) -> Option<Shared<dyn Source>> {
        let generator =
            (Member::ALL[slot] == Member::Edge && cap > 0.0).then(|| self.generator.with_reach(cap))??;
        Some(Shared(Self::new(generator).0))
    }

    fn names_regions(&self, slot: usize) -> bool {
        Member::IDENTIFYING.contains(&Member::ALL[slot])
    }

    fn is_whole(&self, slot: usize) -> bool {
        Member::ALL[slot] == Member::Id
    }

    fn slowness(&self, slot: usize, spacing: Spacing) -> Option<&'static str> {
        if spacing.time_varies && self.generator.has_moving_list() {
            return Some(
                "a list of moving sites is read at another time at each sample, so all of its sites are moved for each",
            );
        }
        self.generator.slowness(Member::ALL[slot], spacing)
    }

    fn nesting(&self) -> usize {
        self.generator.nesting()
    }

    fn kernels(&self, slot: usize) -> Kernels {
        self.generator.kernels(Member::ALL[slot])
    }

    fn shader(&self) -> Result<Shader, NoShader> {
        self.generator.shader()
    }
}
