//! What is known about each built-in function.

use super::{Accepts, Call, CompoundKind, Problem, Value, World};
use crate::graph::Builder;

type Build = fn(&Call<'_>) -> Result<Value, Problem>;

/// A built-in function, or a member such as `.id`. [`functions`](crate::functions) lists them.
#[derive(Debug)]
pub struct Function {
    name: &'static str,
    receiver: Option<Receiver>,
    summary: &'static str,
    parameters: &'static [Parameter],
    gives: &'static str,
    range: Option<(f64, f64)>,
    example: &'static str,
    build: Build,
    is_shader_function: bool,
    /// If it knows only the plane, what to use on a planet.
    instead_on_planet: Option<&'static str>,
}

/// What a member can follow.
#[derive(Clone, Copy, Debug)]
pub(super) enum Receiver {
    AnyField,
    Colour,
    Tuple,
    Regions,
    Compound(&'static CompoundKind),
}

impl Function {
    /// A function that takes nothing and gives a number, until the methods below say more.
    pub(super) const fn new(name: &'static str, summary: &'static str, build: Build) -> Self {
        Self {
            name,
            receiver: None,
            summary,
            parameters: &[],
            gives: "a number",
            range: None,
            example: "",
            build,
            is_shader_function: false,
            instead_on_planet: None,
        }
    }

    pub(super) const fn of(self, receiver: Receiver) -> Self {
        Self { receiver: Some(receiver), ..self }
    }

    pub(super) const fn takes(self, parameters: &'static [Parameter]) -> Self {
        Self { parameters, ..self }
    }

    pub(super) const fn giving(self, gives: &'static str) -> Self {
        Self { gives, ..self }
    }

    pub(super) const fn within(self, low: f64, high: f64) -> Self {
        Self { range: Some((low, high)), ..self }
    }

    /// A shader writes it as a function of its own, and not as bare arithmetic at each call.
    pub(super) const fn shader_function(self) -> Self {
        Self { is_shader_function: true, ..self }
    }

    /// It knows only the plane, so a planet refuses it, with this advice.
    pub(super) const fn flat_only(self, instead: &'static str) -> Self {
        Self { instead_on_planet: Some(instead), ..self }
    }

    #[expect(clippy::wrong_self_convention, reason = "this is the English \"as in\", and no conversion")]
    pub(super) const fn as_in(self, example: &'static str) -> Self {
        Self { example, ..self }
    }

    /// The name. A member's starts with a dot.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// Whether it is written after a value and a dot.
    pub fn is_member(&self) -> bool {
        self.receiver.is_some()
    }

    /// What it does, in Markdown. The first sentence stands alone.
    pub fn summary(&self) -> &'static str {
        self.summary
    }

    /// Its parameters, in order.
    pub fn parameters(&self) -> &'static [Parameter] {
        self.parameters
    }

    /// What kind of value it gives, in words.
    pub fn gives(&self) -> &'static str {
        self.gives
    }

    /// The range of the number that it gives, if that is bounded whatever the arguments.
    pub fn range(&self) -> Option<(f64, f64)> {
        self.range
    }

    /// A whole recipe that uses it.
    pub fn example(&self) -> &'static str {
        self.example
    }

    /// How it is called, with defaults: `stroke(distance, width: 1.5)`.
    pub fn signature(&self) -> String {
        let receiver = match self.receiver {
            None => "",
            Some(Receiver::AnyField) => "field",
            Some(Receiver::Colour) => "colour",
            Some(Receiver::Tuple) => "vector",
            Some(Receiver::Regions) => "regions",
            Some(Receiver::Compound(kind)) => kind.receiver,
        };
        let parameter = |parameter: &Parameter| match parameter.default() {
            _ if parameter.repeats => format!("{}, ...", parameter.name),
            Some(default) => format!("{}: {default}", parameter.name),
            None => parameter.name.to_owned(),
        };
        let parameters: Vec<String> = self.parameters.iter().map(parameter).collect();
        if parameters.is_empty() {
            return format!("{receiver}{}", self.name);
        }
        format!("{receiver}{}({})", self.name, parameters.join(", "))
    }

    pub(super) fn is_member_of(&self, value: &Value) -> bool {
        self.receiver.is_some_and(|receiver| match receiver {
            Receiver::AnyField => value.is_field(),
            Receiver::Colour => matches!(value, Value::Colour(_)),
            Receiver::Tuple => matches!(value, Value::Tuple(_)),
            Receiver::Regions => matches!(value, Value::Regions(_)),
            Receiver::Compound(kind) => matches!(value, Value::Compound(compound) if compound.kind == kind),
        })
    }

    pub(crate) fn is_shader_function(&self) -> bool {
        self.is_shader_function
    }

    /// Whether some of its arguments are `fn`s. Only the checker can call those, so it builds such a call itself.
    pub(crate) fn takes_functions(&self) -> bool {
        self.parameters.iter().any(Parameter::takes_function)
    }

    /// Adds a call to the graph. Each argument has been [admitted](Parameter::admit).
    pub(crate) fn build(
        &'static self,
        graph: &Builder,
        world: &mut World,
        receiver: Option<&Value>,
        arguments: &[Option<Value>],
    ) -> Result<Value, Problem> {
        if let Some(parts) = super::vectors::split_arguments(self.parameters, arguments)? {
            let part = |arguments: &Vec<_>| self.build(graph, world, receiver, arguments);
            return Value::tuple(parts.iter().map(part).collect::<Result<_, _>>()?);
        }
        let call = Call::new(self, graph, world, receiver, arguments);
        // A parameter of either name takes heights in the unit of x and y.
        ["h", "height"].into_iter().for_each(|name| call.warn_of_degrees(name));
        call.check_fits_planet(self.instead_on_planet)?;
        (self.build)(&call)
    }
}

