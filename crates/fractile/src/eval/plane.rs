//! The values of one node over a block, stored no more often than they vary.

/// The size of the samples that are computed together. A batch of points is one row.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Block {
    pub(crate) columns: usize,
    pub(crate) rows: usize,
}

impl Block {
    pub(crate) fn row(columns: usize) -> Self {
        Self { columns, rows: 1 }
    }

    /// The part of the block that a plane of this shape stores.
    pub(super) fn stored(self, shape: Shape) -> Self {
        Self {
            columns: if shape.across { self.columns } else { 1 },
            rows: if shape.down { self.rows } else { 1 },
        }
    }

    pub(super) fn len(self) -> usize {
        self.columns * self.rows
    }
}

/// The directions in which a value varies. `sin(x)` is computed once for each column, and a
/// generator whose x varies only across and whose y varies only down takes its grid path.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Shape {
    across: bool,
    down: bool,
}

impl Shape {
    pub(crate) const UNIFORM: Self = Self { across: false, down: false };
    pub(crate) const ACROSS: Self = Self { across: true, down: false };
    pub(crate) const DOWN: Self = Self { across: false, down: true };
    pub(crate) const FULL: Self = Self { across: true, down: true };

    pub(super) fn join(self, other: Self) -> Self {
        Self { across: self.across | other.across, down: self.down | other.down }
    }

    pub(super) fn meet(self, other: Self) -> Self {
        Self { across: self.across & other.across, down: self.down & other.down }
    }

    pub(super) fn is_within(self, other: Self) -> bool {
        self.join(other) == other
    }
}

/// Memory that starts on a cache line, so that no vector straddles two.
#[derive(Debug, Default)]
pub(super) struct Buffer {
    storage: Vec<f64>,
    start: usize,
    len: usize,
}

impl Buffer {
    const LINE: usize = 64 / size_of::<f64>();

    /// Room for `len` values, holding whatever was there before.
    pub(super) fn resize(&mut self, len: usize) -> &mut [f64] {
        if self.storage.len() < len + Self::LINE {
            self.storage = vec![0.0; len + Self::LINE];
            self.start = self.storage.as_ptr().align_offset(64).min(Self::LINE);
        }
        self.len = len;
        &mut self.storage[self.start..][..len]
    }

    pub(super) fn values(&self) -> &[f64] {
        &self.storage[self.start..][..self.len]
    }
}

#[derive(Debug, Default)]
pub(super) struct Plane {
    pub(super) shape: Shape,
    pub(super) stored: Buffer,
    /// The values repeated out to a wider shape, kept for the next step that needs them so.
    spread: Buffer,
    spread_shape: Option<Shape>,
}

impl Plane {
    pub(super) fn set(&mut self, shape: Shape, stored: Buffer) {
        (self.shape, self.stored, self.spread_shape) = (shape, stored, None);
    }

    /// Makes [`Self::values`] available in `shape`, which includes the plane's own.
    pub(super) fn spread_to(&mut self, shape: Shape, block: Block) {
        if shape == self.shape || self.spread_shape == Some(shape) {
            return;
        }
        let (wide, stored) = (block.stored(shape), self.stored.values());
        for (row, out) in self.spread.resize(wide.len()).chunks_exact_mut(wide.columns).enumerate() {
            if self.shape.across {
                out.copy_from_slice(stored);
            } else {
                out.fill(stored[if self.shape.down { row } else { 0 }]);
            }
        }
        self.spread_shape = Some(shape);
    }

    pub(super) fn values(&self, shape: Shape) -> &[f64] {
        if shape == self.shape { self.stored.values() } else { self.spread.values() }
    }
}
