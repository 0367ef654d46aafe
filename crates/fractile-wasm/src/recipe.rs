//! The `Recipe` class, and what it knows without sampling.

use std::cell::{OnceCell, RefCell};
use std::collections::BTreeMap;
use std::sync::Arc;

use fractile::{Diagnostic, Field, FieldKind, FieldSet, Param, RecipeBuilder, TileCache};
use fractile_formats::FetchedFiles;
use serde_json::json;
use wasm_bindgen::prelude::*;

use crate::error::{Result, Thrown, described};
use crate::files;
use crate::options::Options;
use crate::plain;
use crate::solids::KeptScene;

/// Compiled fields that are kept, so that a caller who makes up expressions does not fill memory.
const KEPT_FIELDS: usize = 64;

/// The cache of a recipe from `with`. In the shared one, each move of a slider would leave its tiles behind.
const OWN_CACHE_BYTES: usize = 192 << 20;

/// What a method needs a field for. The recipe has a usual one for each.
#[derive(Clone, Copy)]
pub(crate) enum Part {
    Heights,
    Regions,
    Solid,
    Eroded,
}

/// A checked recipe: one world, with its seed and params fixed. The same recipe, seed and position give the
/// same bits here as on the command line.
#[wasm_bindgen]
#[derive(Debug)]
pub struct Recipe {
    pub(crate) world: fractile::Recipe,
    files: Arc<FetchedFiles>,
    cache: TileCache,
    compiled: RefCell<BTreeMap<Option<String>, Field>>,
    /// The set that was last sampled, with its expressions.
    set: RefCell<Option<(Vec<String>, FieldSet)>>,
    /// The field of each [`Part`].
    usual: [OnceCell<std::result::Result<Field, fractile::Error>>; 4],
    pub(crate) scene: RefCell<KeptScene>,
}

#[wasm_bindgen]
impl Recipe {
    /// Checks a recipe. It throws a `RecipeError` for a mistake in the text.
    #[wasm_bindgen(constructor)]
    pub fn new(
        #[wasm_bindgen(unchecked_param_type = "string")] text: &JsValue,
        #[wasm_bindgen(unchecked_optional_param_type = "RecipeOptions")] options: JsValue,
    ) -> Result<Self> {
        let text = text.as_string().ok_or_else(|| Thrown::new("a recipe must be a string"))?;
        let options = Options::new(options, &[&["seed", "params", "projection", "files"]])?;
        let files = Arc::new(files::supplied(&options.raw("files"))?);
        Self::build(fractile::Recipe::builder(&text).inputs(files.clone()), &text, files, &options)
    }

    /// The same recipe with another seed, another projection, or other values for some params. Its files are not read again, so this is
    /// the quick way to follow a slider. It has a cache of its own for eroded land and borders, so `free` it when it
    /// is out of date.
    pub fn with(
        &self,
        #[wasm_bindgen(unchecked_param_type = "Omit<RecipeOptions, 'files'>")] options: JsValue,
    ) -> Result<Self> {
        let options = Options::new(options, &[&["seed", "params", "projection"]])?;
        let recipe = Self::build(self.world.to_builder(), self.world.text(), self.files.clone(), &options)?;
        Ok(Self { cache: TileCache::new(OWN_CACHE_BYTES), ..recipe })
    }

    /// The text, as it was given.
    #[wasm_bindgen(getter)]
    pub fn text(&self) -> String {
        self.world.text().to_owned()
    }

    /// The world's seed.
    #[wasm_bindgen(getter)]
    pub fn seed(&self) -> u64 {
        self.world.seed()
    }

    /// The radius of its planet, if it is one.
    #[wasm_bindgen(getter, js_name = planetRadius)]
    pub fn planet_radius(&self) -> Option<f64> {
        self.world.planet_radius()
    }

    /// The params, in order.
    #[wasm_bindgen(getter, unchecked_return_type = "Param[]")]
    pub fn params(&self) -> JsValue {
        described_params(self.world.params())
    }

    /// The definitions that can be sampled, in order.
    #[wasm_bindgen(getter, unchecked_return_type = "{ name: string, kind: FieldKind }[]")]
    pub fn fields(&self) -> JsValue {
        plain(&self.world.fields().map(|(name, kind)| json!({ "name": name, "kind": kind.name() })).collect())
    }

    /// The names of the fields that are taken when none is named.
    #[wasm_bindgen(getter, unchecked_return_type = "Defaults")]
    pub fn defaults(&self) -> JsValue {
        let name = |field: Option<Field>| field.map(|field| field.name().to_owned());
        plain(&json!({
            "heights": name(self.usual(Part::Heights).ok()),
            "colour": name(self.world.solid_colour()),
            "regions": name(self.usual(Part::Regions).ok()),
            "solid": name(self.usual(Part::Solid).ok().filter(Field::uses_z)),
        }))
    }

    /// What was passed over in the recipe's files, and then the `message` of each of its `diagnostics`.
    #[wasm_bindgen(getter)]
    pub fn warnings(&self) -> Vec<String> {
        let mut warnings = self.files.warnings();
        warnings.extend(self.world.warnings().iter().map(Diagnostic::to_string));
        warnings
    }

