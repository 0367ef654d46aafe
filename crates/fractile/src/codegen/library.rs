//! WGSL declarations by name, and the linking of those that a shader needs.
//!
//! In a `.wgsl` file, blank lines part the declarations. One whose name starts with `$name` is written out for
//! each generator: `$word` is replaced, a line that ends in `// if a b` is kept only where all of those flags
//! are set, and one that ends in `// unless a b` only where none is.

use rustc_hash::{FxHashMap, FxHashSet};

use super::text;

const LATTICE: &str = include_str!("wgsl/lattice.wgsl");
const TILE: &str = include_str!("wgsl/tile.wgsl");

/// What one generator fills a file's declarations in with.
#[derive(Clone, Debug)]
pub(crate) struct Template {
    files: Vec<&'static str>,
    flags: Vec<&'static str>,
    values: Vec<(&'static str, String)>,
    tables: Vec<String>,
}

macro_rules! files {
    ($($(#[$doc:meta])* $constant:ident = $file:literal;)*) => {
        impl Template {
            $($(#[$doc])* pub(crate) const $constant: &str = include_str!(concat!("wgsl/", $file));)*
        }

        const FILES: &[&str] = &[include_str!("wgsl/maths.wgsl"), LATTICE, TILE, $(Template::$constant),*];
    };
}

files! {
    IDS = "ids.wgsl";
    MAP = "map.wgsl";
    MARCH = "march.wgsl";
    NOISE = "noise.wgsl";
    REGIONS = "regions.wgsl";
    SETS = "sets.wgsl";
    TABLES = "tables.wgsl";
    TERRAIN = "terrain.wgsl";
}

impl Template {
    pub(crate) fn new(file: &'static str) -> Self {
        Self { files: vec![LATTICE, TILE, file], flags: Vec::new(), values: Vec::new(), tables: Vec::new() }
    }

    pub(crate) fn flag(&mut self, flag: &'static str, is_set: bool) -> &mut Self {
        self.flags.extend(is_set.then_some(flag));
        self
    }

    /// The value may itself hold `$name`.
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
        let rows: Vec<String> = rows.into_iter().collect();
        let lines: String = rows.chunks(2).map(|pair| format!("    {},\n", pair.join(", "))).collect();
        self.tables.push(format!("const $name_{table} = array<{of}, {}>(\n{lines});", rows.len()));
        self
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

#[derive(Debug)]
pub(super) struct Library(FxHashMap<String, String>);

impl Library {
    /// With all the declarations that generators share.
    pub(super) fn new() -> Self {
        let mut library = Self(FxHashMap::default());
        let shared = FILES.iter().flat_map(|file| declarations(file)).filter(|text| !text.contains('$'));
        shared.for_each(|text| library.add(text.to_owned()));
        library
    }

    pub(super) fn add(&mut self, declaration: String) {
        let code = declaration.lines().find(|line| !line.starts_with("//")).unwrap_or_default();
        // Attributes may come first, and a `var` ends in its address space.
        let start =
            ["fn ", "struct ", "const ", "> "].iter().find_map(|word| Some(code.find(word)? + word.len()));
        let name = code[start.unwrap_or(0)..].split([' ', '(', ':']).next().unwrap_or_default();
        self.0.insert(name.to_owned(), declaration);
    }

    pub(super) fn instantiate(&mut self, template: &Template, name: &str) {
        let own = template.files.iter().flat_map(|file| declarations(file)).filter(|text| text.contains('$'));
        for declaration in own.chain(template.tables.iter().map(String::as_str)) {
            self.add(template.filled(declaration, name));
        }
    }

    /// `roots` and all that they refer to, each after what it needs, with `prefix` before every name.
    pub(super) fn link(mut self, roots: &[String], prefix: &str) -> String {
        let (names, mut linked) = (self.0.keys().cloned().collect(), Vec::new());
        roots.iter().for_each(|root| self.take(root, &names, prefix, &mut linked));
        linked.join("\n\n") + "\n"
    }

    fn take(&mut self, name: &str, names: &FxHashSet<String>, prefix: &str, linked: &mut Vec<String>) {
        let Some(declaration) = self.0.remove(name) else { return };
        let renamed = text::rename(&declaration, |word| {
            self.take(names.get(word)?, names, prefix, linked);
            Some(format!("{prefix}{word}"))
        });
        linked.push(renamed);
    }
}

fn declarations(file: &str) -> impl Iterator<Item = &str> {
    file.split("\n\n").map(str::trim_end)
}
