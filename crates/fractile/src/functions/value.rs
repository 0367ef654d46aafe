//! What an expression of a recipe can be.

use std::sync::Arc;

use super::{Compound, Member, Problem, Regions, Sites};
use crate::graph::{Builder, Id, Shared, Term};
use crate::{FieldKind, limits};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Value {
    Number(Id),
    /// A number that is a region's id, and is written to files as a whole number.
    RegionId(Id),
    /// A literal above 2^53: exact as a seed, rounded as a number.
    LongWhole(u64),
    /// Red, green, blue and alpha.
    Colour([Id; 4]),
    Regions(Regions),
    Compound(Compound),
    Sites(Shared<Sites>),
    Tuple(Tuple),
    Text(Arc<str>),
    Auto,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Tuple {
    items: Arc<[Value]>,
    weight: usize,
}

impl Tuple {
    pub(crate) fn items(&self) -> &[Value] {
        &self.items
    }
}

impl From<Term<'_>> for Value {
    fn from(number: Term<'_>) -> Self {
        Self::Number(number.id)
    }
}

impl From<[Term<'_>; 4]> for Value {
    fn from(channels: [Term<'_>; 4]) -> Self {
        Self::Colour(channels.map(|channel| channel.id))
    }
}

impl Value {
    /// A string literal, which is a colour if it is spelt like one.
    pub(crate) fn text(text: &str, graph: &Builder) -> Self {
        match hex_colour(text) {
            Some(channels) => channels.map(|channel| graph.number(f64::from(channel) / 255.0)).into(),
            None => Self::Text(text.into()),
        }
    }

    pub(crate) fn tuple(items: Vec<Self>) -> Result<Self, Problem> {
        let weight = 1 + items.iter().map(Self::weight).sum::<usize>();
        if weight > 1 + limits::TUPLE_VALUES {
            return Err(Problem::limit(format!(
                "this holds more than the limit of {} values",
                limits::TUPLE_VALUES
            )));
        }
        Ok(Self::Tuple(Tuple { items: items.into(), weight }))
    }

    /// How many values this is made of.
    pub(crate) fn weight(&self) -> usize {
        if let Self::Tuple(tuple) = self { tuple.weight } else { 1 }
    }

    pub(crate) fn number<'g>(&self, graph: &'g Builder) -> Option<Term<'g>> {
        match *self {
            Self::Number(id) | Self::RegionId(id) => Some(graph.term(id)),
            Self::LongWhole(whole) => Some(graph.number(whole as f64)),
            Self::Compound(ref compound) if compound.kind.advice.is_none() => Some(compound.output(graph, 0)),
            _ => None,
        }
    }

    /// The parts of a tuple of two or more numbers.
    pub(crate) fn vector<'g>(&self, graph: &'g Builder) -> Option<Vec<Term<'g>>> {
        let Self::Tuple(tuple) = self else { return None };
        tuple
            .items
            .iter()
            .map(|item| item.number(graph))
            .collect::<Option<Vec<_>>>()
            .filter(|parts| parts.len() > 1)
    }

    pub(crate) fn of_vector<'g>(parts: impl IntoIterator<Item = Term<'g>>) -> Self {
        let items: Arc<[Self]> = parts.into_iter().map(Self::from).collect();
        Self::Tuple(Tuple { weight: 1 + items.len(), items })
    }

    fn is_vector(&self) -> bool {
        let is_number = |item: &Self| matches!(item.kind(), Some(FieldKind::Number | FieldKind::Id));
        matches!(self, Self::Tuple(tuple) if tuple.items.len() > 1 && tuple.items.iter().all(is_number))
    }

    pub(super) fn colour<'g>(&self, graph: &'g Builder) -> Option<[Term<'g>; 4]> {
        if let Self::Colour(channels) = self { Some(channels.map(|id| graph.term(id))) } else { None }
    }

    /// The kind of field that this is, if it can be sampled.
    pub(crate) fn kind(&self) -> Option<FieldKind> {
        match self {
            Self::Number(_) | Self::LongWhole(_) | Self::Compound(_) => Some(FieldKind::Number),
            Self::RegionId(_) => Some(FieldKind::Id),
            Self::Colour(_) => Some(FieldKind::Colour),
            Self::Regions(_) => Some(FieldKind::Regions),
            Self::Sites(_) | Self::Tuple(_) | Self::Text(_) | Self::Auto => None,
        }
    }

    /// Whether it depends on position, or could.
    pub(super) fn is_field(&self) -> bool {
        self.kind().is_some() || matches!(self, Self::Tuple(tuple) if tuple.items.iter().all(Self::is_field))
    }

    /// The nodes that give its samples: four for a colour, and one for any other field.
    pub(crate) fn channels(&self, graph: &Builder) -> Vec<Id> {
        match self {
            Self::Colour(channels) => channels.to_vec(),
            Self::Regions(regions) => vec![regions.identity(graph, Member::Id).id],
            Self::Compound(compound) => vec![compound.output(graph, 0).id],
            _ => self.number(graph).iter().map(|number| number.id).collect(),
        }
    }

    /// The node that runs the generator, if this is a value whose members are that generator's outputs.
    pub(crate) fn generator_call(&self, graph: &Builder) -> Option<Id> {
        let output = match self {
            Self::Regions(regions) => regions.generated_id(graph)?,
            Self::Compound(compound) => compound.output(graph, 0),
            _ => return None,
        };
        graph.graph().node(output.id).inputs.first().copied()
    }

    /// The nodes that a field is made of.
    pub(super) fn nodes_mut(&mut self) -> Vec<&mut Id> {
        match self {
            Self::Number(id) | Self::RegionId(id) => vec![id],
            Self::Colour(channels) => channels.iter_mut().collect(),
            Self::Regions(regions) => regions.nodes_mut(),
            Self::Compound(compound) => compound.inputs.iter_mut().collect(),
            Self::Tuple(tuple) => {
                Arc::make_mut(&mut tuple.items).iter_mut().flat_map(Self::nodes_mut).collect()
            }
            Self::LongWhole(_) | Self::Sites(_) | Self::Text(_) | Self::Auto => Vec::new(),
        }
    }

    pub(crate) fn nodes(&self) -> Vec<Id> {
        self.clone().nodes_mut().into_iter().map(|id| *id).collect()
    }

    /// The same kind of field, made of the nodes that `rewrite` gives for this one's.
    pub(crate) fn rewritten(&self, rewrite: impl FnOnce(&[Id]) -> Vec<Id>) -> Self {
        let mut value = self.clone();
        let nodes = value.nodes_mut();
        let copies = rewrite(&nodes.iter().map(|id| **id).collect::<Vec<_>>());
        nodes.into_iter().zip(copies).for_each(|(id, copy)| *id = copy);
        value
    }

    pub(crate) fn describe(&self) -> &'static str {
        match self {
            Self::Number(_) | Self::RegionId(_) | Self::LongWhole(_) => "a number",
            Self::Colour(_) => "a colour",
            Self::Regions(_) => "regions",
            Self::Compound(compound) => compound.kind.description,
            Self::Sites(_) => "a site list",
            Self::Tuple(_) if self.is_vector() => "a vector",
            Self::Tuple(_) => "a tuple",
            Self::Text(_) => "a string",
            Self::Auto => "`auto`",
        }
    }

    /// How to get a number or a colour, for when this stands where one of those should.
    pub(crate) fn advice(&self) -> Option<String> {
        let advice = match self {
            Self::Colour(_) => "its channels are `.r`, `.g`, `.b` and `.a`",
            Self::Regions(_) => {
                "regions give numbers by `.id`, `.random` or `.edge`, and colours by `palette(...)`"
            }
            Self::Compound(compound) => compound.kind.advice?,
            Self::Sites(_) => "`voronoi(sites: ...)` and `partition(sites: ...)` make regions of it",
            Self::Text(_) => "a colour is written \"#rrggbb\", \"#rrggbbaa\" or \"#rgb\"",
            Self::Tuple(tuple) if tuple.items.len() == 2 && self.is_vector() => {
                "a vector gives numbers by `.x`, `.y` or `length(...)`"
            }
            Self::Tuple(_) if self.is_vector() => {
                "a vector gives numbers by `.x`, `.y`, `.z` or `length(...)`, and a colour by `rgb(v.x, v.y, v.z)`"
            }
            _ => return None,
        };
        Some(advice.to_owned())
    }
}

/// The channels of `#rgb`, `#rgba`, `#rrggbb` or `#rrggbbaa`.
pub fn hex_colour(text: &str) -> Option<[u8; 4]> {
    let digits: Vec<u32> =
        text.strip_prefix('#')?.chars().map(|digit| digit.to_digit(16)).collect::<Option<_>>()?;
    let width = match digits.len() {
        3 | 4 => 1,
        6 | 8 => 2,
        _ => return None,
    };
    let mut channels = digits.chunks(width).map(|digits| (16 * digits[0] + digits[width - 1]) as u8);
    Some(std::array::from_fn(|_| channels.next().unwrap_or(u8::MAX)))
}
