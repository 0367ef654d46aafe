//! The names that a recipe has defined, and those that it starts with.

use std::f64::consts::{PI, TAU};
use std::sync::Arc;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::habits;
use super::syntax::{self, Name};
use crate::ErrorKind;
use crate::data::diagnostic::Fault;
use crate::data::suggest::{brief, did_you_mean, did_you_mean_or_list};
use crate::functions::{self, Function, Value};
use crate::graph::{Builder, Id, Input};

const GIVEN: [&str; 8] = ["x", "y", "z", "t", "pixel", "pi", "tau", "auto"];

/// The number of the recipe's own text among its files.
pub(super) const RECIPE: usize = 0;

#[derive(Clone, Debug)]
pub(super) enum Meaning {
    Value(Value),
    /// A param that is a choice, with all of its words.
    Choice(Value, Arc<[String]>),
    Function(Arc<Closure>),
    /// The name after `as`, and the number of its file.
    File(usize),
    /// A definition that needs a file which could not be read. Using it is that fault.
    Unreadable(Fault),
    /// A name that two used files define, as these paths say. Using it is a mistake.
    Ambiguous([Arc<str>; 2]),
}

/// A `fn`, and the names that it could see where it was defined.
#[derive(Debug)]
pub(super) struct Closure {
    pub(super) syntax: Arc<syntax::Function>,
    file: usize,
    visible: usize,
    locals: Vec<Local>,
}

impl Closure {
    /// What its body sees, given the locals that [`Self::locals_with`] made.
    pub(super) fn frame<'f>(&self, locals: &'f [Local]) -> Frame<'f> {
        Frame { file: self.file, visible: self.visible, locals }
    }

    pub(super) fn locals_with(&self, arguments: &[Value]) -> Vec<Local> {
        let parameters = self.syntax.parameters.iter().map(|name| name.text.clone());
        let arguments = arguments.iter().cloned().map(Meaning::Value);
        self.locals.iter().cloned().chain(parameters.zip(arguments)).collect()
    }
}

/// What a call runs.
pub(super) enum Callee {
    Own(Arc<Closure>),
    BuiltIn(&'static Function),
}

/// A parameter of a `fn`, or a name in a block.
pub(super) type Local = (Arc<str>, Meaning);

/// What an expression can see: its locals, and those of the first `visible` definitions that are in its file.
#[derive(Clone, Copy)]
pub(super) struct Frame<'f> {
    pub(super) file: usize,
    visible: usize,
    pub(super) locals: &'f [Local],
}

impl<'f> Frame<'f> {
    /// What a statement of this file sees.
    pub(super) fn top(file: usize) -> Self {
        Self { file, visible: usize::MAX, locals: &[] }
    }

    pub(super) fn with_locals<'l>(self, locals: &'l [Local]) -> Frame<'l> {
        Frame { file: self.file, visible: self.visible, locals }
    }

    /// The innermost local of this name, among the functions or among the values.
    pub(super) fn local(self, name: &Name, is_function: bool) -> Option<&'f Meaning> {
        let fits = |(own, meaning): &&Local| {
            *own == name.text && matches!(meaning, Meaning::Function(_)) == is_function
        };
        self.locals.iter().rfind(fits).map(|(_, meaning)| meaning)
    }
}

#[derive(Clone, Debug)]
struct Definition {
    name: Arc<str>,
    file: usize,
    meaning: Meaning,
    /// If `use` brought it in, the index of the original, and the path that it came by.
    origin: Option<(usize, Arc<str>)>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Scope {
    definitions: Vec<Definition>,
    /// The definitions of each name in each file. A later one shadows one that `use` brought in.
    index: FxHashMap<(usize, Arc<str>), SmallVec<[usize; 1]>>,
    /// Names that are defined somewhere in each file, to explain a use that comes too early.
    pub(super) announced: Vec<(usize, Arc<str>)>,
    /// `lon` and `lat`, on a planet.
    pub(super) place: Option<[Id; 2]>,
}

impl Scope {
    pub(super) fn define(&mut self, file: usize, name: &Name, meaning: Meaning) -> Result<(), Fault> {
        if self.find(&name.text, Frame::top(file)).is_some_and(|(_, earlier)| earlier.origin.is_none()) {
            return Err(already_defined(name));
        }
        self.push(Definition { name: name.text.clone(), file, meaning, origin: None });
        Ok(())
    }

    fn push(&mut self, definition: Definition) {
        self.index
            .entry((definition.file, definition.name.clone()))
            .or_default()
            .push(self.definitions.len());
        self.definitions.push(definition);
    }

