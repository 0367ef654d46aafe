//! Numbers as binary files store them.

use std::io::Read;

use super::Result;
use crate::writer::RUN;

/// One kind of stored number.
#[derive(Clone, Copy)]
pub(super) struct Number {
    bytes: usize,
    big_endian: bool,
    /// Turns little-endian bytes into numbers.
    decode: fn(&[u8], &mut Vec<f64>),
}

impl Number {
    /// The kind that NumPy calls `u`, `i` or `f`, in this many bytes.
    pub(super) fn new(kind: char, bytes: usize, big_endian: bool) -> Option<Self> {
        macro_rules! decoder {
            ($type:ty, $widen:expr) => {
                |bytes, out| {
                    out.extend(bytes.as_chunks().0.iter().copied().map(<$type>::from_le_bytes).map($widen))
                }
            };
        }
        let decode: fn(&[u8], &mut Vec<f64>) = match (kind, bytes) {
            ('u', 1) => decoder!(u8, f64::from),
            ('u', 2) => decoder!(u16, f64::from),
            ('u', 4) => decoder!(u32, f64::from),
            ('u', 8) => decoder!(u64, |whole| whole as f64),
            ('i', 1) => decoder!(i8, f64::from),
            ('i', 2) => decoder!(i16, f64::from),
            ('i', 4) => decoder!(i32, f64::from),
            ('i', 8) => decoder!(i64, |whole| whole as f64),
            ('f', 2) => decoder!(half::f16, f64::from),
            ('f', 4) => decoder!(f32, f64::from),
            ('f', 8) => decoder!(f64, f64::from),
            _ => return None,
        };
        Some(Self { bytes, big_endian, decode })
    }

    /// Adds the next `count` numbers to `raster`. Those that equal `void` have no data.
    pub(super) fn read(
        self,
        mut from: impl Read,
        count: usize,
        void: f64,
        raster: &mut impl Extend<f64>,
    ) -> Result<()> {
        let (mut bytes, mut numbers) = (Vec::new(), Vec::new());
        for start in (0..count).step_by(RUN) {
            bytes.resize(RUN.min(count - start) * self.bytes, 0);
            from.read_exact(&mut bytes)?;
            if self.big_endian {
                bytes.chunks_exact_mut(self.bytes).for_each(<[u8]>::reverse);
            }
            (self.decode)(&bytes, &mut numbers);
            raster.extend(numbers.drain(..).map(|number| if number == void { f64::NAN } else { number }));
        }
        Ok(())
    }
}
