//! Tables of positions, as people save them from spreadsheets, GIS tools and scripts.

mod layout;
mod numbers;
mod records;

use fractile::{Column, CoordinateColumns, SiteTable};

use layout::Layout;
use numbers::{Decimal, Reading};
use records::{Record, Records};

/// The most cells, blank ones included, that a table may have.
const MAX_CELLS: usize = 100_000_000;

/// Why a table could not be read. The text names the line and the cause.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct TableError(String);

/// A table, and what its user should be told about the reading of it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Read<T> {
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
/// - The text is UTF-8, or UTF-16 with a byte order mark. Fields are parted by commas, semicolons,
///   tabs, bars or spaces, and may be quoted.
/// - x and y are the `columns` asked for, or else those with their usual names in any letter case:
///   `x` and `y`, `longitude` and `latitude`, `lon` or `lng` and `lat`, `easting` and `northing`.
///   With no header, they are the only two columns of numbers.
/// - `vx` and `vy` are velocities. Other columns are kept.
/// - Numbers may have a decimal point or comma, and their thousands grouped.
/// - Empty rows, `#` comments and a title above the header are passed over.
///
/// # Errors
/// If a coordinate is missing or no number, or anything could be read in two ways.
pub fn read_sites(bytes: &[u8], columns: &CoordinateColumns) -> Result<Read<SiteTable>, TableError> {
    let (text, _, _) = encoding_rs::UTF_8.decode(bytes);
    let sheet = Sheet::read(&text, columns, 2)?;
    let [x, y] = sheet.layout.coordinates;
    let mut table = SiteTable::new(sheet.numbers(x, None)?, sheet.numbers(y, None)?);
    let velocity = [sheet.layout.find("vx"), sheet.layout.find("vy")];
    table.velocity = match velocity {
        [Some(vx), Some(vy)] => Some([sheet.numbers(vx, Some(0.0))?, sheet.numbers(vy, Some(0.0))?]),
        [None, None] => None,
        _ => return Err(TableError("sites that move need both a `vx` and a `vy` column".to_owned())),
    };
    let Sheet { columns, decimal, mut warnings, starts, .. } = sheet;
    for (index, column) in columns.into_iter().enumerate() {
        let unused = column.name() == layout::unnamed(index) && column.cells().all(str::is_empty);
        if index == x || index == y || velocity.contains(&Some(index)) || unused {
            continue;
        }
        if let Some(row) = column.cells().position(|cell| cell.contains(char::REPLACEMENT_CHARACTER)) {
            let line = records::line_at(&text, starts[row]);
            warnings.push(format!(
                "line {line} is not UTF-8, so letters of `{}` are lost: save it as \"CSV UTF-8\"",
                column.name()
            ));
        }
        table.columns.push(match numbers::optional(&column, decimal) {
            Some(numbers) => column.with_numbers(numbers),
            None => column,
        });
    }
    Ok(Read { table, warnings })
}

/// Reads positions to sample, as [`read_sites`] reads sites. A column `z`, or a third column of
/// numbers where there is no header, is their height.
///
/// # Errors
/// As [`read_sites`].
pub fn read_points(bytes: &[u8], columns: &CoordinateColumns) -> Result<Read<PointTable>, TableError> {
    let (text, _, _) = encoding_rs::UTF_8.decode(bytes);
    let sheet = Sheet::read(&text, columns, 3)?;
    let [x, y] = sheet.layout.coordinates.map(|index| sheet.numbers(index, None));
    let z = sheet.layout.find("z").map(|index| sheet.numbers(index, None));
    Ok(Read { table: PointTable { x: x?, y: y?, z: z.transpose()? }, warnings: sheet.warnings })
}

/// The cells of a table, still as text.
struct Sheet<'t> {
    text: &'t str,
    layout: Layout,
    columns: Vec<Column>,
    /// Where each row begins in the text.
    starts: Vec<usize>,
    /// How to read a number such as `1,234`, if the file shows it.
    decimal: Option<Decimal>,
    warnings: Vec<String>,
}

