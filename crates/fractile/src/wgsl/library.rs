//! WGSL declarations by name, and the linking of those that a shader needs.

use rustc_hash::{FxHashMap, FxHashSet};

use super::template::{COMMON_FILES, declarations};
use super::{Template, text};

#[derive(Debug)]
pub(crate) struct Library(FxHashMap<String, String>);

impl Library {
    /// Starts with the declarations that any shader may use.
    pub(crate) fn new() -> Self {
        let mut library = Self(FxHashMap::default());
        let shared = COMMON_FILES.into_iter().flat_map(declarations).filter(|text| !text.contains('$'));
        shared.for_each(|text| library.add(text.to_owned()));
        library
    }

    pub(crate) fn add(&mut self, declaration: String) {
        let code = declaration.lines().find(|line| !line.starts_with("//")).unwrap_or_default();
        // Attributes may come first, and a `var` ends in its address space.
        let start =
            ["fn ", "struct ", "const ", "> "].iter().find_map(|word| Some(code.find(word)? + word.len()));
        let name = code[start.unwrap_or(0)..].split([' ', '(', ':']).next().unwrap_or_default();
        self.0.insert(name.to_owned(), declaration);
    }

    pub(crate) fn instantiate(&mut self, template: &Template, name: &str) {
        template.declarations(name).for_each(|declaration| self.add(declaration));
    }

    /// `roots` and all that they refer to, each after what it needs, with `prefix` before every name.
    pub(crate) fn link(mut self, roots: &[String], prefix: &str) -> String {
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
