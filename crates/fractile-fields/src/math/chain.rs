//! A chain of simple arithmetic, run with its running result in the processor's registers.
//!
//! A loop for a single operation spends most of its time loading operands and storing results. A chain works like a
//! pocket calculator instead. It has an *accumulator*, which each [`Link`] changes, and it stores only when told to.
//!
//! ```text
//! (a - 3) * b      Load(a), Sub(3), Mul(b), Store(result)
//! ```
//!
//! The accumulator is up to 16 vectors wide, so the cost of interpreting a link is spread over up to 128 samples.

use std::ops::Range;

use fearless_simd::prelude::*;

use super::splat;
use crate::simd::{F64s, Mask64s};

/// A chain works on whole runs of up to this many samples, so every plane needs room for its last run.
pub const CHAIN_RUN: usize = 128;

/// The most vectors in the accumulator.
const MAX_VECTORS: usize = 16;

/// Which of a plane's numbers belong to a sample.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Indexing {
    /// The plane has a number for each sample of the block.
    Block,
    /// It has one for each of the samples that the chain is run on.
    Strip,
    /// It has one for each column, and goes on repeating them for a further [`CHAIN_RUN`].
    Row,
}

/// Some numbers in one of the planes that a chain is given.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Address {
    /// The index of the plane.
    pub plane: u32,
    /// Where in it the numbers begin.
    pub start: u32,
    /// How they are laid out.
    pub indexing: Indexing,
}

/// What a link combines with the accumulator.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Argument {
    /// One number for all samples.
    Same(f64),
    /// One for each.
    At(Address),
}

/// One step of a chain. Each gives the bits of the [`Unary`](super::Unary) or [`Binary`](super::Binary) of its name, with
/// the accumulator as the first operand.
#[derive(Clone, Copy, Debug, PartialEq)]
#[expect(missing_docs, reason = "most are the operators of those names")]
pub enum Link {
    Load(Argument),
    Store(Address),
    /// Spreads a number for each row, from `Block` indexing, over the samples of those rows. The accumulator is unchanged.
    SpreadColumn {
        from: Address,
        to: Address,
    },
    Neg,
    Abs,
    Floor,
    Sqrt,
    Square,
    Add(Argument),
    /// Adds the product of two arguments, which is rounded first.
    AddProduct(Address, Argument),
    Sub(Argument),
    /// Subtracts the accumulator from the argument.
    SubFrom(Argument),
    Mul(Argument),
    Div(Argument),
    Min(Address),
    Max(Address),
    /// `Min` with a number that is neither NaN nor +0.
    AtMost(f64),
    /// `Max` with a number that is neither NaN nor -0.
    AtLeast(f64),
    Less(Argument),
    Greater(Argument),
    NotEqual(Argument),
    Or(Argument),
    /// Keeps the accumulator where the condition is true, and takes the argument elsewhere.
    KeepIf(Address, Argument),
    /// Keeps it where the condition is false.
    KeepUnless(Address, Argument),
}

/// Runs `links` on a strip of the `samples` of a block whose rows are `columns` wide. The strip begins at a multiple of
/// [`CHAIN_RUN`].
pub fn run_chain(links: &[Link], planes: &mut [Vec<f64>], samples: Range<usize>, columns: usize) {
    dispatch!(large simd => run_lanes(simd, links, planes, samples, columns));
}

/// How many vectors the accumulator has. They take half of the instruction set's registers.
const fn vectors<S: Simd>() -> usize {
    match F64s::<S>::LEN {
        2 if cfg!(any(target_arch = "x86", target_arch = "x86_64")) => 4,
        4 => 8,
        _ => MAX_VECTORS,
    }
}

#[inline(always)]
fn run_lanes<S: Simd>(
    simd: S,
    links: &[Link],
    planes: &mut [Vec<f64>],
    samples: Range<usize>,
    columns: usize,
) {
    let run = vectors::<S>() * F64s::<S>::LEN;
    let (mut row, mut column) = (samples.start / columns, samples.start % columns);
    for first in samples.clone().step_by(run) {
        // The accumulator is a variable of its own, which nothing indexes at run time. So it stays in registers.
        let mut accumulator = [splat(simd, 0.0); MAX_VECTORS];
        let cursors = [first, first - samples.start, column].map(|cursor| cursor as u32);
        for link in links {
            Run { planes, cursors: &cursors, row, columns }.perform(simd, link, &mut accumulator);
        }
        column += run;
        while column >= columns {
            column -= columns;
            row += 1;
        }
    }
}

/// The memory of a chain, as one run of samples sees it.
struct Run<'a> {
    planes: &'a mut [Vec<f64>],
    /// Where the run begins, in each [`Indexing`].
    cursors: &'a [u32; 3],
    /// The row that it begins in, and the length of a row.
    row: usize,
    columns: usize,
}

