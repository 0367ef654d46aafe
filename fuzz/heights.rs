//! Any bytes are refused by each reader of height files, or are a raster that keeps within its range.

#![no_main]

use std::io::Cursor;

use fractile::RawLayout;
use fractile_formats::RasterFormat;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut oblong = RawLayout::default();
    (oblong.columns, oblong.big_endian) = (Some(3), true);
    let plain =
        [".asc", ".exr", ".hgt", ".npy", ".png", ".r16", ".tif"].map(|name| (name, RawLayout::default()));
    for (name, layout) in plain.into_iter().chain([(".r16", oblong)]) {
        let Ok(raster) = RasterFormat::of(name).unwrap().read(Cursor::new(bytes.to_vec()), layout) else {
            continue;
        };
        let [columns, rows] = raster.size();
        for sample in [raster.get(0, 0), raster.get(columns - 1, rows - 1)] {
            assert!(
                sample.is_nan() || raster.range().is_some_and(|(low, high)| low <= sample && sample <= high)
            );
        }
        assert!(raster.bounds().is_none_or(|[x0, y0, x1, y1]| x0 < x1 && y0 < y1));
    }
});
