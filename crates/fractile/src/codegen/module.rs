//! One shader in the making: its functions, and the generators that they call.

use std::collections::BTreeSet;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::body::Body;
use crate::graph::{Id, Op};
use crate::wgsl::{Library, NoShader, Origin, Shader, Template, text};
use crate::{Error, Field};

/// A generator or table. It is written once, however often it is called.
#[derive(Debug)]
pub(super) struct Instance {
    pub(super) name: String,
    pub(super) shader: Arc<Shader>,
    /// The shader's template, with the flags of the outputs that have been read.
    pub(super) template: Template,
}

#[derive(Debug)]
pub(crate) struct Module {
    library: Library,
    /// What a tile's anchor adds to positions. Without it, positions are absolute.
    pub(super) origins: Option<Vec<Origin>>,
    pub(super) instances: Vec<Instance>,
    indices: FxHashMap<Op, usize>,
    /// The recipe's names for its numbers.
    pub(crate) labels: FxHashMap<Id, String>,
    /// How each param is read, and which are.
    pub(crate) params: Vec<String>,
    pub(crate) used_params: BTreeSet<usize>,
    /// Each field, and the name of its function.
    pub(crate) functions: Vec<(Field, String)>,
}

impl Module {
    pub(crate) fn new() -> Self {
        let (origins, instances, indices, labels, params, used_params, functions) = Default::default();
        Self { library: Library::new(), origins, instances, indices, labels, params, used_params, functions }
    }

    /// Adds `field` as a function of position, time and pixel, and gives its name.
    /// `role` goes before that, if it is taken.
    pub(crate) fn function(&mut self, field: &Field, role: &str) -> Result<String, Error> {
        // No keyword and no helper ends so.
        let mut name = format!("{}_at", text::stem(field.name()));
        while self.functions.iter().any(|(_, taken)| *taken == name) {
            name = format!("{role}_{name}");
        }
        let function = Body::write(self, field, &name)
            .map_err(|why| Error::Invalid(format!("`{field}` has no shader: {why}")))?;
        self.library.add(function);
        self.functions.push((field.clone(), name.clone()));
        Ok(name)
    }

    /// The index of the instance of the source or table that `op` runs. `describe` is called only the first time.
    pub(super) fn instance(
        &mut self,
        op: &Op,
        describe: impl FnOnce() -> Result<Shader, NoShader>,
    ) -> Result<usize, String> {
        if let Some(&index) = self.indices.get(op) {
            return Ok(index);
        }
        let shader = Arc::new(describe().map_err(|missing| missing.explain())?);
        let mut template = shader.template.clone();
        let index = self.instances.len();
        let is_tiled = self.origins.is_some();
        let [slot, pass] = if is_tiled { [", slot: i32", ", slot"] } else { [""; 2] };
        template.flag("tiled", is_tiled).set("slot", slot).set("pass", pass);
        self.instances.push(Instance { name: format!("{}{}", shader.name, index + 1), shader, template });
        self.indices.insert(op.clone(), index);
        Ok(index)
    }

    /// Adds the declarations of a template that is no generator's, such as the marcher.
    pub(crate) fn add(&mut self, template: &Template, name: &str) {
        self.library.instantiate(template, name);
    }

    /// Adds one declaration as it is.
    pub(crate) fn declare(&mut self, declaration: String) {
        self.library.add(declaration);
    }

    pub(crate) fn link(mut self, roots: &[String], prefix: &str) -> String {
        for Instance { name, template, .. } in &self.instances {
            self.library.instantiate(template, name);
        }
        self.library.link(roots, prefix)
    }
}