    /// Gives `file` all the names of the file `used`, apart from those that it has defined itself.
    pub(super) fn import(&mut self, file: usize, used: usize, path: &Arc<str>) {
        let offered: Vec<(usize, Definition)> =
            self.current(used).map(|(index, offered)| (index, offered.clone())).collect();
        for (index, Definition { name, mut meaning, origin, .. }) in offered {
            let original = origin.map_or(index, |(original, _)| original);
            match self
                .find(&name, Frame::top(file))
                .map(|(_, known)| (&known.origin, &known.meaning, &meaning))
            {
                Some((None, ..)) => continue,
                Some((Some((known, _)), ..)) if *known == original => continue,
                Some((_, Meaning::File(known), Meaning::File(new))) if known == new => continue,
                Some((Some((_, other)), ..)) => meaning = Meaning::Ambiguous([other.clone(), path.clone()]),
                None => {}
            }
            self.push(Definition { name, file, meaning, origin: Some((original, path.clone())) });
        }
    }

    pub(super) fn len(&self) -> usize {
        self.definitions.len()
    }

    /// A `fn` that is defined where `frame` is.
    pub(super) fn close(&self, syntax: &Arc<syntax::Function>, frame: Frame<'_>) -> Arc<Closure> {
        let (file, visible) = (frame.file, frame.visible.min(self.len()));
        Arc::new(Closure { syntax: syntax.clone(), file, visible, locals: frame.locals.to_vec() })
    }

    /// The definitions of a file that no later one shadows, in order, with their indices.
    fn current(&self, file: usize) -> impl Iterator<Item = (usize, &Definition)> {
        self.definitions.iter().enumerate().filter(move |(index, definition)| {
            definition.file == file && self.index[&(file, definition.name.clone())].last() == Some(index)
        })
    }

    /// The values that the recipe has named or brought in, in order.
    pub(super) fn values(&self) -> impl Iterator<Item = (&str, &Value)> {
        self.current(RECIPE).filter_map(|(_, definition)| match &definition.meaning {
            Meaning::Value(value) | Meaning::Choice(value, _) => Some((&*definition.name, value)),
            _ => None,
        })
    }

    /// Each of the recipe's definitions that needs a file which could not be read, and why it could not.
    pub(super) fn unreadable(&self) -> impl Iterator<Item = (&str, &Fault)> {
        self.current(RECIPE).filter_map(|(_, definition)| match &definition.meaning {
            Meaning::Unreadable(fault) => Some((&*definition.name, fault)),
            _ => None,
        })
    }

    fn find(&self, name: &Arc<str>, frame: Frame<'_>) -> Option<(usize, &Definition)> {
        let index =
            *self.index.get(&(frame.file, name.clone()))?.iter().rfind(|&&index| index < frame.visible)?;
        Some((index, &self.definitions[index]))
    }

