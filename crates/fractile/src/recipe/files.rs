//! A recipe and the files that it brings in with `use`, as one list of statements.

use std::sync::Arc;

use super::parser;
use super::scope::RECIPE;
use super::syntax::{Statement, Use};
use crate::data::diagnostic::{Fault, Text};
use crate::data::suggest::brief;
use crate::functions::LoadedInputs;
use crate::{ErrorKind, limits};

/// The texts of a recipe. A file's number is its index, and the recipe's own text comes first.
#[derive(Clone, Debug)]
pub(super) struct Files {
    texts: Vec<Text>,
    /// What the names of each file's params start with, such as `stone.` for a file that was first used `as stone`.
    prefixes: Vec<String>,
}

/// A statement of one file.
pub(super) struct Step {
    pub(super) file: usize,
    pub(super) statement: Statement,
    /// For a `use`, the number of the file that it names.
    pub(super) used: usize,
}

impl Files {
    pub(super) fn new(recipe: Text) -> Self {
        Self { texts: vec![recipe], prefixes: vec![String::new()] }
    }

    pub(super) fn recipe(&self) -> &Text {
        &self.texts[RECIPE]
    }

    pub(super) fn used(&self) -> &[Text] {
        &self.texts[RECIPE + 1..]
    }

    /// Where the spans of a further text may start.
    pub(super) fn end(&self) -> usize {
        self.texts[self.texts.len() - 1].end()
    }

    /// The name by which a user sets the param `name` of a file.
    pub(super) fn param_name(&self, file: usize, name: &str) -> String {
        format!("{}{name}", self.prefixes[file])
    }

    /// The path from the recipe's folder of what `file` calls `path`. Paths that are the same but for `.`, `..` and
    /// their kind of slash come out alike, so a file is read once however it is reached.
    pub(super) fn resolve(&self, file: usize, path: &str) -> String {
        let path = path.replace('\\', "/");
        let is_absolute = path.starts_with('/') || path.get(1..3) == Some(":/");
        let own = if file == RECIPE || is_absolute { "" } else { &self.texts[file].name };
        let joined = format!("{}{path}", own.trim_end_matches(|letter| letter != '/'));
        let mut parts: Vec<&str> = Vec::new();
        for part in joined.split('/') {
            match (part, parts.last()) {
                (".", _) => {}
                ("..", Some(&folder)) if !matches!(folder, "" | "..") => drop(parts.pop()),
                _ => parts.push(part),
            }
        }
        parts.join("/")
    }

    /// Parses the recipe and all that it uses. A file's statements come just before the first `use` of it.
    pub(super) fn load(&mut self, inputs: &mut LoadedInputs) -> Result<Vec<Step>, Fault> {
        let mut steps = Vec::new();
        self.load_last(&mut vec![RECIPE], inputs, &mut steps)?;
        Ok(steps)
    }

    /// `chain` holds the files that are being loaded, each of which uses the next.
    fn load_last(
        &mut self,
        chain: &mut Vec<usize>,
        inputs: &mut LoadedInputs,
        steps: &mut Vec<Step>,
    ) -> Result<(), Fault> {
        let file = chain[chain.len() - 1];
        for statement in parser::statements(&self.texts[file])? {
            let mut used = file;
            if let Statement::Use(statement) = &statement {
                let name = self.resolve(file, &statement.path.text);
                used = self
                    .used()
                    .iter()
                    .position(|text| text.name == name)
                    .map_or(self.texts.len(), |index| index + 1);
                self.check_chain(chain, used, statement)?;
                if used == self.texts.len() {
                    self.read(file, name, statement, inputs)?;
                    chain.push(used);
                    self.load_last(chain, inputs, steps)?;
                    chain.pop();
                }
            }
            steps.push(Step { file, statement, used });
        }
        Ok(())
    }

    fn check_chain(&self, chain: &[usize], used: usize, statement: &Use) -> Result<(), Fault> {
        let span = statement.path.span;
        if let Some(start) = chain.iter().position(|&file| file == used) {
            let names: Vec<String> = chain[start..]
                .iter()
                .chain([&used])
                .map(|&file| format!("\"{}\"", brief(&self.texts[file].name)))
                .collect();
            let help = "move what both files need into a third";
            return Err(span
                .fault(format!("these files use each other in a cycle: {}", names.join(" uses ")))
                .hint(help));
        }
        if chain.len() > limits::USE_NESTING {
            let message = format!("files use one another more than {} deep", limits::USE_NESTING);
            return Err(span.fault(message).of_kind(ErrorKind::Limit));
        }
        Ok(())
    }

    /// Adds the text of the file `name`, which a statement of `user` asks for.
    fn read(
        &mut self,
        user: usize,
        name: String,
        statement: &Use,
        inputs: &mut LoadedInputs,
    ) -> Result<(), Fault> {
        let span = statement.path.span;
        let past = |what: String| {
            Err(span.fault(format!("this is past the limit of {what}")).of_kind(ErrorKind::Limit))
        };
        if self.used().len() == limits::USED_FILES {
            return past(format!("{} used files", limits::USED_FILES));
        }
        let content: Arc<str> =
            inputs.recipe(&name).map_err(|error| span.fault(error.to_string()).of_kind(ErrorKind::Input))?;
        if content.len() > limits::TEXT_BYTES {
            return past(format!("{} bytes in a file", limits::TEXT_BYTES));
        }
        if content.len() + self.used().iter().map(|text| text.content.len()).sum::<usize>()
            > limits::USED_BYTES
        {
            return past(format!("{} bytes in all used files", limits::USED_BYTES));
        }
        if content.contains('\0') {
            let help = "a recipe reads heights with `raster`, and sites with `sites`";
            return Err(span
                .fault("this file is not text, so it is no recipe")
                .of_kind(ErrorKind::Input)
                .hint(help));
        }
        let alias = statement.alias.as_ref().map(|alias| format!("{}.", alias.text)).unwrap_or_default();
        self.prefixes.push(format!("{}{alias}", self.prefixes[user]));
        let used_at = self.texts[user].used_at.or(Some(span));
        self.texts.push(Text { name, content, base: self.end(), used_at });
        Ok(())
    }
}
