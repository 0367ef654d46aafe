//! Tables of positions, as people save them from spreadsheets, GIS tools and scripts.

mod layout;
mod numbers;
mod records;
mod sheet;

use std::borrow::Cow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;
use fractile::{Column, CoordinateColumns, SiteTable};

use sheet::Sheet;

/// Why a table could not be read. The text names the line and the cause.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct TableError(String);

/// A table, and what its user should be told about the reading of it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Parsed<T> {
    /// What was read.
    pub table: T,
    /// Doubts that did not stop the reading, one sentence each.
    pub warnings: Vec<String>,
}

/// Positions to sample.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct PointTable {
    /// The x of each point.
    pub x: Vec<f64>,
    /// The y of each point.
    pub y: Vec<f64>,
    /// The z of each point, if the table has that column.
    pub z: Option<Vec<f64>>,
}

/// Reads a list of sites.
///
/// - The text is UTF-8, UTF-16 with a byte order mark, or else in the code page that its letters
///   suggest. Fields are parted by commas, semicolons, tabs, bars or spaces, and may be quoted.
/// - x and y are the `columns` asked for, or else those with their usual names in any letter case:
///   `x` and `y`, `longitude` and `latitude`, `lon` or `lng` and `lat`, `easting` and `northing`.
///   With no header, they are the only two columns of numbers.
/// - `vx` and `vy` are velocities. Other columns are kept.
/// - Numbers may have a decimal point or comma, and their thousands grouped.
/// - Empty rows, `#` comments and a title above the header are passed over.
///
/// # Errors
/// If a coordinate is missing or no number, or anything could be read in two ways.
pub fn read_sites(bytes: &[u8], columns: &CoordinateColumns) -> Result<Parsed<SiteTable>, TableError> {
    let (text, encoding) = decode(bytes);
    let mut sheet = Sheet::read(&text, columns, 2)?;
    let [x, y] = sheet.layout.coordinates;
    let [site_x, site_y] = sheet.positions()?;
    let mut table = SiteTable::new(site_x, site_y);
    let velocity = [sheet.layout.find("vx"), sheet.layout.find("vy")];
    table.velocity = match velocity {
        [Some(vx), Some(vy)] => Some([sheet.numbers(vx, Some(0.0))?, sheet.numbers(vy, Some(0.0))?]),
        [None, None] => None,
        _ => return Err(TableError("sites that move need both a `vx` and a `vy` column".to_owned())),
    };
    if table.velocity.is_none() {
        sheet.warn_of_twins(&table.x, &table.y);
    }
    let is_kept = |index: usize| {
        let column = &sheet.columns[index];
        let unused = column.name() == layout::unnamed(index) && column.cells().all(str::is_empty);
        !(index == x || index == y || velocity.contains(&Some(index)) || unused)
    };
    let kept: Vec<bool> = (0..sheet.columns.len()).map(is_kept).collect();
    let read = |(index, kept): (usize, bool)| kept.then(|| sheet.optional_numbers(index));
    let numbers: Vec<_> = kept.into_iter().enumerate().map(read).collect();
    let Sheet { columns, mut warnings, .. } = sheet;
    let with_numbers = |(column, numbers): (Column, Option<_>)| match numbers? {
        Some(numbers) => Some(column.with_numbers(numbers)),
        None => Some(column),
    };
    table.columns = columns.into_iter().zip(numbers).filter_map(with_numbers).collect();
    if encoding.output_encoding() != encoding_rs::UTF_8
        && table.columns.iter().any(|column| !column.cells().chain([column.name()]).all(str::is_ascii))
    {
        warnings.push(format!(
            "the file is not UTF-8, so it is read as {}; if letters look wrong, save it as \"CSV UTF-8\"",
            encoding.name()
        ));
    }
    Ok(Parsed { table, warnings })
}

/// The text and its encoding. Excel's plain "CSV" is in the code page of its user's language, and does not say which.
fn decode(bytes: &[u8]) -> (Cow<'_, str>, &'static Encoding) {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    let (text, encoding, _) = detector.guess(None, Utf8Detection::Allow).decode(bytes);
    (text, encoding)
}

/// Reads positions to sample, as [`read_sites`] reads sites. A column `z`, or a third column of
/// numbers where there is no header, is their height.
///
/// # Errors
/// As [`read_sites`].
pub fn read_points(bytes: &[u8], columns: &CoordinateColumns) -> Result<Parsed<PointTable>, TableError> {
    let (text, _) = decode(bytes);
    let mut sheet = Sheet::read(&text, columns, 3)?;
    sheet.warnings.extend(
        sheet.layout.find("t").map(|_| "the column `t` is not read: all points share one time".to_owned()),
    );
    let [x, y] = sheet.positions()?;
    let z = sheet.layout.find("z").map(|index| sheet.numbers(index, None));
    Ok(Parsed { table: PointTable { x, y, z: z.transpose()? }, warnings: sheet.warnings })
}

impl TableError {
    fn at(text: &str, start: usize, problem: &str) -> Self {
        Self(format!("line {}: {problem}", records::line_at(text, start)))
    }
}