impl<'t> Sheet<'t> {
    fn read(text: &'t str, wanted: &CoordinateColumns, most_dimensions: usize) -> Result<Self, TableError> {
        let layout = Layout::find_in(text, wanted, most_dimensions)?;
        let columns = layout.names.iter().map(Column::new).collect();
        let mut sheet =
            Self { text, layout, columns, starts: Vec::new(), decimal: None, warnings: Vec::new() };
        let (mut records, mut record) =
            (Records::new(text, sheet.layout.body, sheet.layout.separator), Record::default());
        // A line with one cell and no position is a note if it ends the table, and a mistake if not.
        let mut note = None;
        while records.read(&mut record) {
            if let Some(problem) = sheet.misfit(&record) {
                return Err(sheet.error(record.start, &problem));
            }
            let placed = sheet.layout.coordinates.iter().any(|&index| numbers::is_number(record.cell(index)));
            match (placed, note) {
                (false, _) if record.cell(0).starts_with('#') || sheet.layout.is_header(&record) => {}
                (false, _) if record.filled() == 1 => note = note.or(Some(record.start)),
                (_, Some(start)) => return Err(sheet.error(start, "this row has no position")),
                (_, None) => {
                    sheet
                        .columns
                        .iter_mut()
                        .enumerate()
                        .for_each(|(index, column)| column.push(record.cell(index)));
                    sheet.starts.push(record.start);
                }
            }
        }
        if sheet.starts.is_empty() {
            return Err(TableError("there are no rows of positions under the header".to_owned()));
        }
        let note =
            note.map(|start| sheet.error(start, "this has no position, and was taken for a closing note").0);
        sheet.warnings.extend(note);
        let [x, y] = sheet.layout.coordinates.map(|index| sheet.columns[index].cells());
        sheet.decimal = numbers::shown_by(x.chain(y))
            .or_else(|| numbers::shown_by(sheet.columns.iter().flat_map(Column::cells)))
            .or_else(|| {
                numbers::usual(
                    sheet.layout.separator,
                    &sheet.layout.coordinates.map(|index| &sheet.columns[index]),
                )
            });
        Ok(sheet)
    }

    fn misfit(&self, record: &Record) -> Option<String> {
        let (found, expected) = (record.width(), self.columns.len());
        if record.has_open_quote {
            Some("a quote is never closed".to_owned())
        } else if found > expected && !record.cell(0).starts_with('#') {
            Some(format!(
                "there are {found} fields here and {expected} above; quote any field that holds the separator"
            ))
        } else {
            (self.starts.len() * expected > MAX_CELLS)
                .then(|| format!("the table is past the limit of {MAX_CELLS} cells"))
        }
    }

    /// A column in which every cell is a finite number, or is `blank`.
    fn numbers(&self, index: usize, blank: Option<f64>) -> Result<Vec<f64>, TableError> {
        let column = &self.columns[index];
        let number = |(cell, &start): (&str, &usize)| {
            let (name, shown) = (column.name(), layout::brief(cell));
            let problem = match (numbers::read(cell).settle(self.decimal), blank) {
                (Reading::Plain(number) | Reading::Shows(number, _), _) => return Ok(number),
                (_, Some(blank)) if cell.is_empty() => return Ok(blank),
                _ if cell.is_empty() => format!("`{name}` is empty"),
                (Reading::Either { point, comma }, _) => {
                    format!(
                        "`{name}` is {shown}, which could be {point} or {comma}; write it as one of those"
                    )
                }
                (Reading::None, _) => {
                    format!("`{name}` is \"{shown}\", which is not a finite decimal number")
                }
            };
            Err(self.error(start, &problem))
        };
        column.cells().zip(&self.starts).map(number).collect()
    }

    fn error(&self, start: usize, problem: &str) -> TableError {
        TableError::at(self.text, start, problem)
    }
}

impl TableError {
    fn at(text: &str, start: usize, problem: &str) -> Self {
        Self(format!("line {}: {problem}", records::line_at(text, start)))
    }
}
