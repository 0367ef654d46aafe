//! WGSL declarations by name, and the linking of those that a shader needs.

use rustc_hash::FxHashMap;

use super::names::{GLOBAL_MARK, LOCAL_MARK};
use super::template::{COMMON_FILES, declarations};
use super::{Template, text};

/// The parts of a shader, in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Section {
    Helpers,
    Generators,
    Recipe,
}

/// The comment above each section.
const HEADINGS: [&str; 3] = [
    "// ---- Helpers, which make the same world as fractile does on the CPU ----",
    "// ---- The recipe's generators. To make one twice as large, halve its position ----",
    "// ---- The recipe ----",
];

#[derive(Clone, Debug, Default)]
pub(crate) struct Library(FxHashMap<String, (Section, String)>);

impl Library {
    /// Starts with the declarations that any shader may use.
    pub(crate) fn new() -> Self {
        let mut library = Self::default();
        let shared = COMMON_FILES.into_iter().flat_map(declarations).filter(|text| !text.contains('$'));
        shared.for_each(|text| library.add(text.to_owned()));
        library
    }

    pub(crate) fn add(&mut self, declaration: String) {
        self.add_to(Section::Helpers, declaration);
    }

    pub(crate) fn add_to(&mut self, section: Section, declaration: String) {
        self.0.insert(name_of(&declaration).to_owned(), (section, declaration));
    }

    pub(crate) fn instantiate(&mut self, template: &Template, name: &str) {
        template.declarations(name).for_each(|declaration| self.add(declaration));
    }

    /// `roots` and all that they refer to, each after what it needs, with `prefix` before every name.
    pub(crate) fn link(self, roots: &[String], prefix: &str) -> String {
        let mut linker =
            Linker { library: &self, prefix, taken: FxHashMap::default(), sections: Default::default() };
        roots.iter().for_each(|root| drop(linker.take(root)));
        let sections =
            HEADINGS.into_iter().zip(linker.sections).filter(|(_, declarations)| !declarations.is_empty());
        sections
            .map(|(heading, declarations)| format!("{heading}\n\n{}\n", declarations.join("\n\n")))
            .collect::<Vec<_>>()
            .join("\n")
    }
}

fn name_of(declaration: &str) -> &str {
    let code = declaration.lines().find(|line| !line.starts_with("//")).unwrap_or_default();
    // Attributes may come first, and a `var` ends in its address space.
    let start =
        ["fn ", "struct ", "const ", "> "].iter().find_map(|word| Some(code.find(word)? + word.len()));
    code[start.unwrap_or(0)..].split([' ', '(', ':']).next().unwrap_or_default()
}

struct Linker<'l> {
    library: &'l Library,
    prefix: &'l str,
    /// Where each declaration went. One that refers to a later section, as the marcher does, goes there too.
    taken: FxHashMap<&'l str, Section>,
    sections: [Vec<String>; 3],
}

impl Linker<'_> {
    /// Links the declaration of this name, if there is one. It gives its final name and its section.
    fn take(&mut self, name: &str) -> Option<(String, Section)> {
        let (name, &(mut section, ref declaration)) = self.library.0.get_key_value(name)?;
        if !self.taken.contains_key(&**name) {
            self.taken.insert(name, section);
            let renamed = text::rename(declaration, |word| match word.strip_prefix(LOCAL_MARK) {
                Some(local) => Some(local.to_owned()),
                None => self
                    .take(word)
                    .inspect(|&(_, needed)| section = section.max(needed))
                    .map(|(name, _)| name),
            });
            self.taken.insert(name, section);
            self.sections[section as usize].push(renamed);
        }
        Some((format!("{}{}", self.prefix, self.final_name(name)), self.taken[&**name]))
    }

    /// A helper gives way to a function of the recipe that has its name.
    fn final_name(&self, name: &str) -> String {
        if let Some(own) = name.strip_prefix(GLOBAL_MARK) {
            return own.to_owned();
        }
        let mut name = name.to_owned();
        while self.library.0.contains_key(&format!("{GLOBAL_MARK}{name}")) {
            name += "_helper";
        }
        name
    }
}