    /// The warnings about the recipe's text, each with its place.
    #[wasm_bindgen(getter, unchecked_return_type = "Diagnostic[]")]
    pub fn diagnostics(&self) -> JsValue {
        let describe = |warning: &Diagnostic| {
            let mut properties = described(warning, self.world.text());
            properties["message"] = warning.to_string().into();
            properties
        };
        plain(&self.world.warnings().iter().map(describe).collect())
    }

    /// What is known of a definition or an expression; by default, of the last definition.
    #[wasm_bindgen(unchecked_return_type = "FieldInfo")]
    pub fn describe(
        &self,
        #[wasm_bindgen(unchecked_optional_param_type = "string")] field: &JsValue,
    ) -> Result<JsValue> {
        if !(field.is_undefined() || field.is_string()) {
            return Err(Thrown::new("a field's name must be a string"));
        }
        let field = self.named(field.as_string())?;
        Ok(plain(&json!({
            "name": field.name(),
            "kind": field.kind().name(),
            "range": field.range(),
            "usesPixel": field.uses_pixel(),
            "usesTime": field.uses_time(),
            "usesZ": field.uses_z(),
            "water": (field.kind() == FieldKind::Number).then(|| self.world.water_expression(&field)),
            "label": field.name_column(),
            "warnings": field.warnings().iter().map(Diagnostic::to_string).collect::<Vec<_>>(),
        })))
    }

    /// Where to look: the recipe's `view`, else the natural one of its first generator.
    #[wasm_bindgen(unchecked_return_type = "View")]
    pub fn view(&self, time: Option<f64>) -> Result<JsValue> {
        let view = self.world.view(time.unwrap_or(0.0))?;
        Ok(plain(&json!({ "center": view.center, "span": view.span })))
    }
}

fn described_params(params: &[Param]) -> JsValue {
    let describe = |Param { name, value, default, range, choices, .. }: &Param| json!({ "name": name, "value": value, "default": default, "range": range, "choices": choices });
    plain(&params.iter().map(describe).collect())
}

impl Recipe {
    fn build(
        mut builder: RecipeBuilder,
        text: &str,
        files: Arc<FetchedFiles>,
        options: &Options,
    ) -> Result<Self> {
        let signed = |_| options.get("seed").map(|seed| seed.map(i64::cast_unsigned));
        if let Some(seed) = options.get::<u64>("seed").or_else(signed)? {
            builder = builder.seed(seed);
        }
        let builder = options.set_params(builder)?;
        let world = builder.clone().build().map_err(|error| {
            let thrown = Thrown::in_text(error, text, files.missing());
            thrown.with(
                "params",
                &builder.fitted_params().map_or(JsValue::NULL, |params| described_params(&params)),
            )
        })?;
        let world = match options.get::<String>("projection")? {
            Some(name) => world.projected(name.parse()?)?,
            None => world,
        };
        Ok(Self {
            world,
            files,
            cache: TileCache::global().clone(),
            compiled: RefCell::default(),
            set: RefCell::default(),
            usual: Default::default(),
            scene: RefCell::default(),
        })
    }

    fn prepared(&self, field: Field) -> Field {
        field.single_threaded().with_cache(&self.cache)
    }

    /// The field that the option `field` names.
    pub(crate) fn field(&self, options: &Options) -> Result<Field> {
        self.named(options.get("field")?)
    }

    /// The field that the option `field` names, or else the recipe's usual one for that `part`.
    pub(crate) fn field_or(&self, options: &Options, part: Part) -> Result<Field> {
        options.get("field")?.map_or_else(|| self.usual(part), |name| self.named(Some(name)))
    }

    pub(crate) fn usual(&self, part: Part) -> Result<Field> {
        let choose = || match part {
            Part::Heights => self.world.heights(),
            Part::Regions => self.world.regions(),
            Part::Solid => self.world.solid(),
            Part::Eroded => self.world.eroded(),
        };
        Ok(self.usual[part as usize].get_or_init(|| choose().map(|field| self.prepared(field))).clone()?)
    }

    /// The field that the option `colour` names, or none for `false`, or else the recipe's `usual` one.
    pub(crate) fn colour_or(
        &self,
        options: &Options,
        usual: fn(&fractile::Recipe) -> Option<Field>,
    ) -> Result<Option<Field>> {
        if options.raw("colour") == false {
            return Ok(None);
        }
        Ok(match options.get("colour")? {
            None => usual(&self.world).map(|field| self.prepared(field)),
            name => Some(self.named(name)?.pictured()?),
        })
    }

    pub(crate) fn set(&self, expressions: Vec<String>) -> Result<FieldSet> {
        let mut kept = self.set.borrow_mut();
        if let Some((_, set)) = kept.as_ref().filter(|(known, _)| *known == expressions) {
            return Ok(set.clone());
        }
        let set = self.world.field_set(&expressions.iter().map(String::as_str).collect::<Vec<_>>())?;
        Ok(kept.insert((expressions, set.single_threaded().with_cache(&self.cache))).1.clone())
    }

    pub(crate) fn named(&self, name: Option<String>) -> Result<Field> {
        let mut compiled = self.compiled.borrow_mut();
        if let Some(field) = compiled.get(&name) {
            return Ok(field.clone());
        }
        let field = name.as_deref().map_or_else(|| self.world.output(), |name| self.world.field(name))?;
        if compiled.len() == KEPT_FIELDS {
            compiled.clear();
        }
        Ok(compiled.entry(name).or_insert(self.prepared(field)).clone())
    }
}
