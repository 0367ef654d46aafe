//! A WGSL file with holes, and what one generator fills them in with.
//!
//! Blank lines separate the declarations of a file. A declaration with no `$` in it is shared, and is
//! written once. Any other is written out for each generator, by these rules:
//!
//! - `$name` becomes the generator's own name, such as `perlin1`.
//! - Any other `$word` becomes the value that was [set](Template::set) for it.
//! - A line that ends in `// if a b` is kept only if all of those [flags](Template::flag) are set.
//! - A line that ends in `// unless a b` is kept only if none of them is.

/// Every template may use the declarations of these, and fills in their holes too.
pub(super) const COMMON_FILES: [&str; 4] = [
    include_str!("maths.wgsl"),
    include_str!("ids.wgsl"),
    include_str!("lattice.wgsl"),
    include_str!("tile.wgsl"),
];

#[derive(Clone, Debug)]
pub(crate) struct Template {
    file: &'static str,
    flags: Vec<&'static str>,
    values: Vec<(&'static str, String)>,
    tables: Vec<Table>,
}

/// A constant array.
#[derive(Clone, Debug)]
struct Table {
    name: String,
    of: String,
    rows: Vec<String>,
}

impl Table {
    fn declaration(&self) -> String {
        const WIDTH: usize = 112;
        let longest = self.rows.iter().map(String::len).max().unwrap_or(0);
        let lines: String = self
            .rows
            .chunks((WIDTH / (longest + 2)).max(1))
            .map(|rows| format!("    {},\n", rows.join(", ")))
            .collect();
        format!("const $name_{} = array<{}, {}>(\n{lines});", self.name, self.of, self.rows.len())
    }
}

impl Template {
    /// `file` is the text of a `.wgsl` file.
    pub(crate) fn new(file: &'static str) -> Self {
        Self { file, flags: Vec::new(), values: Vec::new(), tables: Vec::new() }
    }

    /// Sets a flag if `is_set`. A flag that has been set stays set.
    pub(crate) fn flag(&mut self, flag: &'static str, is_set: bool) -> &mut Self {
        self.flags.extend(is_set.then_some(flag));
        self
    }

    /// Gives `$word` a value, in place of any earlier one. The value may itself hold `$name`.
    pub(crate) fn set(&mut self, word: &'static str, value: impl ToString) -> &mut Self {
        self.values.push((word, value.to_string()));
        self
    }

    /// Adds the constant array `$name_{table}`.
    pub(crate) fn table(
        &mut self,
        table: &str,
        of: &str,
        rows: impl IntoIterator<Item = String>,
    ) -> &mut Self {
        self.tables.push(Table {
            name: table.to_owned(),
            of: of.to_owned(),
            rows: rows.into_iter().collect(),
        });
        self
    }

    /// Adds the rows of another template's tables, which are the same tables, to the ends of these.
    pub(crate) fn add_rows_of(&mut self, other: &Self) {
        self.tables
            .iter_mut()
            .zip(&other.tables)
            .for_each(|(table, more)| table.rows.extend_from_slice(&more.rows));
    }

    /// Its own declarations and the common ones, written out for the generator `name`.
    pub(super) fn declarations(&self, name: &str) -> impl Iterator<Item = String> {
        let files = COMMON_FILES.into_iter().chain([self.file]);
        let declarations =
            files.flat_map(declarations).map(str::to_owned).chain(self.tables.iter().map(Table::declaration));
        declarations.map(move |text| if text.contains('$') { self.filled(&text, name) } else { text })
    }

    fn filled(&self, declaration: &str, name: &str) -> String {
        let is_set = |flag: &str| self.flags.contains(&flag);
        let kept = declaration.lines().filter_map(|line| {
            match (line.split_once(" // if "), line.split_once(" // unless ")) {
                (Some((code, flags)), _) => flags.split(' ').all(is_set).then_some(code),
                (_, Some((code, flags))) => (!flags.split(' ').any(is_set)).then_some(code),
                _ => Some(line),
            }
        });
        let kept = kept.collect::<Vec<_>>().join("\n");
        let mut pieces = kept.split('$');
        let mut filled = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            let (word, rest) =
                piece.split_at(piece.find(|c: char| !c.is_ascii_lowercase()).unwrap_or(piece.len()));
            match self.values.iter().rfind(|(known, _)| *known == word) {
                Some((_, value)) => filled.push_str(value),
                None => filled.extend(["$", word]),
            }
            filled.push_str(rest);
        }
        filled.replace("$name", name)
    }
}

pub(super) fn declarations(file: &str) -> impl Iterator<Item = &str> {
    file.split("\n\n").map(str::trim_end)
}
