//! One shader in the making: its functions, and the generators that they call.

use std::collections::BTreeSet;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::code::float_type;
use super::{functions, generators};
use crate::graph::outline::Outline;
use crate::graph::{Input, Op};
use crate::wgsl::{Arguments, Library, Names, Origin, Section, Shader, Template, text};
use crate::{Error, Field};

/// A generator or table. It is written once, however often it is called.
#[derive(Clone, Debug)]
pub(super) struct Instance {
    pub(super) shader: Arc<Shader>,
    /// Which of t and pixel it is passed, if it is on a lattice.
    pub(super) moment: Vec<Input>,
    /// The call that made it.
    remark: Option<String>,
    /// The name that the recipe has for it.
    name: Option<String>,
    family: usize,
    /// Where its layers start in its family's tables.
    first_layer: usize,
}

/// The declarations of one template. Generators that differ only in the rows of their tables share them.
#[derive(Clone, Debug)]
struct Family {
    name: String,
    /// The first member's shader.
    shader: Arc<Shader>,
    /// That shader's template, with every member's rows, and the flags of the outputs that have been read.
    template: Template,
    layers: usize,
}

#[derive(Clone, Debug)]
pub(crate) struct Module {
    library: Library,
    prefix: String,
    /// What a tile's anchor adds to positions. Without it, positions are absolute.
    pub(super) origins: Option<Vec<Origin>>,
    pub(super) instances: Vec<Instance>,
    families: Vec<Family>,
    indices: FxHashMap<Op, usize>,
    /// The names of the recipe's functions and structs.
    own_names: Names,
    /// The name that each of those got, by the name that it asked for and the rest of its declaration.
    own: FxHashMap<(String, String), String>,
    /// How each param is read, and which are.
    pub(crate) params: Vec<String>,
    pub(crate) used_params: BTreeSet<usize>,
    /// Each field, and the name of its function.
    pub(crate) functions: Vec<(Field, String)>,
}

impl Module {
    /// Every name that it declares will start with `prefix`.
    pub(crate) fn new(prefix: &str) -> Self {
        let (origins, instances, families, indices, own, params, used_params, functions) = Default::default();
        let (library, own_names, prefix) = (Library::new(), Names::new(prefix), prefix.to_owned());
        Self {
            library,
            prefix,
            origins,
            instances,
            families,
            indices,
            own_names,
            own,
            params,
            used_params,
            functions,
        }
    }

    /// Adds `field` as a function of position, time and pixel, and gives its name.
    /// `role` goes before that, if it is taken.
    pub(crate) fn function(&mut self, field: &Field, role: &str) -> Result<String, Error> {
        // No keyword and no helper ends so.
        let mut name = format!("{}_at", text::stem(field.name()));
        while self.functions.iter().any(|(_, taken)| *taken == name) {
            name = format!("{role}_{name}");
        }
        let function = functions::write_field(self, field, &name)
            .map_err(|why| Error::Invalid(format!("`{field}` has no shader: {why}")))?;
        self.library.add_to(Section::Recipe, function);
        self.functions.push((field.clone(), name.clone()));
        Ok(name)
    }

    /// The names of one function's variables, of which none is taken yet.
    pub(super) fn local_names(&self) -> Names {
        Names::new(&self.prefix)
    }

    /// Declares a function or a struct of the recipe, unless an equal one is there, and gives its name. `lead` is all
    /// that comes before the name, and `rest` all that follows it.
    pub(super) fn declare_own(&mut self, section: Section, lead: &str, name: &str, rest: &str) -> String {
        let named = self.own.entry((name.to_owned(), rest.to_owned())).or_insert_with(|| {
            let name = self.own_names.global(name);
            self.library.add_to(section, format!("{lead} {name}{rest}"));
            name
        });
        named.clone()
    }

    /// The index of the instance of the source or table that `op` runs.
    pub(super) fn instance(&mut self, op: &Op, outline: Option<&Outline>) -> Result<usize, String> {
        if let Some(&index) = self.indices.get(op) {
            return Ok(index);
        }
        let shader = match op {
            Op::Sample(source) => source.shader(),
            Op::Lookup(table) => table.shader(),
            _ => unreachable!("only sources and tables are called"),
        };
        let shader = Arc::new(shader.map_err(|missing| missing.explain())?);
        let (family, first_layer) = self.join_family(&shader);
        let remark = outline.and_then(|outline| outline.remarks.get(op)).map(|remark| text::remark(remark));
        let name = outline.and_then(|outline| outline.generator_names.get(op)).cloned();
        self.instances.push(Instance {
            shader,
            moment: generators::moment(op),
            remark,
            name,
            family,
            first_layer,
        });
        self.indices.insert(op.clone(), self.instances.len() - 1);
        Ok(self.instances.len() - 1)
    }

