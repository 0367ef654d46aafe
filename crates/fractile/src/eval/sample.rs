//! The types that a field's samples can be written as.

use fractile_fields::engine::Kernel;

use crate::FieldKind;
use crate::graph::Source;

/// What a [`Field`](crate::Field) can write into a caller's buffer.
///
/// | Type | Field | Holds |
/// |---|---|---|
/// | `f64` | number, id, regions | the value as the recipe computed it |
/// | `f32` | number | that, rounded to nearest |
/// | `i64` | id, regions | the id, or -1 for no region |
/// | `[u8; 4]` | colour | red, green, blue and alpha: `round(255 * clamp(v, 0, 1))`, and 0 for NaN |
/// | `[f32; 4]` | colour | red, green, blue and alpha, not clamped |
///
/// This trait cannot be implemented outside fractile.
#[expect(private_bounds, reason = "the private supertrait seals this one")]
pub trait Sample: Stored {}

impl<T: Stored> Sample for T {}

pub(crate) trait Stored: Copy + Default + Send + Sync + 'static {
    const NAME: &'static str;

    fn holds(kind: FieldKind) -> bool;

    /// Converts the samples of `channels` from `start` on, as many as `out` takes.
    fn store(channels: &[&[f64]; 4], start: usize, out: &mut [Self]);

    /// The kernel that writes this type straight from a lone generator, if there is one.
    fn kernel(_source: &dyn Source) -> Option<&dyn Kernel<Sample = Self>> {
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

fn byte(value: f64) -> u8 {
    (value * 255.0 + 0.5) as u8
}

fn store_one<T>(channels: &[&[f64]; 4], start: usize, out: &mut [T], convert: impl Fn(f64) -> T) {
    out.iter_mut().zip(&channels[0][start..]).for_each(|(out, &value)| *out = convert(value));
}

fn store_four<T>(channels: &[&[f64]; 4], start: usize, out: &mut [[T; 4]], convert: impl Fn(f64) -> T) {
    let [r, g, b, a] = channels.map(|channel| &channel[start..][..out.len()]);
    for (index, out) in out.iter_mut().enumerate() {
        *out = [convert(r[index]), convert(g[index]), convert(b[index]), convert(a[index])];
    }
}

impl Stored for f64 {
    const NAME: &'static str = "f64";

    fn holds(kind: FieldKind) -> bool {
        kind != FieldKind::Colour
    }

    fn store(channels: &[&[f64]; 4], start: usize, out: &mut [Self]) {
        store_one(channels, start, out, double);
    }
}

impl Stored for f32 {
    const NAME: &'static str = "f32";

    fn holds(kind: FieldKind) -> bool {
        kind == FieldKind::Number
    }

    fn store(channels: &[&[f64]; 4], start: usize, out: &mut [Self]) {
        store_one(channels, start, out, single);
    }

    fn kernel(source: &dyn Source) -> Option<&dyn Kernel<Sample = Self>> {
        source.number_kernel()
    }
}

impl Stored for i64 {
    const NAME: &'static str = "i64";

    fn holds(kind: FieldKind) -> bool {
        matches!(kind, FieldKind::Id | FieldKind::Regions)
    }

    fn store(channels: &[&[f64]; 4], start: usize, out: &mut [Self]) {
        store_one(channels, start, out, |id| id as Self);
    }

    fn kernel(source: &dyn Source) -> Option<&dyn Kernel<Sample = Self>> {
        source.id_kernel()
    }
}

impl Stored for [u8; 4] {
    const NAME: &'static str = "[u8; 4]";

    fn holds(kind: FieldKind) -> bool {
        kind == FieldKind::Colour
    }

    fn store(channels: &[&[f64]; 4], start: usize, out: &mut [Self]) {
        store_four(channels, start, out, byte);
    }
}

impl Stored for [f32; 4] {
    const NAME: &'static str = "[f32; 4]";

    fn holds(kind: FieldKind) -> bool {
        kind == FieldKind::Colour
    }

    fn store(channels: &[&[f64]; 4], start: usize, out: &mut [Self]) {
        store_four(channels, start, out, single);
    }
}
