//! What every streaming writer promises. Their contents are checked in other people's readers, by
//! the Python tests at the root of the repository.

use std::io::{self, Write};

use fractile_formats::{ApngWriter, GifWriter, Levels, NpyWriter, PngWriter, Writer};

/// A disk with room for this many bytes.
struct Disk(usize);

impl Write for Disk {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0 = self.0.checked_sub(bytes.len()).ok_or(io::ErrorKind::StorageFull)?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Writes `count` samples of a 5 by 4 picture, in runs that ignore its rows.
fn attempt<W: Writer<[u8; 4]>>(writer: io::Result<W>, count: u8) -> io::Result<()> {
    let (mut writer, samples) = (writer?, (0..count).map(|index| [index, 0, 9, 255]).collect::<Vec<_>>());
    samples.chunks(3).try_for_each(|run| writer.write(run))?;
    writer.finish()
}

type Format = fn(Box<dyn Write>, u8) -> io::Result<()>;

const FORMATS: [Format; 4] = [
    |out, count| attempt(PngWriter::new(out, [5, 4], &[]), count),
    |out, count| attempt(ApngWriter::new(out, [5, 2], 2, 25.0, &[]), count),
    |out, count| attempt(GifWriter::new(out, [5, 2], 2, 25.0), count),
    |out, count| attempt(NpyWriter::new(out, &[4, 5]), count),
];

#[test]
fn a_disk_that_fills_at_any_byte_is_an_error() {
    for format in FORMATS {
        let outcomes: Vec<_> =
            (0..400).map(|room| format(Box::new(io::BufWriter::with_capacity(64, Disk(room))), 20)).collect();
        let unbuffered = (0..400).position(|room| format(Box::new(Disk(room)), 20).is_ok()).unwrap();
        assert!(unbuffered > 40 && outcomes[unbuffered..].iter().all(Result::is_ok));
        assert!(
            outcomes[..unbuffered].iter().all(|outcome| outcome
                .as_ref()
                .is_err_and(|error| error.kind() == io::ErrorKind::StorageFull))
        );
    }
}

#[test]
fn too_few_or_too_many_samples_are_an_error() {
    for (format, count) in FORMATS.into_iter().flat_map(|format| [(format, 19), (format, 21)]) {
        assert_eq!(format(Box::new(io::sink()), count).unwrap_err().kind(), io::ErrorKind::InvalidInput);
    }
}

#[test]
fn levels_round_to_nearest_and_count_what_is_lost() {
    let mut out = [0; 7];
    let losses = Levels::new(-1.0, 1.0)
        .unwrap()
        .quantize(&[-1.0, 0.0, 1.0, 1.0 + 1e-9, -1.1, f64::INFINITY, f64::NAN], &mut out);
    assert_eq!((out, losses.clipped, losses.missing), ([0, 32768, 65535, 65535, 0, 65535, 0], 2, 1));
    assert!(Levels::new(1.0, 0.0).is_none() && Levels::new(0.0, f64::INFINITY).is_none());
}
