//! One call of a built-in, as its descriptor's `build` sees it.

use std::cell::RefCell;
use std::sync::Arc;

use fractile_fields::{Detail, Seed};
use rustc_hash::FxHashMap;

use super::{Compound, Earth, Function, LoadedInputs, Planet, Regions, Sites, Value};
use crate::eval::TooDeep;
use crate::graph::{Builder, Id, Input, Op, Shared, Source, Term};
use crate::{ErrorKind, InputError, View, limits};

/// What the calls of one recipe share.
#[derive(Clone, Debug, Default)]
pub(crate) struct World {
    pub(crate) seed: u64,
    pub(crate) inputs: LoadedInputs,
    pub(crate) earth: Earth,
    pub(crate) planet: Option<Planet>,
    /// Whether a `repeat` is being checked for a shader. Its turns must then be alike, whatever constants they meet.
    pub(crate) is_in_shader_loop: bool,
    /// How many sites all lists hold.
    pub(crate) sites: usize,
    /// What the call that is being built has warned of. The checker takes these, and finds their places.
    pub(crate) warnings: Vec<Problem>,
    /// Set by the first generator.
    pub(crate) natural_view: Option<View>,
    /// The view of the first function that reshapes other generators. It comes before the natural view.
    pub(crate) preferred_view: Option<View>,
    /// The view of the first height file.
    pub(crate) file_view: Option<View>,
    /// The tables and sources that several calls share, by their function and their settings.
    pub(crate) shared: FxHashMap<(&'static str, Vec<Option<Value>>), Op>,
}

/// Why a call or an operator was refused, or what it warns of.
#[derive(Clone, Debug)]
pub(crate) struct Problem {
    pub(crate) kind: ErrorKind,
    pub(crate) message: String,
    pub(crate) help: Option<String>,
    /// The argument to point at, if one is to blame.
    pub(crate) argument: Option<&'static str>,
}

impl Problem {
    pub(super) fn new(message: impl Into<String>) -> Self {
        Self { kind: ErrorKind::Invalid, message: message.into(), help: None, argument: None }
    }

    pub(super) fn with(argument: &'static str, message: impl Into<String>) -> Self {
        Self { argument: Some(argument), ..Self::new(message) }
    }

    /// One of the limits has been passed.
    pub(super) fn limit(message: impl Into<String>) -> Self {
        Self::new(message).of_kind(ErrorKind::Limit)
    }

    /// The file in the argument `file` could not be supplied.
    pub(super) fn unreadable(error: InputError) -> Self {
        Self::with("file", error.to_string()).of_kind(ErrorKind::Input)
    }

    pub(super) fn of_kind(self, kind: ErrorKind) -> Self {
        Self { kind, ..self }
    }

    pub(super) fn help(self, help: impl Into<Option<String>>) -> Self {
        Self { help: help.into(), ..self }
    }
}

impl From<TooDeep> for Problem {
    fn from(_: TooDeep) -> Self {
        Self::limit(format!(
            "functions that read a field over an area, such as `erode`, `territories` and `.blend`, are nested more than {} deep",
            limits::BLEND_NESTING
        ))
    }
}

impl From<fractile_fields::Error> for Problem {
    fn from(error: fractile_fields::Error) -> Self {
        match error {
            fractile_fields::Error::Argument { name, .. } => Self::with(name, error.to_string()),
            _ => Self::new(error.to_string()),
        }
    }
}

/// The getters trust the descriptor: asking for a parameter that it does not have, or as a kind
/// that it does not accept, is a bug, which the function's example shows in the conformance tests.
pub(super) struct Call<'c> {
    pub(super) graph: &'c Builder,
    pub(super) world: RefCell<&'c mut World>,
    function: &'static Function,
    receiver: Option<&'c Value>,
    arguments: &'c [Option<Value>],
}

const DECLARED: &str = "the descriptor declares this argument so";

impl<'c> Call<'c> {
    pub(super) fn new(
        function: &'static Function,
        graph: &'c Builder,
        world: &'c mut World,
        receiver: Option<&'c Value>,
        arguments: &'c [Option<Value>],
    ) -> Self {
        Self { graph, world: RefCell::new(world), function, receiver, arguments }
    }