/// One parameter of a [`Function`].
#[derive(Debug)]
pub struct Parameter {
    name: &'static str,
    summary: &'static str,
    accepts: Accepts,
    absent: Absent,
    named_only: bool,
    repeats: bool,
}

/// What it means to leave an argument out.
#[derive(Clone, Copy, Debug)]
enum Absent {
    Mistake,
    Number(f64),
    Text(&'static str),
    /// The function decides, as these words say.
    Described(&'static str),
}

impl Parameter {
    pub(super) const SEED: Self =
        Self::new("seed", Accepts::Seed, "Chooses among independent fields of the same world.")
            .or(0.0)
            .by_name();

    pub(super) const PERIOD: Self = Self::new(
        "period",
        Accepts::Period(3),
        "Repeats the field after this distance, a whole multiple of `size`. 0 leaves an axis endless.",
    )
    .or(0.0)
    .by_name();

    /// A required parameter, given by position or name, until the methods below say more.
    pub(super) const fn new(name: &'static str, accepts: Accepts, summary: &'static str) -> Self {
        Self { name, summary, accepts, absent: Absent::Mistake, named_only: false, repeats: false }
    }

    /// A number field that needs no more words than its name.
    pub(super) const fn number(name: &'static str) -> Self {
        Self::new(name, Accepts::Number, "")
    }

    /// The same, or a vector that the function works on part by part.
    pub(super) const fn numbers(name: &'static str) -> Self {
        Self::new(name, Accepts::NumberOrVector, "")
    }

    pub(super) const fn accepting(self, accepts: Accepts) -> Self {
        Self { accepts, ..self }
    }

    pub(super) const fn or(self, default: f64) -> Self {
        Self { absent: Absent::Number(default), ..self }
    }

    pub(super) const fn or_text(self, default: &'static str) -> Self {
        Self { absent: Absent::Text(default), ..self }
    }

    /// The argument may be left out, with the effect that `default` describes.
    pub(super) const fn or_else(self, default: &'static str) -> Self {
        Self { absent: Absent::Described(default), ..self }
    }

    pub(super) const fn by_name(self) -> Self {
        Self { named_only: true, ..self }
    }

    /// It takes every remaining argument that has no name, as a tuple.
    pub(super) const fn repeated(self) -> Self {
        Self { repeats: true, ..self }
    }

    /// The name.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// What it does to the result, in Markdown. Empty where the name says it all.
    pub fn summary(&self) -> &'static str {
        self.summary
    }

    /// What it accepts, in words.
    pub fn accepts(&self) -> String {
        self.accepts.describe()
    }

    /// The strings that it accepts, if it takes one of a few.
    pub fn choices(&self) -> &'static [&'static str] {
        self.accepts.choices()
    }

    /// Its value when left out, or `None` if it is required.
    pub fn default(&self) -> Option<String> {
        match self.absent {
            Absent::Mistake => None,
            Absent::Number(number) => Some(number.to_string()),
            Absent::Text(text) => Some(format!("\"{text}\"")),
            Absent::Described(words) => Some(words.to_owned()),
        }
    }

    /// Whether it cannot be given by position.
    pub fn is_named_only(&self) -> bool {
        self.named_only
    }

    pub(crate) fn is_required(&self) -> bool {
        matches!(self.absent, Absent::Mistake)
    }

    pub(crate) fn repeats(&self) -> bool {
        self.repeats
    }

    pub(crate) fn takes_function(&self) -> bool {
        matches!(self.accepts, Accepts::Function)
    }

    /// Whether its strings are the paths of files.
    pub(crate) fn names_files(&self) -> bool {
        self.name == "file"
    }

    pub(super) fn splits_vectors(&self) -> bool {
        self.accepts.splits_vectors()
    }

    pub(crate) fn default_value(&self, graph: &Builder) -> Option<Value> {
        match self.absent {
            Absent::Number(number) => Some(graph.number(number).into()),
            Absent::Text(text) => Some(Value::text(text, graph)),
            Absent::Mistake | Absent::Described(_) => None,
        }
    }

    /// Checks an argument, and puts it in the form that the function expects.
    pub(crate) fn admit(&self, value: Value, graph: &Builder) -> Result<Value, Problem> {
        self.accepts.admit(self.name, value, graph)
    }
}
