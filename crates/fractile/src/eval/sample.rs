//! The types that a field's samples can be written as.

use fractile_fields::engine::{Kernel, narrow, narrow_to_rgba8, narrow_to_u8, narrow_to_u16};

use super::buffer::Slice;
use crate::FieldKind;
use crate::graph::Kernels;

/// What a [`Field`](crate::Field) can write into a caller's buffer.
///
/// | Type | Field | Holds |
/// |---|---|---|
/// | `f64` | number, id, regions | the value as the recipe computed it |
/// | `f32` | number | that, rounded to nearest |
/// | `i64` | id, regions | the id, or -1 for no region |
/// | `u8`, `u16` | number, id, regions | the value rounded down, and held within the type's range; 0 for NaN and for no region |
/// | `[u8; 4]` | colour | red, green, blue and alpha: `round(255 * clamp(v, 0, 1))`, and 0 for NaN |
/// | `[f32; 4]` | colour | red, green, blue and alpha, not clamped |
///
/// This trait cannot be implemented outside fractile.
#[expect(private_bounds, reason = "the private supertrait seals this one")]
pub trait Sample: Stored {}

impl<T: Stored> Sample for T {}

pub(crate) trait Stored: Copy + Default + Send + Sync + 'static {
    const NAME: &'static str;

    fn slice(samples: &mut [Self]) -> Slice<'_>;

    fn holds(kind: FieldKind) -> bool;

    /// Converts the samples of `channels` from `start` on, as many as `out` takes. An empty alpha stands for 1.
    fn store(channels: &[&[f64]; 4], start: usize, out: &mut [Self]);

    /// The kernel that writes this type straight from a lone generator, if there is one.
    fn kernel(_kernels: &Kernels) -> Option<&dyn Kernel<Sample = Self>> {
        None
    }
}

// Processors disagree on a NaN's sign and payload, so only one NaN ever leaves.
fn single(value: f64) -> f32 {
    if value.is_nan() { f32::NAN } else { value as f32 }
}

fn double(value: f64) -> f64 {
    if value.is_nan() { f64::NAN } else { value }
}

fn store_one<T>(channels: &[&[f64]; 4], start: usize, out: &mut [T], convert: impl Fn(f64) -> T) {
    out.iter_mut().zip(&channels[0][start..]).for_each(|(out, &value)| *out = convert(value));
}

impl Stored for f64 {
    const NAME: &'static str = "f64";

    fn slice(samples: &mut [Self]) -> Slice<'_> {
        Slice::F64(samples)
    }

    fn holds(kind: FieldKind) -> bool {
        kind != FieldKind::Colour
    }

    fn store(channels: &[&[f64]; 4], start: usize, out: &mut [Self]) {
        store_one(channels, start, out, double);
    }

    #[inline]
    fn kernel(kernels: &Kernels) -> Option<&dyn Kernel<Sample = Self>> {
        kernels.doubles.as_deref()
    }
}

impl Stored for f32 {
    const NAME: &'static str = "f32";

    fn slice(samples: &mut [Self]) -> Slice<'_> {
        Slice::F32(samples)
    }

    fn holds(kind: FieldKind) -> bool {
        kind == FieldKind::Number
    }

    fn store(channels: &[&[f64]; 4], start: usize, out: &mut [Self]) {
        narrow(&channels[0][start..], out);
    }

    #[inline]
    fn kernel(kernels: &Kernels) -> Option<&dyn Kernel<Sample = Self>> {
        kernels.singles.as_deref()
    }
}

impl Stored for i64 {
    const NAME: &'static str = "i64";

    fn slice(samples: &mut [Self]) -> Slice<'_> {
        Slice::I64(samples)
    }

    fn holds(kind: FieldKind) -> bool {
        matches!(kind, FieldKind::Id | FieldKind::Regions)
    }

    fn store(channels: &[&[f64]; 4], start: usize, out: &mut [Self]) {
        store_one(channels, start, out, |id| id as Self);
    }

    #[inline]
    fn kernel(kernels: &Kernels) -> Option<&dyn Kernel<Sample = Self>> {
        kernels.ids.as_deref()
    }
}

macro_rules! small_wholes {
    ($($type:ident, $variant:ident, $narrow:ident;)*) => {$(
        impl Stored for $type {
            const NAME: &'static str = stringify!($type);

            fn slice(samples: &mut [Self]) -> Slice<'_> {
                Slice::$variant(samples)
            }

            fn holds(kind: FieldKind) -> bool {
                kind != FieldKind::Colour
            }

            fn store(channels: &[&[f64]; 4], start: usize, out: &mut [Self]) {
                $narrow(&channels[0][start..], out);
            }
        }
    )*};
}

small_wholes! {
    u8, U8, narrow_to_u8;
    u16, U16, narrow_to_u16;
}

impl Stored for [u8; 4] {
    const NAME: &'static str = "[u8; 4]";

    fn slice(samples: &mut [Self]) -> Slice<'_> {
        Slice::Rgba8(samples)
    }

    fn holds(kind: FieldKind) -> bool {
        kind == FieldKind::Colour
    }

    fn store(channels: &[&[f64]; 4], start: usize, out: &mut [Self]) {
        narrow_to_rgba8(channels.map(|channel| channel.get(start..).unwrap_or_default()), out);
    }
}

impl Stored for [f32; 4] {
    const NAME: &'static str = "[f32; 4]";

    fn slice(samples: &mut [Self]) -> Slice<'_> {
        Slice::Rgba32(samples)
    }

    fn holds(kind: FieldKind) -> bool {
        kind == FieldKind::Colour
    }

    fn store(channels: &[&[f64]; 4], start: usize, out: &mut [Self]) {
        for (index, out) in (start..).zip(out) {
            *out = channels.map(|channel| single(*channel.get(index).unwrap_or(&1.0)));
        }
    }
}
