//! What every streaming writer promises. Their contents are checked in other people's readers, by
//! the Python tests at the root of the repository.

use std::io::{self, Cursor, Seek, Write};

use fractile::Grid;
use fractile_formats::{
    ApngWriter, ExrWriter, GeoTiffWriter, GifWriter, Levels, NpyWriter, PngWriter, R16Writer, Writer,
};

/// A disk with room for this many bytes, and the one file on it.
struct Disk(u64, Cursor<Vec<u8>>);

fn disk(room: u64) -> Disk {
    Disk(room, Cursor::default())
}

impl Seek for Disk {
    fn seek(&mut self, to: io::SeekFrom) -> io::Result<u64> {
        self.1.seek(to)
    }
}

impl Write for Disk {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let fits = self.1.position() + bytes.len() as u64 <= self.0;
        if fits { self.1.write(bytes) } else { Err(io::ErrorKind::StorageFull.into()) }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Writes `count` samples of a 5 by 4 picture, in runs that ignore its rows.
fn attempt<T>(writer: io::Result<impl Writer<T>>, count: u8, sample: fn(u8) -> T) -> io::Result<()> {
    let (mut writer, samples) = (writer?, (0..count).map(sample).collect::<Vec<_>>());
    samples.chunks(3).try_for_each(|run| writer.write(run))?;
    writer.finish()
}

fn colour(index: u8) -> [u8; 4] {
    [index, 0, 9, 255]
}

type Format = fn(io::BufWriter<Disk>, u8) -> io::Result<()>;

const FORMATS: [Format; 7] = [
    |out, count| attempt(PngWriter::new(out, [5, 4], &[]), count, colour),
    |out, count| attempt(ApngWriter::new(out, [5, 2], 2, 25.0, &[]), count, colour),
    |out, count| attempt(GifWriter::new(out, [5, 2], 2, 25.0), count, colour),
    |out, count| attempt(NpyWriter::new(out, &[4, 5]), count, colour),
    |out, count| attempt(Ok(R16Writer::new(out, [5, 4])), count, u16::from),
    |out, count| attempt(ExrWriter::new(out, [5, 4], false), count, f32::from),
    |out, count| attempt(GeoTiffWriter::new(out, &Grid::new(5, 4), true), count, f32::from),
];

#[test]
fn a_disk_that_fills_at_any_byte_is_an_error() {
    for format in FORMATS {
        let write = |buffer, room| format(io::BufWriter::with_capacity(buffer, disk(room)), 20);
        let outcomes: Vec<_> = (0..700).map(|room| write(64, room)).collect();
        let unbuffered = (0..700).position(|room| write(0, room).is_ok()).unwrap();
        assert!(unbuffered >= 40 && outcomes[unbuffered..].iter().all(Result::is_ok));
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
        assert_eq!(
            format(io::BufWriter::new(disk(u64::MAX)), count).unwrap_err().kind(),
            io::ErrorKind::InvalidInput
        );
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
