//! Cuts a grid into tiles, and adds up the octaves of each.

use std::cell::RefCell;
use std::ops::Range;

use super::output::{MAX_SIDE, SIDE, TileOutput, WriteMode};
use super::tile::{GridBasis, OctaveBuffers, Tile};
use crate::generator::Axes;
use crate::noise::family::with_basis;
use crate::noise::locate::{MAX_RUN, wrap_and_pad};
use crate::noise::nan::unify_nans;
use crate::noise::octave::Octave;
use crate::noise::octave_sum::OctaveSum;
use crate::noise::style::Style;
use crate::points::Values;
use crate::simd::MAX_LANES;

/// The working memory of the grid path, which each thread allocates once.
#[repr(C, align(64))]
struct GridBuffers {
    /// The sum of a tile's octaves.
    sums: [f32; MAX_SIDE * MAX_SIDE],
    /// A tile's x, y and z, if they had to be changed.
    coordinates: [[f64; MAX_RUN]; 3],
    octave: OctaveBuffers,
}

impl GridBuffers {
    #[cold]
    fn new() -> Box<Self> {
        Box::new(Self { sums: [0.0; _], coordinates: [[0.0; _]; _], octave: OctaveBuffers::EMPTY })
    }
}

thread_local! {
    static BUFFERS: RefCell<Box<GridBuffers>> = RefCell::new(GridBuffers::new());
}

/// [`GridBasis::add_octave`] for one basis, on the active instruction set. It is passed as a pointer, so
/// that all the bases share the rest of this file.
type AddOctave = fn(&mut Tile<'_>, &Octave) -> bool;

/// Writes the noise at each column and row of `axes` to `out[row * stride + column]`.
pub(crate) fn fill_grid(sum: &OctaveSum, axes: Axes<'_>, out: &mut [f32], stride: usize) {
    let add_octave: AddOctave =
        with_basis!(sum, B => |tile, octave| dispatch!(simd => B::add_octave(simd, tile, octave)));
    let octaves = sum.octaves_for(axes.pixel);

    // A single plain octave has no sum to keep in the cache, so its tiles are as wide as can be located at once.
    let is_single = octaves.len() == 1 && sum.style == Style::Plain && axes.x.len() >= MAX_LANES;
    let tile_width = if is_single { MAX_RUN - MAX_LANES } else { SIDE };
    let tile_height = if is_single { 2 * SIDE } else { SIDE };

    BUFFERS.with_borrow_mut(|buffers| {
        let GridBuffers { sums, coordinates: [x_buffer, y_buffer, z_buffer], octave: buffers } =
            &mut **buffers;
        for rows in cut_axis(axes.y.len(), tile_height) {
            let y = wrap_and_pad(Values::Each(&axes.y[rows.clone()]), rows.len(), sum.wraps[1], y_buffer);
            let z = if sum.dims == 3 {
                wrap_and_pad(Values::Same(axes.z), rows.len(), sum.wraps[2], z_buffer)
            } else {
                &[]
            };
            for columns in cut_axis(axes.x.len(), tile_width) {
                let x = wrap_and_pad(
                    Values::Each(&axes.x[columns.clone()]),
                    columns.len(),
                    sum.wraps[0],
                    x_buffer,
                );
                let mut adder = TileAdder {
                    add_octave,
                    style: sum.style,
                    x,
                    y,
                    z,
                    columns: columns.len(),
                    rows: rows.len(),
                    buffers,
                    all_near: true,
                };
                let out = &mut out[rows.start * stride + columns.start..];
                if is_single {
                    adder.add(
                        octaves,
                        TileOutput {
                            samples: out,
                            stride,
                            columns: columns.len(),
                            earlier_sum: sums,
                            mode: WriteMode::Store,
                        },
                    );
                } else {
                    adder.add_through_sums(octaves, sums, out, stride);
                }
                if !adder.all_near {
                    for row in 0..rows.len() {
                        unify_nans(&mut out[row * stride..][..columns.len()]);
                    }
                }
            }
        }
    });
}

/// Cuts an axis of `count` samples into pieces of `side`. A last piece that would be no more than a vector
/// wide joins the one before.
fn cut_axis(count: usize, side: usize) -> impl Iterator<Item = Range<usize>> {
    let pieces = count.saturating_sub(MAX_LANES).div_ceil(side).max(1);
    (0..pieces).map(move |piece| piece * side..if piece + 1 == pieces { count } else { (piece + 1) * side })
}

/// Adds octaves to one tile.
struct TileAdder<'a> {
    add_octave: AddOctave,
    style: Style,
    /// The padded coordinates, as in a [`Tile`].
    x: &'a [f64],
    y: &'a [f64],
    z: &'a [f64],
    /// The size of the tile, without the padding.
    columns: usize,
    rows: usize,
    buffers: &'a mut OctaveBuffers,
    /// Whether every sample was near the origin in all the octaves so far. If not, some may be NaN.
    all_near: bool,
}

impl TileAdder<'_> {
    /// Adds up the octaves in `sums`, and leaves the total in `out`.
    fn add_through_sums(&mut self, octaves: &[Octave], sums: &mut [f32], out: &mut [f32], stride: usize) {
        let width = self.x.len();
        let sums = &mut sums[..width * self.rows];
        let is_plain = self.style == Style::Plain;
        let mut mode = WriteMode::Store;
        if !is_plain {
            // Only `Add` can shape an octave. Adding a number to -0 leaves its bits as they are.
            sums.fill(-0.0);
            mode = WriteMode::Add(self.style);
        }

        // The last octave can go straight to the output if the tile has no padding, so that its vectors fit.
        let ends_in_output = is_plain && width == self.columns;
        let (summed, last) = octaves.split_at(octaves.len() - usize::from(ends_in_output));
        self.add(
            summed,
            TileOutput { samples: sums, stride: width, columns: width, earlier_sum: &mut [], mode },
        );
        if ends_in_output {
            self.add(
                last,
                TileOutput {
                    samples: out,
                    stride,
                    columns: width,
                    earlier_sum: sums,
                    mode: WriteMode::StoreTotal,
                },
            );
        } else {
            for row in 0..self.rows {
                out[row * stride..][..self.columns].copy_from_slice(&sums[row * width..][..self.columns]);
            }
        }
    }

    /// Writes the first of these octaves in the output's own mode, and adds the others to it.
    fn add(&mut self, octaves: &[Octave], output: TileOutput<'_>) {
        let mut tile =
            Tile { x: self.x, y: self.y, z: self.z, rows: self.rows, output, buffers: self.buffers };
        for octave in octaves {
            self.all_near &= (self.add_octave)(&mut tile, octave);
            tile.output.mode = WriteMode::Add(self.style);
        }
    }
}