    /// The family of a new generator, and where its layers start in that family's tables.
    fn join_family(&mut self, shader: &Arc<Shader>) -> (usize, usize) {
        let layers =
            if let Arguments::Lattice(lattice) = &shader.arguments { lattice.plan.layers.len() } else { 0 };
        let is_kin =
            |family: &Family| shader.kinship().is_some() && family.shader.kinship() == shader.kinship();
        if let Some(index) = self.families.iter().position(is_kin) {
            let family = &mut self.families[index];
            family.template.add_rows_of(&shader.template);
            family.layers += layers;
            return (index, family.layers - layers);
        }
        let mut template = shader.template.clone();
        let is_tiled = self.origins.is_some();
        let [slot, pass] = if is_tiled { [", slot: i32", ", slot"] } else { [""; 2] };
        template.flag("tiled", is_tiled).set("slot", slot).set("pass", pass);
        let number = 1 + self.families.iter().filter(|family| family.shader.name == shader.name).count();
        self.families.push(Family {
            name: format!("{}{number}", shader.name),
            shader: shader.clone(),
            template,
            layers,
        });
        (self.families.len() - 1, 0)
    }

    pub(super) fn set_flags(&mut self, instance: usize, flags: &[&'static str]) {
        let template = &mut self.families[self.instances[instance].family].template;
        for flag in flags {
            template.flag(flag, true);
        }
    }

    /// The function of its template that a generator is called by.
    pub(super) fn entry_point(&self, instance: usize) -> String {
        let Instance { shader, family, .. } = &self.instances[instance];
        format!("{}{}", self.families[*family].name, shader.function)
    }

    /// The function that runs a generator with no lattice. It is a short one under the recipe's call, if that is known.
    pub(super) fn described_entry_point(&mut self, instance: usize) -> String {
        let (Instance { shader, remark, name, .. }, entry_point) =
            (self.instances[instance].clone(), self.entry_point(instance));
        let (Arguments::Inputs([position]), Some(remark)) = (&shader.arguments, remark) else {
            return entry_point;
        };
        let rest = format!(
            "(p: {}) -> {} {{\n    return {entry_point}(p);\n}}",
            float_type(position.len()),
            shader.returns
        );
        self.declare_own(
            Section::Generators,
            &format!("// {remark}\nfn"),
            &name.unwrap_or(shader.name.to_owned()),
            &rest,
        )
    }

    /// A short function that runs a generator on a lattice, and takes only what that reads. A plain one gives only
    /// the first output.
    pub(super) fn wrapper(&mut self, instance: usize, is_plain: bool) -> String {
        let Instance { shader, moment, remark, name, first_layer, .. } = self.instances[instance].clone();
        let Arguments::Lattice(lattice) = &shader.arguments else {
            unreachable!("only lattices have wrappers")
        };
        let mut parameters = format!("p: {}", float_type(lattice.plan.dims));
        let mut arguments = ["vec3(p, 0.0, 0.0)", "vec3(p, 0.0)", "p"][lattice.plan.dims - 1].to_owned();
        for (input, name) in [(Input::T, "t"), (Input::Pixel, "pixel")] {
            if moment.contains(&input) {
                parameters += &format!(", {name}: f32");
            }
            arguments += &format!(", {}", if moment.contains(&input) { name } else { "0.0" });
        }
        if lattice.kinship.is_some() {
            arguments += &format!(", {first_layer}, {}", first_layer + lattice.plan.layers.len() - 1);
        }
        if self.origins.is_some() {
            parameters += ", slot: i32";
            arguments += &format!(", slot - {first_layer}");
        }
        let (returns, member) = if is_plain { ("f32", ".w") } else { (shader.returns, "") };
        let rest = format!(
            "({parameters}) -> {returns} {{\n    return {}_sample({arguments}){member};\n}}",
            self.entry_point(instance)
        );
        let size = if lattice.landmark.is_some() {
            "listed".to_owned()
        } else {
            format!("{:.0}", lattice.plan.layers[0].size)
        };
        let name = name.unwrap_or_else(|| format!("{}_{size}", shader.name));
        let comment = remark.map(|remark| format!("// {remark}\n")).unwrap_or_default();
        self.declare_own(Section::Generators, &format!("{comment}fn"), &name, &rest)
    }

    /// Adds the declarations of a template that is no generator's, such as the marcher.
    pub(crate) fn add(&mut self, template: &Template, name: &str) {
        self.library.instantiate(template, name);
    }

    /// Adds one declaration as it is.
    pub(crate) fn declare(&mut self, declaration: String) {
        self.library.add(declaration);
    }

    pub(crate) fn link(mut self, roots: &[String]) -> String {
        for Family { name, template, .. } in &self.families {
            self.library.instantiate(template, name);
        }
        self.library.link(roots, &self.prefix)
    }
}
