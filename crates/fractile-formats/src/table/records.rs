//! The rows of delimited text that are not empty.

use csv::{Reader, ReaderBuilder, StringRecord};

#[derive(Default)]
pub(super) struct Record {
    cells: StringRecord,
    /// Where it begins in the text.
    pub(super) start: usize,
    /// Where the next begins.
    pub(super) end: usize,
    /// A quote was opened and ran on over other lines to the end of the text.
    pub(super) has_open_quote: bool,
}

impl Record {
    /// A cell without the space around it. Past the last, it is empty.
    pub(super) fn cell(&self, index: usize) -> &str {
        let cell = self.cells.get(index).unwrap_or_default().trim();
        // Quotes that follow a space are not seen as quotes until the space is gone.
        cell.strip_prefix('"')
            .and_then(|cell| cell.strip_suffix('"'))
            .filter(|cell| !cell.contains('"'))
            .unwrap_or(cell)
    }

    pub(super) fn cells(&self) -> impl DoubleEndedIterator<Item = &str> + ExactSizeIterator {
        (0..self.cells.len()).map(|index| self.cell(index))
    }

    /// How many cells there are, up to the last that is not empty.
    pub(super) fn width(&self) -> usize {
        self.cells().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1)
    }

    pub(super) fn filled(&self) -> usize {
        self.cells().filter(|cell| !cell.is_empty()).count()
    }
}

pub(super) struct Records<'t> {
    text: &'t str,
    from: usize,
    separator: u8,
    reader: Reader<&'t [u8]>,
}

impl<'t> Records<'t> {
    /// The records of `text` from byte `from` on. A run of spaces is one separator.
    pub(super) fn new(text: &'t str, from: usize, separator: u8) -> Self {
        let reader = ReaderBuilder::new()
            .delimiter(separator)
            .has_headers(false)
            .flexible(true)
            .from_reader(&text.as_bytes()[from..]);
        Self { text, from, separator, reader }
    }

    /// Reads the next record, if there is one.
    pub(super) fn read(&mut self, record: &mut Record) -> bool {
        loop {
            record.start = self.offset();
            // Text in memory is valid and rows may differ in length, which leaves no error to meet.
            if !self.reader.read_record(&mut record.cells).unwrap_or(false) {
                return false;
            }
            record.end = self.offset();
            if self.separator == b' ' {
                let mut cells: Vec<String> =
                    record.cells.iter().filter(|cell| !cell.is_empty()).map(String::from).collect();
                // The `#` that scripts put before a header is no column.
                if cells.len() > 1 && cells[0] == "#" {
                    cells.remove(0);
                    cells[0].insert(0, '#');
                }
                record.cells = cells.into();
            }
            let raw = self.text[record.start..record.end].trim();
            record.has_open_quote = record.end == self.text.len()
                && raw.contains(['\n', '\r'])
                && raw.matches('"').count() % 2 == 1;
            if record.width() > 0 {
                return true;
            }
        }
    }

    fn offset(&self) -> usize {
        self.from + self.reader.position().byte() as usize
    }
}

/// The number, from 1, of the first line at or after byte `start` that is not blank.
pub(super) fn line_at(text: &str, start: usize) -> usize {
    let before = &text[..text.len() - text[start..].trim_start_matches(['\r', '\n']).len()];
    1 + before.matches(['\r', '\n']).count() - before.matches("\r\n").count()
}