    /// The name of the function that is called.
    pub(super) fn name(&self) -> &'static str {
        self.function.name()
    }

    pub(super) fn receiver(&self) -> &'c Value {
        self.receiver.expect(DECLARED)
    }

    /// The argument, unless the function has no such parameter, or it was left out and has no plain default.
    pub(super) fn get(&self, name: &str) -> Option<&'c Value> {
        let index = self.function.parameters().iter().position(|parameter| parameter.name() == name)?;
        self.arguments[index].as_ref()
    }

    pub(super) fn value(&self, name: &str) -> &'c Value {
        self.get(name).expect(DECLARED)
    }

    pub(super) fn optional_number(&self, name: &str) -> Option<Term<'c>> {
        self.get(name)?.number(self.graph)
    }

    pub(super) fn number(&self, name: &str) -> Term<'c> {
        self.optional_number(name).expect(DECLARED)
    }

    pub(super) fn optional_constant(&self, name: &str) -> Option<f64> {
        self.optional_number(name)?.constant()
    }

    pub(super) fn constant(&self, name: &str) -> f64 {
        self.optional_constant(name).expect(DECLARED)
    }

    pub(super) fn whole(&self, name: &str) -> u32 {
        self.constant(name) as u32
    }

    /// The items of a tuple, or none if the argument is no tuple.
    pub(super) fn items(&self, name: &str) -> &'c [Value] {
        if let Some(Value::Tuple(tuple)) = self.get(name) { tuple.items() } else { &[] }
    }

    pub(super) fn numbers(&self, name: &str) -> Vec<Term<'c>> {
        self.items(name).iter().filter_map(|item| item.number(self.graph)).collect()
    }

    /// The parts of a vector, or a number as the only part.
    pub(super) fn parts(&self, name: &str) -> Vec<Term<'c>> {
        self.optional_number(name).map_or_else(|| self.numbers(name), |number| vec![number])
    }

    /// The argument as a tuple of `N` constants, if it is one.
    pub(super) fn constants<const N: usize>(&self, name: &str) -> Option<[f64; N]> {
        self.numbers(name).into_iter().filter_map(Term::constant).collect::<Vec<_>>().try_into().ok()
    }

    pub(super) fn text(&self, name: &str) -> Option<&'c str> {
        if let Value::Text(text) = self.get(name)? { Some(text) } else { None }
    }

    /// The regions that the member follows, or else those in the argument `regions`.
    pub(super) fn regions(&self) -> &'c Regions {
        match self.receiver.unwrap_or_else(|| self.value("regions")) {
            Value::Regions(regions) => regions,
            _ => unreachable!("{DECLARED}"),
        }
    }

    /// The set or land that the member follows.
    pub(super) fn compound(&self) -> &'c Compound {
        if let Value::Compound(compound) = self.receiver() { compound } else { unreachable!("{DECLARED}") }
    }

    pub(super) fn sites(&self) -> Option<&'c Shared<Sites>> {
        if let Value::Sites(sites) = self.get("sites")? { Some(sites) } else { None }
    }

    pub(super) fn detail(&self, name: &str) -> Detail {
        if *self.value(name) == Value::Auto { Detail::Auto } else { Detail::Fixed(self.whole(name)) }
    }

    /// A negative seed counts down from 2^64.
    pub(super) fn seed(&self) -> Seed {
        let field = match self.value("seed") {
            Value::LongWhole(seed) => *seed,
            _ => (self.constant("seed") as i64).cast_unsigned(),
        };
        Seed::new(self.world.borrow().seed, field)
    }

    /// The period of x, y and z.
    pub(super) fn period(&self) -> [f64; 3] {
        let [x, y, z, _] = self.period_with_time();
        [x, y, z]
    }

    /// The period of x, y, z and t. One number serves for all, and a tuple leaves the axes past its end endless.
    pub(super) fn period_with_time(&self) -> [f64; 4] {
        let listed: Vec<f64> = self.numbers("period").into_iter().filter_map(Term::constant).collect();
        let for_all = self.optional_constant("period").unwrap_or(0.0);
        std::array::from_fn(|axis| listed.get(axis).copied().unwrap_or(for_all))
    }

    pub(super) fn input(&self, input: Input) -> Term<'c> {
        self.graph.input(input)
    }

    /// Output 0 of a new generator.
    pub(super) fn generate(&self, source: impl Source + 'static) -> Value {
        let source: Shared<dyn Source> = Shared(Arc::new(source));
        self.graph.sample(&source, &self.graph.position(&*source), 0).into()
    }

    /// Runs a table or a source on `inputs`, and gives its first `N` outputs. If an earlier call had the same
    /// `settings`, its one is run in place of `op`, so that a shader holds it once.
    pub(super) fn run_shared<const N: usize>(
        &self,
        op: Op,
        settings: &[Option<&Value>],
        inputs: &[Id],
    ) -> [Term<'c>; N] {
        let key = (self.name(), settings.iter().map(|setting| setting.cloned()).collect());
        let op = self.world.borrow_mut().shared.entry(key).or_insert(op).clone();
        let call = self.graph.add(op, inputs).id;
        std::array::from_fn(|slot| self.graph.add(Op::Output(slot), &[call]))
    }

    /// Reports something that is allowed, but is probably not what the user meant. Every front shows it.
    pub(super) fn warn(&self, problem: Problem) {
        self.world.borrow_mut().warnings.push(problem);
    }

    /// Offers a view, which is the recipe's unless it states one or has an earlier generator.
    pub(super) fn offer_view(&self, center: [f64; 2], span: f64) {
        let view = &mut self.world.borrow_mut().natural_view;
        *view = view.or(View::new(center.into(), span).ok());
    }

    /// Offers the ground of a height file as the view.
    pub(super) fn offer_file_view(&self, center: [f64; 2], span: f64) {
        self.offer_view(center, span);
        let view = &mut self.world.borrow_mut().file_view;
        *view = view.or(View::new(center.into(), span).ok());
    }

    /// Offers a view that comes before those of the call's own inputs. That of a height file still comes first,
    /// since the file may lie anywhere.
    pub(super) fn prefer_view(&self, center: [f64; 2], span: f64) {
        let world = &mut *self.world.borrow_mut();
        world.preferred_view =
            world.preferred_view.or(world.file_view).or(View::new(center.into(), span).ok());
    }

    /// Offers one period of a lattice generator as the view, or else eight of its cells.
    pub(super) fn offer_lattice_view(&self, size: f64) {
        self.offer_view([0.0; 2], self.period_along_x().unwrap_or(8.0 * size));
    }

    pub(super) fn period_along_x(&self) -> Option<f64> {
        let along_x = self.optional_constant("period").or_else(|| self.numbers("period").first()?.constant());
        along_x.filter(|&period| period > 0.0)
    }
}