/// Sets each vector `$a` of the accumulator to `$value`. Each further name is that vector of an address or an argument.
macro_rules! update {
    ($this:ident, $simd:ident, $accumulator:ident, |$a:tt $(, $b:ident = $address:tt)*| $value:expr) => {{
        $(let $b = &$this.planes[$address.plane as usize][$this.range::<S>($address)];)*
        for index in 0..vectors::<S>() {
            $(let $b = F64s::<S>::from_slice($simd, &$b[index * F64s::<S>::LEN..][..F64s::<S>::LEN]);)*
            let $a = $accumulator[index];
            $accumulator[index] = $value;
        }
    }};
    ($this:ident, $simd:ident, $accumulator:ident, |$a:tt $(, $b:ident = $address:tt)*; $c:ident = $argument:tt| $value:expr) => {
        match $argument {
            Argument::Same(number) => {
                let $c = splat($simd, number);
                update!($this, $simd, $accumulator, |$a $(, $b = $address)*| $value)
            }
            Argument::At(address) => update!($this, $simd, $accumulator, |$a $(, $b = $address)*, $c = address| $value),
        }
    };
}

impl Run<'_> {
    #[inline(always)]
    fn perform<S: Simd>(&mut self, simd: S, link: &Link, acc: &mut [F64s<S>; MAX_VECTORS]) {
        match *link {
            Link::Load(from) => update!(self, simd, acc, |_; b = from| b),
            Link::Store(to) => {
                let range = self.range::<S>(to);
                let out = &mut self.planes[to.plane as usize][range];
                for index in 0..vectors::<S>() {
                    acc[index].store_slice(&mut out[index * F64s::<S>::LEN..][..F64s::<S>::LEN]);
                }
            }
            Link::SpreadColumn { from, to } => self.spread_column(simd, from, to),
            Link::Neg => update!(self, simd, acc, |a| -a),
            Link::Abs => update!(self, simd, acc, |a| a.abs()),
            Link::Floor => update!(self, simd, acc, |a| a.floor()),
            Link::Sqrt => update!(self, simd, acc, |a| a.sqrt()),
            Link::Square => update!(self, simd, acc, |a| a * a),
            Link::Add(other) => update!(self, simd, acc, |a; b = other| a + b),
            Link::AddProduct(left, right) => update!(self, simd, acc, |a, b = left; c = right| a + b * c),
            Link::Sub(other) => update!(self, simd, acc, |a; b = other| a - b),
            Link::SubFrom(other) => update!(self, simd, acc, |a; b = other| b - a),
            Link::Mul(other) => update!(self, simd, acc, |a; b = other| a * b),
            Link::Div(other) => update!(self, simd, acc, |a; b = other| a / b),
            Link::Min(other) => update!(self, simd, acc, |a, b = other| least::<S>(a, b)),
            Link::Max(other) => update!(self, simd, acc, |a, b = other| -least::<S>(-a, -b)),
            Link::AtMost(most) => update!(self, simd, acc, |a| a.simd_ge(most).select(splat(simd, most), a)),
            Link::AtLeast(least) => {
                update!(self, simd, acc, |a| a.simd_le(least).select(splat(simd, least), a));
            }
            Link::Less(other) => update!(self, simd, acc, |a; b = other| truth(simd, a.simd_lt(b))),
            Link::Greater(other) => update!(self, simd, acc, |a; b = other| truth(simd, b.simd_lt(a))),
            Link::NotEqual(other) => update!(self, simd, acc, |a; b = other| truth(simd, !a.simd_eq(b))),
            Link::Or(other) => {
                update!(self, simd, acc, |a; b = other| truth(simd, !(a.simd_eq(0.0) & b.simd_eq(0.0))));
            }
            Link::KeepIf(test, other) => {
                update!(self, simd, acc, |a, c = test; b = other| c.simd_eq(0.0).select(b, a));
            }
            Link::KeepUnless(test, other) => {
                update!(self, simd, acc, |a, c = test; b = other| c.simd_eq(0.0).select(a, b));
            }
        }
    }

    /// Where this run's numbers are in the plane of `address`.
    #[inline(always)]
    fn range<S: Simd>(&self, address: Address) -> Range<usize> {
        let start = address.start.wrapping_add(self.cursors[address.indexing as usize]) as usize;
        start..start + vectors::<S>() * F64s::<S>::LEN
    }

    /// Each row is written in whole vectors, and the next row then covers what was too much. The planes need room for
    /// that, and `from` for the rows past the end of the block.
    #[inline(always)]
    fn spread_column<S: Simd>(&mut self, simd: S, from: Address, to: Address) {
        let Self { mut row, columns, .. } = *self;
        let Range { mut start, end } = self.range::<S>(to);
        let mut row_end = start + columns - self.cursors[Indexing::Row as usize] as usize;
        while start < end {
            let number = splat(simd, self.planes[from.plane as usize][from.start as usize + row]);
            let len = (row_end.min(end) - start).next_multiple_of(F64s::<S>::LEN);
            for out in self.planes[to.plane as usize][start..start + len].chunks_exact_mut(F64s::<S>::LEN) {
                number.store_slice(out);
            }
            start = row_end;
            row_end += columns;
            row += 1;
        }
    }
}

#[inline(always)]
fn truth<S: Simd>(simd: S, is_true: Mask64s<S>) -> F64s<S> {
    is_true.select(splat(simd, 1.0), splat(simd, 0.0))
}

/// The two picks differ only for a NaN or a pair of zeros, and joining their bits keeps the NaN or the sign.
#[inline(always)]
fn least<S: Simd>(a: F64s<S>, b: F64s<S>) -> F64s<S> {
    (a.simd_lt(b).select(a, b).to_bits() | b.simd_lt(a).select(b, a).to_bits()).bitcast()
}
