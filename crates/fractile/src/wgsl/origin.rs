//! Staying sharp far away. A tile's positions are measured from an anchor, and the CPU works out in 64 bits what
//! the anchor adds to each generator's lattice.

/// The part of a number that a shader leaves out: a sum of multiples of the anchor's x, y and z, and a constant.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Far([f64; 4]);

impl Far {
    pub(crate) const NONE: Self = Self([0.0; 4]);

    pub(crate) fn axis(axis: usize) -> Self {
        Self(std::array::from_fn(|part| f64::from(part == axis)))
    }

    pub(crate) fn constant(value: f64) -> Self {
        Self([0.0, 0.0, 0.0, value])
    }

    pub(crate) fn plus(self, other: Self, times: f64) -> Self {
        Self(std::array::from_fn(|part| self.0[part] + times * other.0[part]))
    }

    fn at(self, [x, y, z]: [f64; 3]) -> f64 {
        self.0[0] * x + self.0[1] * y + self.0[2] * z + self.0[3]
    }
}

/// One item of a tile's input, which `tile_origin` reads.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Origin {
    pub(crate) position: [Far; 3],
    /// Each axis is first moved into its period, unless that is 0.
    pub(crate) periods: [f64; 3],
    /// Cells to a unit. Without a lattice, the fraction is the position itself.
    pub(crate) frequencies: Option<[f64; 3]>,
    /// Each lattice coordinate is its own axis plus this much of the sum of all axes.
    pub(crate) skew: f64,
}

impl Origin {
    pub(crate) fn plain(position: [Far; 3], period: f64) -> Self {
        Self { position, periods: [period; 3], frequencies: None, skew: 0.0 }
    }

    /// The low words of its cell, the high words, and the way through it.
    pub(crate) fn words(&self, anchor: [f64; 3]) -> [[u32; 4]; 3] {
        let position = [0, 1, 2].map(|axis| match (self.position[axis].at(anchor), self.periods[axis]) {
            (at, 0.0) => at,
            (at, period) => at % period,
        });
        let mut words = [[0; 4]; 3];
        for (axis, at) in position.into_iter().enumerate() {
            let (cell, fraction) = self.frequencies.map_or((0, at), |frequencies| {
                let cells = (at + self.skew * position.iter().sum::<f64>()) * frequencies[axis];
                (cells.floor() as i64, cells - cells.floor())
            });
            (words[0][axis], words[1][axis], words[2][axis]) =
                (cell as u32, (cell >> 32) as u32, (fraction as f32).to_bits());
        }
        words
    }
}
