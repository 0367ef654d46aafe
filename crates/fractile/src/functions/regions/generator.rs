//! A typed generator of regions, as a source in a graph.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};

use fractile_fields::engine::{RegionKernel, RegionPlanes, Samples, Values};
use fractile_fields::{NO_REGION, Partition, Voronoi};

use super::Member;
use crate::functions::Problem;
use crate::graph::{Input, Interval, Kernels, Outputs, Shared, Source, Twin};

#[derive(Debug)]
pub(super) enum Typed {
    Partition(Partition),
    Voronoi(Voronoi),
}

/// Its results are the [`Member`]s.
#[derive(Debug)]
pub(crate) struct RegionGenerator {
    typed: Typed,
    /// Which of z, t and pixel it depends on.
    pub(super) reads: Vec<Input>,
    /// The greatest `.f1`, `.f2` and `.edge`.
    farthest: [f64; 3],
    /// Kept so that a level is one source however often it is asked for.
    levels: Mutex<BTreeMap<u32, Shared<Self>>>,
}

impl RegionGenerator {
    pub(super) fn new(typed: Typed, reads: Vec<Input>, farthest: [f64; 3]) -> Self {
        Self { typed, reads, farthest, levels: Mutex::default() }
    }

    pub(crate) fn kernel(&self) -> &dyn RegionKernel {
        match &self.typed {
            Typed::Partition(partition) => partition,
            Typed::Voronoi(voronoi) => voronoi,
        }
    }

    pub(super) fn is_partition(&self) -> bool {
        matches!(self.typed, Typed::Partition(_))
    }

    pub(super) fn level(root: &Shared<Self>, level: u32) -> Result<Shared<Self>, Problem> {
        let mut levels = root.levels.lock().unwrap_or_else(PoisonError::into_inner);
        let typed = match (&root.typed, levels.get(&level)) {
            _ if level == 0 => return Ok(root.clone()),
            (_, Some(known)) => return Ok(known.clone()),
            (Typed::Partition(partition), None) => Typed::Partition(partition.level(level)?),
            (Typed::Voronoi(_), None) => return Err(Problem::new("only a `partition` has levels")),
        };
        Ok(levels
            .entry(level)
            .or_insert(Shared(Arc::new(Self::new(typed, root.reads.clone(), root.farthest))))
            .clone())
    }
}

impl Source for RegionGenerator {
    fn fill(&self, at: Samples<'_>, _: &[Values<'_>], out: Outputs<'_>) {
        let [id, random, site_x, site_y, site_z, f1, f2, edge] = out;
        self.kernel().members(at, RegionPlanes { id, random, site_x, site_y, site_z, f1, f2, edge });
    }

    fn range(&self, slot: usize) -> Interval {
        match slot {
            _ if slot == Member::Id as usize => {
                Interval::new(NO_REGION as f64, super::classes::ID_LIMIT - 1.0)
            }
            _ if slot == Member::Random as usize => Interval::UNIT,
            _ if slot < Member::F1 as usize => Interval::ALL,
            _ => Interval::new(0.0, self.farthest[slot - Member::F1 as usize]),
        }
    }

    fn reads(&self, input: Input) -> bool {
        self.reads.contains(&input)
    }

    fn names_regions(&self, slot: usize) -> bool {
        slot < Member::F1 as usize
    }

    fn is_whole(&self, slot: usize) -> bool {
        slot == Member::Id as usize
    }

    fn kernels(&self, slot: usize) -> Kernels {
        let ids = |ids| Kernels { ids: Some(ids), ..Kernels::default() };
        match &self.typed {
            Typed::Partition(partition) if slot == Member::Id as usize => ids(Arc::new(partition.clone())),
            Typed::Voronoi(voronoi) if slot == Member::Id as usize => ids(Arc::new(voronoi.clone())),
            Typed::Voronoi(voronoi) if slot == Member::F1 as usize => {
                Kernels { singles: voronoi.f1_singles(), doubles: Some(Arc::new(voronoi.f1())), ids: None }
            }
            _ => Kernels::default(),
        }
    }

    fn twin(&self) -> Twin {
        Twin::Lattice(match &self.typed {
            Typed::Partition(partition) => partition.plan(),
            Typed::Voronoi(voronoi) => voronoi.plan(),
        })
    }
}
