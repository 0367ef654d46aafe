//! Heights as the colours that web maps decode.

use crate::Losses;

/// A way to store a height in a pixel's 24 bits, red highest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum HeightEncoding {
    /// Tenths, from -10,000.
    TerrainRgb,
    /// 256ths, from -32,768.
    Terrarium,
}

impl HeightEncoding {
    const TOP: f64 = ((1 << 24) - 1) as f64;

    /// The height of black, and the levels in a unit of height.
    fn scale(self) -> (f64, f64) {
        match self {
            Self::TerrainRgb => (-10_000.0, 10.0),
            Self::Terrarium => (-32_768.0, 256.0),
        }
    }

    /// The `encoding` of a map's source that reads it.
    pub fn source_encoding(self) -> &'static str {
        match self {
            Self::TerrainRgb => "mapbox",
            Self::Terrarium => "terrarium",
        }
    }

    /// The heights of black and of white.
    pub fn range(self) -> (f64, f64) {
        let (lowest, levels) = self.scale();
        (lowest, lowest + Self::TOP / levels)
    }

    /// The height between one level and the next.
    pub fn step(self) -> f64 {
        1.0 / self.scale().1
    }

    /// Writes the opaque colour nearest to each of `heights` to `out`. NaN is written as height 0, since the
    /// lowest level would be a pit kilometres deep.
    ///
    /// ```
    /// let mut colours = [[0; 4]];
    /// fractile_formats::HeightEncoding::Terrarium.encode(&[2523.266], &mut colours);
    /// assert_eq!(colours, [[137, 219, 68, 255]]);
    /// ```
    pub fn encode(self, heights: &[f64], out: &mut [[u8; 4]]) -> Losses {
        let ((lowest, levels), mut losses) = (self.scale(), Losses::default());
        for (out, &height) in out.iter_mut().zip(heights) {
            // The cast rounds down, and stops at 0.
            let raised = (if height.is_nan() { 0.0 } else { height } - lowest) * levels + 0.5;
            *out = ((raised.min(Self::TOP) as u32) << 8 | 0xff).to_be_bytes();
            losses.clipped += u64::from(!(0.0..Self::TOP + 1.0).contains(&raised));
            losses.missing += u64::from(height.is_nan());
        }
        losses
    }
}
