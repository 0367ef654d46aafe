//! Tables of positions, as people save them from spreadsheets, GIS tools and scripts.

mod layout;
mod numbers;
mod records;
mod sheet;

use fractile::{CoordinateColumns, SiteTable};

pub use layout::usual_coordinates;
use sheet::Sheet;

/// What decoding leaves of bytes that are not UTF-8.
const LOST: char = char::REPLACEMENT_CHARACTER;

/// Excel's plain "CSV" is in the code page of its user's language, and does not say which.
const NOT_UTF_8: &str = "has lost letters, because the file is not UTF-8; save it as \"CSV UTF-8\"";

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
/// - The text is UTF-8, or UTF-16 with a byte order mark. Letters of another encoding are lost, with a warning.
/// - Fields are parted by commas, semicolons, tabs, bars or spaces, and may be quoted.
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
    let text = encoding_rs::UTF_8.decode(bytes).0;
    let mut sheet = Sheet::read(&text, columns, 2)?;
    let [x, y] = sheet.positions()?;
    let mut table = SiteTable::new(x, y);
    let velocity = [sheet.layout.find("vx"), sheet.layout.find("vy")];
    match velocity {
        [Some(vx), Some(vy)] => {
            table.velocity = Some([sheet.numbers(vx, Some(0.0))?, sheet.numbers(vy, Some(0.0))?]);
        }
        [None, None] => sheet.warn_of_twins(&table.x, &table.y),
        _ => return Err(TableError("sites that move need both a `vx` and a `vy` column".to_owned())),
    }
    for index in 0..sheet.columns.len() {
        let is_read = sheet.layout.coordinates.contains(&index) || velocity.contains(&Some(index));
        if !is_read {
            table.columns.extend(sheet.take_column(index));
        }
    }
    sheet.warn_of_lost_letters(&table.columns);
    Ok(Parsed { table, warnings: sheet.warnings })
}

/// Reads positions to sample, as [`read_sites`] reads sites. A column `z`, or a third column of
/// numbers where there is no header, is their height.
///
/// # Errors
/// As [`read_sites`].
pub fn read_points(bytes: &[u8], columns: &CoordinateColumns) -> Result<Parsed<PointTable>, TableError> {
    let text = encoding_rs::UTF_8.decode(bytes).0;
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
