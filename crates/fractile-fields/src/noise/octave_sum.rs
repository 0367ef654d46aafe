//! A whole noise, as the data that every path reads.

use super::family::Family;
use super::octave::Octave;
use super::style::Style;
use crate::lattice::Wrap;
use crate::plan::{LayerPlan, Plan, lengths};

/// The octaves of a noise, and the settings that they share.
#[derive(Clone, Debug)]
pub(super) struct OctaveSum {
    pub(super) family: Family,
    /// Either 2 or 3.
    pub(super) dims: u32,
    pub(super) style: Style,
    /// The coarsest comes first, and they are added in this order.
    pub(super) octaves: Box<[Octave]>,
    /// Whether the sum ends with the first octave whose cells are no larger than a pixel.
    pub(super) stops_at_pixel: bool,
    /// The period of each axis that has one.
    pub(super) wraps: [Option<Wrap>; 3],
    /// Whether no axis has a period.
    pub(super) is_endless: bool,
}

impl OctaveSum {
    /// What its shader is written from, for a basis with this skew.
    pub(super) fn plan(&self, skew: f64) -> Plan {
        let layer = |octave: &Octave| {
            LayerPlan::new(&octave.key, octave.periods, octave.size, [octave.share, octave.amplitude])
        };
        Plan {
            skew,
            dims: self.dims as usize,
            layers: self.octaves.iter().map(layer).collect(),
            stops_at_pixel: self.stops_at_pixel,
            periods: lengths(self.wraps),
        }
    }

    /// The octaves that are added for samples that are `pixel` apart. There is always at least one.
    #[inline]
    pub(super) fn octaves_for(&self, pixel: f64) -> &[Octave] {
        if self.stops_at_pixel
            && let Some(last) = self.octaves.iter().position(|octave| octave.size <= pixel.abs())
        {
            return &self.octaves[..=last];
        }
        &self.octaves
    }
}
