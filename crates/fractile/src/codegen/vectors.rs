//! Joining numbers into vectors again.
//!
//! The graph has only single numbers. Where the lanes of a vector are computed alike, they are written once:
//! `(p.x * k + 1.0, p.y * k + 2.0)` becomes `p * k + vec2(1.0, 2.0)`.

use super::code::{Code, Codes, Form};

/// The functions that work lane by lane. `select` and `mix` also take one number as their last argument.
const LANEWISE: &[&str] = &[
    "abs",
    "atan",
    "ceil",
    "clamp",
    "cos",
    "cosh",
    "exp",
    "exp2",
    "floor",
    "fract",
    "log",
    "log2",
    "max",
    "min",
    "mix",
    "select",
    "sin",
    "sinh",
    "smoothstep",
    "sqrt",
    "tan",
    "trunc",
];

/// Deeper than this, lanes are left as they are.
const DEEPEST: usize = 64;

/// A vector, and its cost: how many vectors within it are put together from numbers that are computed apart.
type Joined = (Code, usize);

impl Codes {
    /// The vector of these numbers, or the only one.
    pub(super) fn vector(&mut self, lanes: &[Code]) -> Code {
        self.join(lanes, 0).0
    }

    fn join(&mut self, lanes: &[Code], depth: usize) -> Joined {
        if let [only] = *lanes {
            return (only, 0);
        }
        if let Some(&known) = self.joined.get(lanes) {
            return known;
        }
        let joined = (self.plain(lanes).map(|code| (code, 0)))
            .or_else(|| self.alike(lanes, depth))
            .or_else(|| self.with_alpha(lanes, depth))
            .unwrap_or_else(|| (self.constructed(lanes), 1));
        self.joined.insert(lanes.to_vec(), joined);
        joined
    }

    fn is_literal(&self, code: Code) -> bool {
        matches!(self.form(code), Form::Literal(_))
    }

    /// The form of an expression, unless it has a name and so must stay whole.
    fn open_form(&self, code: Code) -> Option<&Form> {
        (!self.names.contains_key(&code)).then(|| self.form(code))
    }

    /// One number in every lane, literals, or lanes of one vector.
    fn plain(&mut self, lanes: &[Code]) -> Option<Code> {
        if is_uniform(lanes) {
            return Some(self.call(format!("vec{}", lanes.len()), &lanes[..1]));
        }
        if lanes.iter().all(|&lane| self.is_literal(lane)) {
            return Some(self.call(format!("vec{}", lanes.len()), lanes));
        }
        self.swizzled(lanes)
    }

    fn swizzled(&mut self, lanes: &[Code]) -> Option<Code> {
        let source = |&lane: &Code| match self.open_form(lane)? {
            Form::Swizzle(vector, indices) => Some((*vector, indices[0])),
            _ => None,
        };
        let (vectors, indices): (Vec<Code>, Vec<usize>) = lanes.iter().map(source).collect::<Option<_>>()?;
        let is_whole = indices.iter().copied().eq(0..self.widths[&vectors[0]]);
        is_uniform(&vectors)
            .then(|| if is_whole { vectors[0] } else { self.add(Form::Swizzle(vectors[0], indices)) })
    }

    /// One operation on vectors, if each lane is that operation on numbers and little is lost by it.
    fn alike(&mut self, lanes: &[Code], depth: usize) -> Option<Joined> {
        let has_constant_alpha = lanes.len() == 4 && self.is_literal(lanes[3]);
        let model =
            self.open_form(*lanes.iter().max()?).filter(|_| depth < DEEPEST && !has_constant_alpha)?.clone();
        let operands: Vec<Vec<Code>> =
            lanes.iter().map(|&lane| self.operands_as(lane, &model)).collect::<Option<_>>()?;
        let (mut joined, mut cost) = (Vec::new(), 0);
        for index in 0..operands[0].len() {
            let column: Vec<Code> = operands.iter().map(|operands| operands[index]).collect();
            let takes_number = match &model {
                Form::Call(function, _) => index == 2 && matches!(&**function, "mix" | "select"),
                _ => true,
            };
            let (code, more) = if takes_number && is_uniform(&column) {
                (column[0], 0)
            } else {
                self.join(&column, depth + 1)
            };
            joined.push(code);
            cost += more;
        }
        let form = match model {
            Form::Call(function, _) => Form::Call(function, joined),
            Form::Infix(operator, _) => Form::Infix(operator, [joined[0], joined[1]]),
            _ => Form::Prefix("-", joined[0]),
        };
        (cost <= 1).then(|| (self.add(form), cost))
    }

    /// The operands of a lane, if it is the same operation as `model`.
    fn operands_as(&self, lane: Code, model: &Form) -> Option<Vec<Code>> {
        let form = self.open_form(lane);
        let is_alike = match (model, form) {
            (Form::Prefix("-", _), Some(Form::Prefix("-", _))) => true,
            (Form::Infix(operator @ ("+" | "-" | "*" | "/"), _), Some(Form::Infix(own, _))) => {
                operator == own
            }
            (Form::Call(function, arguments), Some(Form::Call(own, own_arguments))) if function == own => {
                LANEWISE.contains(&&**function) && (function != "select" || arguments[2] == own_arguments[2])
            }
            _ => false,
        };
        match model {
            _ if is_alike => form.map(|form| form.operands().to_vec()),
            // A channel that two colours share has been folded away.
            Form::Call(function, arguments)
                if function == "select" || function == "mix" && self.is_literal(lane) =>
            {
                Some(vec![lane, lane, arguments[2]])
            }
            _ => None,
        }
    }

    /// A colour whose red, green and blue are alike, and whose alpha is not.
    fn with_alpha(&mut self, lanes: &[Code], depth: usize) -> Option<Joined> {
        let [r, g, b, alpha] = *lanes else { return None };
        let (colour, cost) =
            self.plain(&[r, g, b]).map(|code| (code, 0)).or_else(|| self.alike(&[r, g, b], depth))?;
        Some((self.call("vec4", &[colour, alpha]), cost))
    }

    /// A constructor, in which neighbouring lanes of one vector stay together.
    fn constructed(&mut self, lanes: &[Code]) -> Code {
        let (mut arguments, mut rest) = (Vec::new(), lanes);
        while !rest.is_empty() {
            let run =
                (2..=rest.len()).rev().find_map(|length| Some((self.swizzled(&rest[..length])?, length)));
            let (argument, length) = run.unwrap_or((rest[0], 1));
            arguments.push(argument);
            rest = &rest[length..];
        }
        self.call(format!("vec{}", lanes.len()), &arguments)
    }
}

fn is_uniform(lanes: &[Code]) -> bool {
    lanes.iter().all(|&lane| lane == lanes[0])
}
