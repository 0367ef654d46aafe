//! Tables of positions, as people save them from spreadsheets, GIS tools and scripts.

mod layout;
mod numbers;
mod records;
mod sheet;

use std::borrow::Cow;

use fractile::{CoordinateColumns, SiteTable};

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
/// - The text is UTF-8, UTF-16 with a byte order mark, or else Windows-1252. Fields are parted by
///   commas, semicolons, tabs, bars or spaces, and may be quoted.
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
    let (text, first_guess) = decode(bytes);
    let sheet = Sheet::read(&text, columns, 2)?;
    let [x, y] = sheet.layout.coordinates;
    let mut table = SiteTable::new(sheet.coordinate(0)?, sheet.coordinate(1)?);
    let velocity = [sheet.layout.find("vx"), sheet.layout.find("vy")];
    table.velocity = match velocity {
        [Some(vx), Some(vy)] => Some([sheet.numbers(vx, Some(0.0))?, sheet.numbers(vy, Some(0.0))?]),
        [None, None] => None,
        _ => return Err(TableError("sites that move need both a `vx` and a `vy` column".to_owned())),
    };
    let decimal = |index: usize| {
        let told_by = if sheet.layout.separator.byte == b';' { &[index][..] } else { &[x, y] };
        numbers::shown_by(sheet.columns[index].cells()).or_else(|| sheet.decimal(told_by))
    };
    let decimals: Vec<_> = (0..sheet.columns.len()).map(decimal).collect();
    let Sheet { columns, mut warnings, .. } = sheet;
    for (index, column) in columns.into_iter().enumerate() {
        let unused = column.name() == layout::unnamed(index) && column.cells().all(str::is_empty);
        if index == x || index == y || velocity.contains(&Some(index)) || unused {
            continue;
        }
        table.columns.push(match numbers::optional(&column, decimals[index]) {
            Some(numbers) => column.with_numbers(numbers),
            None => column,
        });
    }
    if let Some(start) = first_guess
        && table.columns.iter().any(|column| !column.cells().chain([column.name()]).all(str::is_ascii))
    {
        warnings.push(format!(
            "line {} is not UTF-8, so it is read as Western European; if letters look wrong, save the file as \"CSV UTF-8\"",
            records::line_at(&text, start)
        ));
    }
    Ok(Parsed { table, warnings })
}

/// The text, and where in it the first letter is that had to be guessed. What is not UTF-8 is taken
/// for Windows-1252, which Excel's plain "CSV" is in the Americas and western Europe.
fn decode(bytes: &[u8]) -> (Cow<'_, str>, Option<usize>) {
    let (text, encoding, has_errors) = encoding_rs::UTF_8.decode(bytes);
    if !has_errors || encoding != encoding_rs::UTF_8 {
        return (text, None);
    }
    drop(text);
    let (mut text, mut first_guess) = (String::with_capacity(bytes.len()), None);
    for chunk in bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes).utf8_chunks() {
        text += chunk.valid();
        first_guess.get_or_insert(text.len());
        text += &encoding_rs::WINDOWS_1252.decode_without_bom_handling(chunk.invalid()).0;
    }
    (text.into(), first_guess)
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
    let [x, y] = [0, 1].map(|axis| sheet.coordinate(axis));
    let z = sheet.layout.find("z").map(|index| sheet.numbers(index, None));
    Ok(Parsed { table: PointTable { x: x?, y: y?, z: z.transpose()? }, warnings: sheet.warnings })
}

impl TableError {
    fn at(text: &str, start: usize, problem: &str) -> Self {
        Self(format!("line {}: {problem}", records::line_at(text, start)))
    }
}
