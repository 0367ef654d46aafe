//! A caller's buffer of any type of sample.

use std::ops::Range;

use fractile_fields::engine::warm;

use super::sample::{Sample, Stored};
use super::sampler::SIDE;
use crate::FieldKind;

/// A buffer of any type of [`Sample`], for one field of a [`FieldSet`](crate::FieldSet). Make one with `into`, from
/// a mutable slice, array or vector.
#[derive(Debug)]
pub struct Buffer<'a>(Slice<'a>);

#[derive(Debug)]
pub(crate) enum Slice<'a> {
    F32(&'a mut [f32]),
    F64(&'a mut [f64]),
    I64(&'a mut [i64]),
    U8(&'a mut [u8]),
    U16(&'a mut [u16]),
    Rgba8(&'a mut [[u8; 4]]),
    Rgba32(&'a mut [[f32; 4]]),
}

/// Evaluates `$work` with the slice of whichever type `$slice` holds.
macro_rules! with_samples {
    ($slice:expr, $samples:ident => $work:expr) => {
        match $slice {
            Slice::F32($samples) => $work,
            Slice::F64($samples) => $work,
            Slice::I64($samples) => $work,
            Slice::U8($samples) => $work,
            Slice::U16($samples) => $work,
            Slice::Rgba8($samples) => $work,
            Slice::Rgba32($samples) => $work,
        }
    };
}

impl<'a, T: Sample> From<&'a mut [T]> for Buffer<'a> {
    fn from(samples: &'a mut [T]) -> Self {
        Self(T::slice(samples))
    }
}

impl<'a, T: Sample, const N: usize> From<&'a mut [T; N]> for Buffer<'a> {
    fn from(samples: &'a mut [T; N]) -> Self {
        samples.as_mut_slice().into()
    }
}

impl<'a, T: Sample> From<&'a mut Vec<T>> for Buffer<'a> {
    fn from(samples: &'a mut Vec<T>) -> Self {
        samples.as_mut_slice().into()
    }
}

/// The outputs of one field over a block: a number, or the four channels of a colour. An opaque colour may have an
/// empty alpha.
#[derive(Clone, Copy)]
pub(super) struct Channels<'a> {
    pub(super) planes: [&'a [f64]; 4],
    /// Whether the whole block has one value, which is then all that the planes hold.
    pub(super) is_uniform: bool,
}

impl Channels<'_> {
    /// Converts the samples from `start` on, as many as `out` takes.
    fn store<T: Stored>(&self, start: usize, out: &mut [T]) {
        if self.is_uniform {
            let mut sample = [T::default()];
            T::store(&self.planes, 0, &mut sample);
            out.fill(sample[0]);
        } else {
            T::store(&self.planes, start, out);
        }
    }
}

/// Some neighbouring samples of a block, and where they go in a buffer.
#[derive(Clone, Copy)]
pub(super) struct Run {
    /// The first one's index in the block's planes.
    pub(super) start: usize,
    /// It is at most [`SIDE`], unless `stride` is 1.
    pub(super) len: usize,
    /// The first one's index in the buffer.
    pub(super) first: isize,
    pub(super) stride: isize,
}

impl<'a> Buffer<'a> {
    pub(crate) fn len(&self) -> usize {
        with_samples!(&self.0, samples => samples.len())
    }

    /// The name of its type of sample, unless that suits this kind of field.
    pub(crate) fn misfit(&self, kind: FieldKind) -> Option<&'static str> {
        fn misfit<T: Stored>(_: &[T], kind: FieldKind) -> Option<&'static str> {
            (!T::holds(kind)).then_some(T::NAME)
        }
        with_samples!(&self.0, samples => misfit(samples, kind))
    }

    /// How many of a program's outputs it takes.
    pub(super) fn channels(&self) -> usize {
        if matches!(self.0, Slice::Rgba8(_) | Slice::Rgba32(_)) { 4 } else { 1 }
    }

    pub(super) fn reborrow(&mut self) -> Buffer<'_> {
        with_samples!(&mut self.0, samples => Buffer::from(&mut **samples))
    }

    /// Takes the first `len` samples off.
    pub(super) fn split_off_front(&mut self, len: usize) -> Self {
        with_samples!(&mut self.0, samples => samples.split_off_mut(..len).expect("a checked length").into())
    }

    pub(super) fn store(&mut self, channels: &Channels<'_>, run: Run) {
        with_samples!(&mut self.0, samples => store(channels, run, samples));
    }

    /// Stores the samples of `channels` from `start` on at `columns`, and asks for the memory of as many more.
    pub(super) fn store_in_row(&mut self, channels: &Channels<'_>, start: usize, columns: Range<usize>) {
        with_samples!(&mut self.0, samples => {
            let (out, rest) = samples[columns.start..].split_at_mut(columns.len());
            channels.store(start, out);
            warm(&rest[..columns.len().min(rest.len())]);
        });
    }
}

fn store<T: Stored>(channels: &Channels<'_>, Run { start, len, first, stride }: Run, out: &mut [T]) {
    if stride == 1 {
        return channels.store(start, &mut out[first.cast_unsigned()..][..len]);
    }
    let mut converted = [T::default(); SIDE];
    channels.store(start, &mut converted[..len]);
    for (step, &sample) in (0..).zip(&converted[..len]) {
        out[(first + step * stride).cast_unsigned()] = sample;
    }
}