    /// What a name means where a value or else a function is wanted, unless it is a built-in or unknown.
    pub(super) fn meaning<'m>(
        &'m self,
        name: &Name,
        frame: Frame<'m>,
        is_function: bool,
    ) -> Option<&'m Meaning> {
        frame.local(name, is_function).or_else(|| Some(&self.find(&name.text, frame)?.1.meaning))
    }

    /// What `alias.name` means, where `alias` stands for `file`.
    pub(super) fn offered(&self, alias: &Name, file: usize, name: &Name) -> Result<&Meaning, Fault> {
        self.find(&name.text, Frame::top(file)).map(|(_, definition)| &definition.meaning).ok_or_else(|| {
            let known: Vec<&str> = self.current(file).map(|(_, definition)| &*definition.name).collect();
            let message = format!("`{}` defines no `{}`", brief(&alias.text), brief(&name.text));
            name.span
                .fault(message)
                .of_kind(ErrorKind::UnknownName)
                .help(did_you_mean_or_list(&name.text, &known, "it has"))
        })
    }

    pub(super) fn value(&self, name: &Name, frame: Frame<'_>, graph: &Builder) -> Result<Value, Fault> {
        let own = self.meaning(name, frame, false);
        if let Some(meaning) = own.filter(|meaning| !matches!(meaning, Meaning::Function(_))) {
            return meaning.value(name);
        }
        if let Some((place, axis)) = self.place.zip(["lon", "lat"].iter().position(|&own| own == &*name.text))
        {
            return Ok(Value::Number(place[axis]));
        }
        let input = |input: Input| Ok(Value::Number(input.id()));
        match &*name.text {
            "x" => input(Input::X),
            "y" => input(Input::Y),
            "z" => input(Input::Z),
            "t" => input(Input::T),
            "pixel" => input(Input::Pixel),
            "pi" => Ok(graph.number(PI).into()),
            "tau" => Ok(graph.number(TAU).into()),
            "auto" => Ok(Value::Auto),
            text if own.or(frame.local(name, true)).is_some()
                || functions::find(text).is_some() && !self.is_announced(name, frame) =>
            {
                Err(is_a_function(name))
            }
            _ => {
                let known = self
                    .names(frame, false)
                    .chain(GIVEN)
                    .chain(self.place.iter().flat_map(|_| ["lon", "lat"]));
                Err(self.unknown("name", name, frame, known, habits::for_value(&name.text)))
            }
        }
    }

    /// Values and functions are looked up apart, so `step = 2` does not take `step(...)` away.
    pub(super) fn callee(&self, name: &Name, frame: Frame<'_>) -> Result<Callee, Fault> {
        let own = self.meaning(name, frame, true);
        if let Some(meaning @ (Meaning::Function(_) | Meaning::Ambiguous(_))) = own {
            return meaning.function(name).map(Callee::Own);
        }
        if let Some(function) = functions::find(&name.text) {
            return Ok(Callee::BuiltIn(function));
        }
        if frame.local(name, false).is_some() {
            let fault = is_no_function(name);
            let help = format!(
                "{}; a `fn` cannot be passed as an argument",
                fault.help.as_deref().unwrap_or_default()
            );
            return Err(fault.help(help));
        }
        if own.is_some() || GIVEN.contains(&&*name.text) {
            return Err(is_no_function(name));
        }
        if &*name.text == "planet" && !self.is_announced(name, frame) {
            let help = "write it on a line of its own, at the top: `planet(radius: 6371)`";
            return Err(name.span.fault("`planet` is a statement, and gives no value").hint(help));
        }
        let built_in =
            functions::all().filter(|function| !function.is_member()).map(|function| function.name());
        let known =
            self.names(frame, true).chain(built_in.map(|name| -> &str { name })).chain(["view", "planet"]);
        Err(self.unknown("function", name, frame, known, habits::for_function(&name.text)))
    }

    /// The recipe's own functions, or else its other names, to suggest from.
    fn names<'n>(&'n self, frame: Frame<'n>, are_functions: bool) -> impl Iterator<Item = &'n str> {
        let defined = self.current(frame.file).map(|(_, definition)| (&definition.name, &definition.meaning));
        let all = defined.chain(frame.locals.iter().map(|(name, meaning)| (name, meaning)));
        all.filter(move |(_, meaning)| matches!(meaning, Meaning::Function(_)) == are_functions)
            .map(|(name, _)| &**name)
    }

    fn is_announced(&self, name: &Name, frame: Frame<'_>) -> bool {
        self.announced.contains(&(frame.file, name.text.clone()))
    }

    fn unknown<'k>(
        &self,
        what: &str,
        name: &Name,
        frame: Frame<'_>,
        known: impl Iterator<Item = &'k str>,
        advice: Option<&str>,
    ) -> Fault {
        let text = brief(&name.text);
        if self.is_announced(name, frame) {
            let help = "a name is defined above its first use, so nothing can refer to itself";
            return name
                .span
                .fault(format!("`{text}` is used before it is defined"))
                .of_kind(ErrorKind::UnknownName)
                .hint(help);
        }
        let behind_alias = self.current(frame.file).find_map(|(_, alias)| match alias.meaning {
            Meaning::File(file) => self.find(&name.text, Frame::top(file)).map(|_| &alias.name),
            _ => None,
        });
        let help = (behind_alias.map(|alias| format!("did you mean `{}.{text}`?", brief(alias))))
            .or_else(|| advice.map(str::to_owned))
            .or_else(|| did_you_mean(&name.text, known));
        name.span.fault(format!("unknown {what} `{text}`")).of_kind(ErrorKind::UnknownName).help(help)
    }
}

impl Meaning {
    /// The value that `name` has this meaning for.
    pub(super) fn value(&self, name: &Name) -> Result<Value, Fault> {
        match self {
            Self::Value(value) | Self::Choice(value, _) => Ok(value.clone()),
            Self::Function(_) => Err(is_a_function(name)),
            Self::File(_) => {
                let text = brief(&name.text);
                let help = format!("name one of its definitions, as in `{text}.height`");
                Err(name.span.fault(format!("`{text}` stands for a whole file")).help(help))
            }
            Self::Unreadable(fault) => Err(fault.clone()),
            Self::Ambiguous([first, second]) => {
                let (text, [first, second]) = (brief(&name.text), [brief(first), brief(second)]);
                let help = format!("write `use \"{second}\" as other`, and then `other.{text}`");
                Err(name.span.fault(format!("both \"{first}\" and \"{second}\" define `{text}`")).help(help))
            }
        }
    }

    /// The function that `name` has this meaning for.
    pub(super) fn function(&self, name: &Name) -> Result<Arc<Closure>, Fault> {
        match self {
            Self::Function(closure) => Ok(closure.clone()),
            _ => Err(self.value(name).err().unwrap_or_else(|| is_no_function(name))),
        }
    }
}

pub(super) fn already_defined(name: &Name) -> Fault {
    let message = format!("`{}` is already defined", brief(&name.text));
    name.span.fault(message).hint("a name is defined once: give this one another")
}

fn is_a_function(name: &Name) -> Fault {
    let text = brief(&name.text);
    name.span.fault(format!("`{text}` is a function")).help(format!("call it, as in `{text}(...)`"))
}

fn is_no_function(name: &Name) -> Fault {
    let text = brief(&name.text);
    let help = format!("to read it somewhere else, write `{text}.at(x, y)`; to multiply, `{text} * (...)`");
    name.span.fault(format!("`{text}` is not a function")).help(help)
}
