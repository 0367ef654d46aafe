//! Fields that are made from another.

use super::Field;
use crate::functions::{self, Ground, Regions, Value};
use crate::graph::{Builder, Graph};
use crate::{Error, FieldKind};

impl Field {
    /// Another field, made from this one's regions, and sampled in the same way.
    pub(crate) fn derive(
        &self,
        make: impl FnOnce(&Builder, &Regions) -> Result<Value, Error>,
    ) -> Result<Self, Error> {
        self.extended(|graph| make(graph, self.regions()?))
    }

    pub(super) fn extended(
        &self,
        make: impl FnOnce(&Builder) -> Result<Value, Error>,
    ) -> Result<Self, Error> {
        let graph = Builder::new(Graph::clone(&self.graph));
        let value = make(&graph)?;
        let mut derived = Self::new(&self.shown, &value, graph.finish())?.named(&self.name);
        derived.sampler.parallel = self.sampler.parallel;
        derived.sampler.counter = self.sampler.counter.clone();
        derived.planet = self.planet;
        derived.crs = self.crs.clone();
        derived.context = self.context.clone();
        Ok(derived.with_warnings(self.warnings.clone()))
    }

    /// A number like this one, without the small jumps that a set's distance has.
    pub(crate) fn smoothed(&self) -> Result<Self, Error> {
        let mut graph = Graph::clone(&self.graph);
        let smoothed = Self::new(&self.shown, &Value::Number(graph.smoothed(self.outputs[0])), graph)?;
        Ok(Self { context: self.context.clone(), ..smoothed })
    }

    /// The colours that `palette` gives these regions.
    pub(crate) fn palette(&self) -> Result<Self, Error> {
        self.derive(|graph, regions| Ok(functions::palette(graph, regions)))
    }

    /// The colours that `normal` gives these heights, with `green: "up"` or else `"down"`.
    ///
    /// # Errors
    /// If the field is not a number, or is a planet's.
    pub fn normal_map(&self, green_up: bool) -> Result<Self, Error> {
        self.check_number()?;
        if self.planet.is_some() {
            return Err(Error::Invalid(format!(
                "`{self}` is a planet's, so ask for the field `normal({self})`"
            )));
        }
        self.extended(|graph| {
            Ok(functions::normal_map(
                Ground::default(),
                graph.term(self.outputs[0]),
                graph.number(1.0),
                green_up,
            ))
        })
    }

    /// What a picture shows of this field: regions in their `palette`, and any other as it is.
    ///
    /// # Errors
    /// If the palette takes the recipe past its limit of operations.
    pub fn pictured(self) -> Result<Self, Error> {
        if self.kind == FieldKind::Regions { self.palette() } else { Ok(self) }
    }

    /// The regions of another level of the same partition or territories, as `.level(n)` gives them.
    ///
    /// # Errors
    /// If the field has no levels, or not that many.
    pub fn level(&self, level: u32) -> Result<Self, Error> {
        self.derive(|_, regions| {
            regions.at_level(level).map(Value::Regions).map_err(|problem| Error::Invalid(problem.message))
        })
    }
}
