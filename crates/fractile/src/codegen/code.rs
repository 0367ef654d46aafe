//! The expressions of one function. Equal ones are stored once, and each comes after those that it is made of.

use rustc_hash::FxHashMap;

/// An expression, as its place among its function's [`Codes`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct Code(pub(super) usize);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Form {
    Literal(String),
    /// A parameter, or any other text that is as cheap to repeat.
    Name(String),
    Call(String, Vec<Code>),
    Prefix(&'static str, Code),
    Infix(&'static str, [Code; 2]),
    /// Some lanes of a vector.
    Swizzle(Code, Vec<usize>),
    /// A member or an item, written with its `.` or its brackets.
    Access(Code, String),
    /// An array that one loop fills.
    Calls(Calls),
}

/// Calls of one function that differ only in their first argument.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Calls {
    pub(super) function: String,
    /// The first argument of each call, and then the arguments that they share.
    pub(super) arguments: Vec<Code>,
    pub(super) count: usize,
    /// The WGSL types of the first argument and of the result.
    pub(super) types: [String; 2],
}

impl Form {
    pub(super) fn operands(&self) -> &[Code] {
        match self {
            Self::Literal(_) | Self::Name(_) => &[],
            Self::Call(_, arguments) | Self::Calls(Calls { arguments, .. }) => arguments,
            Self::Infix(_, sides) => sides,
            Self::Prefix(_, operand) | Self::Swizzle(operand, _) | Self::Access(operand, _) => {
                std::slice::from_ref(operand)
            }
        }
    }
}

#[derive(Debug, Default)]
pub(super) struct Codes {
    pub(super) forms: Vec<Form>,
    known: FxHashMap<Form, Code>,
    /// The recipe's name for each expression that has one.
    pub(super) names: FxHashMap<Code, String>,
    /// What some expressions are called if they become variables.
    pub(super) hints: FxHashMap<Code, String>,
    /// The number of lanes of each vector that has been taken apart.
    pub(super) widths: FxHashMap<Code, usize>,
    /// The vector that each list of lanes has been joined into, and what that cost.
    pub(super) joined: FxHashMap<Vec<Code>, (Code, usize)>,
}

impl Codes {
    pub(super) fn add(&mut self, form: Form) -> Code {
        *self.known.entry(form).or_insert_with_key(|form| {
            self.forms.push(form.clone());
            Code(self.forms.len() - 1)
        })
    }

    pub(super) fn form(&self, code: Code) -> &Form {
        &self.forms[code.0]
    }

    pub(super) fn literal(&mut self, text: impl Into<String>) -> Code {
        self.add(Form::Literal(text.into()))
    }

    pub(super) fn name(&mut self, text: impl Into<String>) -> Code {
        self.add(Form::Name(text.into()))
    }

    pub(super) fn call(&mut self, function: impl Into<String>, arguments: &[Code]) -> Code {
        self.add(Form::Call(function.into(), arguments.to_vec()))
    }

    pub(super) fn infix(&mut self, left: Code, operator: &'static str, right: Code) -> Code {
        self.add(Form::Infix(operator, [left, right]))
    }

    pub(super) fn member(&mut self, of: Code, member: &str) -> Code {
        self.add(Form::Access(of, format!(".{member}")))
    }

    /// One lane of a vector of this width. A width of 1 means a number, which is its own lane.
    pub(super) fn lane(&mut self, vector: Code, width: usize, lane: usize) -> Code {
        if width == 1 {
            return vector;
        }
        self.widths.insert(vector, width);
        self.add(Form::Swizzle(vector, vec![lane]))
    }

    /// Gives an expression the recipe's name, unless it has one or is too plain to need one.
    pub(super) fn give_name(&mut self, code: Code, name: &str) {
        if !matches!(self.form(code), Form::Literal(_) | Form::Name(_)) {
            self.names.entry(code).or_insert_with(|| name.to_owned());
        }
    }

    /// The result of each call, when one loop makes them all.
    ///
    /// Drivers write out every call in full, and take minutes over a few dozen generators. A loop is compiled once.
    pub(super) fn calls_in_loop(
        &mut self,
        function: String,
        firsts: &[Code],
        shared: &[Code],
        types: [String; 2],
    ) -> Vec<Code> {
        let array = self.add(Form::Calls(Calls {
            function,
            arguments: [firsts, shared].concat(),
            count: firsts.len(),
            types,
        }));
        (0..firsts.len()).map(|index| self.add(Form::Access(array, format!("[{index}]")))).collect()
    }
}

/// The WGSL type of a number, or of a vector of this width.
pub(super) fn float_type(width: usize) -> String {
    if width == 1 { "f32".to_owned() } else { format!("vec{width}<f32>") }
}
