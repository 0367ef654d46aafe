//! The size of a block, and the ways in which a value can vary over one.

/// The size of the samples that are computed together. A batch of points is one row.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Block {
    pub(crate) columns: usize,
    pub(crate) rows: usize,
}

impl Block {
    pub(crate) fn row(columns: usize) -> Self {
        Self { columns, rows: 1 }
    }

    pub(super) fn len(self) -> usize {
        self.columns * self.rows
    }

    /// How many samples further on the one is that lies so many columns east and rows south.
    pub(super) fn distance(self, [east, south]: [i8; 2]) -> isize {
        isize::from(east) + isize::from(south) * self.columns.cast_signed()
    }
}

/// How a value varies over a block, and so how many numbers are stored for it.
///
/// For example, `sin(x)` varies only across, so it is computed once for each column. A generator whose x varies only
/// across and whose y varies only down takes its grid path.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Shape {
    /// One number for the whole block.
    #[default]
    Uniform,
    /// One for each column.
    Across,
    /// One for each row.
    Down,
    /// One for each sample.
    Full,
    /// One for each of the few samples that take the rare branch of an `if`. This is the index of its verdict.
    Packed(u32),
}

impl Shape {
    /// The shape of a value that is computed from values of these two shapes.
    pub(super) fn join(self, other: Self) -> Self {
        match (self, other) {
            (Self::Uniform, shape) | (shape, Self::Uniform) => shape,
            (packed @ Self::Packed(_), _) | (_, packed @ Self::Packed(_)) => packed,
            _ if self == other => self,
            _ => Self::Full,
        }
    }

    pub(super) fn is_within(self, other: Self) -> bool {
        self == Self::Uniform || self == other
    }
}
