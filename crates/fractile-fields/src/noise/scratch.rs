//! Working space, which each thread allocates once.

use std::cell::RefCell;

use fearless_simd::prelude::*;

use super::place::{Places, RUN};
use super::skewed::Table;
use super::tile::MAX_SIDE;
use crate::lattice::Wrap;
use crate::points::Values;
use crate::simd::{F64s, MAX_LANES, load, store};

#[repr(C, align(64))]
pub(super) struct Scratch {
    /// A tile's sum of octaves.
    pub(super) sums: [f32; MAX_SIDE * MAX_SIDE],
    pub(super) rooms: [[f64; RUN]; 3],
    pub(super) places: [Places; 6],
    pub(super) tables: [Table; 3],
}

impl Scratch {
    #[inline]
    pub(super) fn with(work: impl FnOnce(&mut Self)) {
        thread_local!(static KEPT: RefCell<Box<Scratch>> = RefCell::new(Scratch::new()));
        KEPT.with_borrow_mut(|scratch| work(scratch));
    }

    #[cold]
    fn new() -> Box<Self> {
        Box::new(Self {
            sums: [0.0; _],
            rooms: [[0.0; _]; _],
            places: [Places::EMPTY; _],
            tables: [Table::EMPTY; _],
        })
    }
}

/// `count` coordinates moved into their period, with the last repeated to fill a vector. They are
/// copied to `room` only if they must be.
#[inline]
pub(super) fn prepared<'a>(
    values: Values<'a>,
    count: usize,
    wrap: Option<Wrap>,
    room: &'a mut [f64; RUN],
) -> &'a [f64] {
    let room = &mut room[..count.next_multiple_of(MAX_LANES)];
    match values {
        Values::Each(values) if count == room.len() && wrap.is_none() => return values,
        Values::Each(values) => {
            room[..count].copy_from_slice(values);
            room[count..].fill(values[count - 1]);
        }
        Values::Same(value) => room.fill(value),
    }
    if let Some(wrap) = wrap {
        reduce(wrap, room);
    }
    room
}

fn reduce(wrap: Wrap, coordinates: &mut [f64]) {
    dispatch!(simd => reduce_lanes(simd, wrap, coordinates));
}

#[inline(always)]
fn reduce_lanes<S: Simd>(simd: S, wrap: Wrap, coordinates: &mut [f64]) {
    for coordinates in coordinates.chunks_exact_mut(F64s::<S>::LEN) {
        store(wrap.reduce(simd, load(simd, coordinates)), coordinates);
    }
}
