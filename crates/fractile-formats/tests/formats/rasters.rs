//! Height files as people really save them, and as they get damaged. The Python tests at the root
//! of the repository add files that other programs wrote.

use std::io::{self, Cursor, Read, Seek};

use fractile::{Grid, Raster, RawLayout};
use fractile_formats::{ExrWriter, GeoTiffWriter, NpyWriter, PngWriter, RasterError, RasterFormat, Writer};

pub(crate) const ASC: &str =
    "ncols 3\nnrows 2\nxllcorner 10\nyllcorner 20\ncellsize 2\nNODATA_value -1\n1.5 2 3\n4 -1 -6\n";

fn read(name: &str, bytes: impl Into<Vec<u8>>) -> Result<Raster, RasterError> {
    RasterFormat::of(name)?.read(Cursor::new(bytes.into()), RawLayout::default())
}

/// None stands for no data.
fn samples(raster: &Raster) -> Vec<Option<f64>> {
    let [columns, rows] = raster.size();
    let all = (0..columns * rows).map(|index| raster.get(index % columns, index / columns));
    all.map(|sample| Some(sample).filter(|sample| !sample.is_nan())).collect()
}

#[test]
fn an_asc_reads_alike_however_it_is_saved() {
    let texts = [
        ASC.to_owned(),
        ASC.to_uppercase().replace(' ', "\t  "),
        format!("\u{feff}\n{}\u{1a}", ASC.replace('\n', " \r\n\r\n")),
        ASC.replace('\n', "\r"),
        ASC.replace("1.5", "1,5").replace("-6", "\u{2212}6,0"),
        ASC.replace("2 3\n4 ", "2\n3 +0.4e1 ").trim_end().to_owned(),
        ASC.replace("xllcorner 10\nyllcorner 20\ncellsize 2", "dy 2\nyllcenter 21\nxllcenter 11\ndx 2"),
        ASC.replace("NODATA_value -1\n", "").replace("-1", "-9999"),
        ASC.replace("-1", "nan"),
        ASC.replace("value -1", "value -3.4028234663852886e+38").replace("-1", "-3.402823e+38"),
    ];
    let utf_16: Vec<u8> =
        "\u{feff}".encode_utf16().chain(ASC.encode_utf16()).flat_map(u16::to_le_bytes).collect();
    for bytes in texts.into_iter().map(String::into_bytes).chain([utf_16]) {
        let (raster, text) = (read("a.asc", &*bytes).unwrap(), String::from_utf8_lossy(&bytes));
        assert_eq!(
            samples(&raster),
            [Some(1.5), Some(2.0), Some(3.0), Some(4.0), None, Some(-6.0)],
            "{text}"
        );
        assert_eq!(raster.bounds(), Some([11.0, 21.0, 15.0, 23.0]), "{text}");
    }
}

#[test]
fn a_mistake_in_an_asc_is_named_with_its_line() {
    let cases = [
        (ASC.replace("4 -1", "4 n/a"), "line 8: `n/a` is not a number"),
        (ASC.replace("1.5 2 3", "1.5,2,3"), "line 7: `1.5,2,3`"),
        (ASC.replace("cellsize", "celsize"), "line 5: `celsize`"),
        (ASC.replace("nrows 2", "nrows"), "line 2: `nrows` has no value"),
        (ASC.replace("nrows 2", "ncols 2"), "given twice"),
        (ASC.replace("nrows 2\n", ""), "no `nrows`"),
        (ASC.replace("nrows 2", "nrows 1.5"), "whole number"),
        (ASC.replace("nrows 2", "nrows 0"), "no samples"),
        (ASC.replace("nrows 2", "nrows 1"), "line 8: `4` comes after"),
        (ASC.replace("nrows 2", "nrows 3"), "it has 6 of the 9"),
    ];
    for (text, cause) in cases {
        let message = read("a.asc", text).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}

/// A small file of each kind that we write, with 0 to 19 as its samples.
pub(crate) fn small_files() -> Vec<(&'static str, Vec<u8>)> {
    fn file<T: From<u8>, W: Writer<T>>(start: impl FnOnce(std::fs::File) -> io::Result<W>) -> Vec<u8> {
        let (mut file, mut bytes) = (tempfile::tempfile().unwrap(), Vec::new());
        let mut writer = start(file.try_clone().unwrap()).unwrap();
        writer.write(&(0..20).map(T::from).collect::<Vec<_>>()).unwrap();
        writer.finish().unwrap();
        file.rewind().and_then(|()| file.read_to_end(&mut bytes)).unwrap();
        bytes
    }
    let mut files = vec![
        ("a.png", file::<u16, _>(|out| PngWriter::new(out, [5, 4], &[]))),
        ("a.npy", file::<f32, _>(|out| NpyWriter::new(out, &[4, 5]))),
    ];
    for compress in [false, true] {
        files.push(("a.exr", file::<f32, _>(|out| ExrWriter::new(out, [5, 4], compress))));
        files.push(("a.tif", file::<f32, _>(|out| GeoTiffWriter::new(out, &Grid::new(5, 4), compress))));
    }
    files
}

#[test]
fn a_file_cut_at_any_byte_is_an_error_or_still_whole() {
    let whole: Vec<_> = (0..20).map(|sample| Some(f64::from(sample))).collect();
    for (name, bytes) in small_files() {
        assert_eq!(samples(&read(name, &*bytes).unwrap()), whole, "{name}");
        for len in 0..bytes.len() {
            assert!(
                read(name, &bytes[..len]).ok().is_none_or(|raster| samples(&raster) == whole),
                "{name} at {len}"
            );
        }
    }
}

#[test]
fn no_damaged_byte_makes_a_reader_panic() {
    for (name, bytes) in small_files() {
        let mut refused = 0;
        for (index, byte) in (0..bytes.len()).flat_map(|index| [0, 1, 0x7f, 0xff].map(|byte| (index, byte))) {
            let mut damaged = bytes.clone();
            damaged[index] = byte;
            refused += usize::from(read(name, damaged).is_err());
        }
        assert!(refused > 100, "{name}");
    }
}

#[test]
fn a_png_whose_palette_is_no_whole_colours_is_refused() {
    let with_palette = |palette: &[u8]| {
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, 1, 1);
        encoder.set_color(png::ColorType::Indexed);
        encoder.set_palette(palette);
        encoder.write_header().unwrap().write_image_data(&[0]).unwrap();
        read("a.png", bytes)
    };
    assert_eq!(with_palette(&[9; 3]).unwrap().get(0, 0), 9.0);
    assert!(with_palette(&[9; 4]).unwrap_err().to_string().contains("palette"));
}
