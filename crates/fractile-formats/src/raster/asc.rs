//! ESRI's ASCII grid: a header of keys and values, then samples whose line breaks mean nothing.

use std::io::Read;
use std::iter::Peekable;

use fractile::Raster;
use fractile::engine::brief;

use super::{File, RasterError, Result};

/// The text is held whole.
const MAX_BYTES: u64 = 1 << 31;

/// What the format takes for no data where the header does not say.
const USUAL_VOID: f64 = -9999.0;

const KEYS: [&str; 10] = [
    "ncols",
    "nrows",
    "xllcorner",
    "xllcenter",
    "yllcorner",
    "yllcenter",
    "cellsize",
    "dx",
    "dy",
    "nodata_value",
];

/// A word, and the number of its line.
type Word<'t> = (usize, &'t str);

pub(super) fn read(File { mut bytes, len }: File) -> Result<Raster> {
    if len > MAX_BYTES {
        return Err(RasterError(format!(
            "the text is past the limit of {MAX_BYTES} bytes; save it as GeoTIFF"
        )));
    }
    let mut all = Vec::new();
    bytes.read_to_end(&mut all)?;
    let (text, _, _) = encoding_rs::UTF_8.decode(&all);
    // DOS programs end a file with Ctrl-Z.
    let lines = (1..).zip(text.trim_end_matches('\x1a').lines());
    let mut words =
        lines.flat_map(|(line, text)| text.split_whitespace().map(move |word| (line, word))).peekable();

    let header = Header::read(&mut words)?;
    let [columns, rows] = [header.side("ncols")?, header.side("nrows")?];
    let mut raster = Raster::builder(columns, rows)?;
    let (void, mut count) = (header.get("nodata_value").unwrap_or(USUAL_VOID), 0);
    for word in words.by_ref().take(columns * rows) {
        let sample = number(word)?;
        raster.extend([if super::is_void(sample, void) { f64::NAN } else { sample }]);
        count += 1;
    }
    let promised = format!("the {} samples of {columns} columns and {rows} rows", columns * rows);
    if count < columns * rows {
        return Err(RasterError(format!("the file is truncated: it has {count} of {promised}")));
    }
    if let Some((line, word)) = words.next() {
        return Err(RasterError(format!("line {line}: `{}` comes after all {promised}", brief(word))));
    }
    if let Some(key) =
        ["cellsize", "dx", "dy"].into_iter().find(|key| header.get(key).is_some_and(|step| step <= 0.0))
    {
        return Err(RasterError(format!("`{key}` must be above 0")));
    }
    let raster = raster.build()?;
    Ok(match header.bounds([columns, rows]) {
        Some(bounds) => raster.with_bounds(bounds),
        None => raster,
    })
}

/// A number with a decimal point, or with the comma that GIS programs write in much of the world.
fn number((line, word): Word<'_>) -> Result<f64> {
    let localised = || word.trim_end_matches([',', ';']).replace(',', ".").replace('\u{2212}', "-").parse();
    word.parse().or_else(|_| localised()).map_err(|_| {
        RasterError(format!(
            "line {line}: `{}` is not a number; an .asc has numbers with spaces between",
            brief(word)
        ))
    })
}

/// The value of each of [`KEYS`] that the file has.
struct Header(Vec<(&'static str, f64)>);

impl Header {
    fn read<'t>(words: &mut Peekable<impl Iterator<Item = Word<'t>>>) -> Result<Self> {
        let mut header = Self(Vec::new());
        while let Some((line, word)) = words.next_if(|&word| number(word).is_err()) {
            let Some(key) = KEYS.into_iter().find(|key| key.eq_ignore_ascii_case(word)) else {
                let (word, keys) = (brief(word), KEYS.join(", "));
                return Err(RasterError(format!(
                    "line {line}: `{word}` is not a number, nor a key of an .asc: {keys}"
                )));
            };
            if header.get(key).is_some() {
                return Err(RasterError(format!("line {line}: `{key}` is given twice")));
            }
            let value = words.next_if(|&(its_line, _)| its_line == line);
            let value = value.ok_or_else(|| RasterError(format!("line {line}: `{key}` has no value")))?;
            header.0.push((key, number(value)?));
        }
        Ok(header)
    }

    fn get(&self, key: &str) -> Option<f64> {
        self.0.iter().find(|(known, _)| *known == key).map(|&(_, value)| value)
    }

    fn side(&self, key: &str) -> Result<usize> {
        match self.get(key) {
            Some(side) if side >= 0.0 && side.fract() == 0.0 => Ok(side as usize),
            Some(side) => Err(RasterError(format!("`{key}` must be a whole number, not {side}"))),
            None => Err(RasterError(format!("the header of the .asc has no `{key}`"))),
        }
    }

    fn bounds(&self, [columns, rows]: [usize; 2]) -> Option<[f64; 4]> {
        let extent = |[step, center, corner]: [&str; 3], samples: usize| {
            let step = self.get(step).or(self.get("cellsize"))?;
            let first = self.get(center).unwrap_or(self.get(corner).unwrap_or(0.0) + step / 2.0);
            Some([first, first + (samples - 1) as f64 * step])
        };
        let [x0, x1] = extent(["dx", "xllcenter", "xllcorner"], columns)?;
        let [y0, y1] = extent(["dy", "yllcenter", "yllcorner"], rows)?;
        Some([x0, y0, x1, y1])
    }
}
