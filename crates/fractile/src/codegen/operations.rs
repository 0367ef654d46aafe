//! A recipe's arithmetic in WGSL.

use std::f64::consts::TAU;

use fractile_fields::engine::{Binary, Unary};

use super::body::Body;
use super::code::{Code, Form};
use super::operand::{Operand, Sign, Traits};
use crate::functions::ID_LIMIT;
use crate::wgsl::{Far, Origin, Type};

impl Body<'_, '_> {
    /// The operand as an f32, without its far part.
    pub(super) fn near(&mut self, operand: &Operand) -> Result<Code, String> {
        match operand.traits.of {
            Type::Number | Type::Whole | Type::Struct(_) => Ok(operand.code),
            Type::Truth => Ok(self.codes.call("f32", &[operand.code])),
            Type::Id => Err(
                "it does arithmetic on an `.id`, which has more bits than a GPU's numbers; use `.random`, \
                             `hash(id)` or `id % n`"
                    .to_owned(),
            ),
        }
    }

    /// The operand as an f32, give or take whole multiples of `period` unless that is 0.
    fn reduced(&mut self, operand: &Operand, period: f64) -> Result<Code, String> {
        let near = self.near(operand)?;
        let Some(origins) = self.writer.module.origins.as_mut().filter(|_| operand.far != Far::NONE) else {
            return Ok(near);
        };
        origins.push(Origin::plain([operand.far; 3], period));
        let origin = self.codes.name(format!("tile_origin({}).fraction.x", origins.len() - 1));
        Ok(self.codes.infix(origin, "+", near))
    }

    pub(super) fn number(&mut self, operand: &Operand) -> Result<Code, String> {
        self.reduced(operand, 0.0)
    }

    /// A whole operand as the two words of an id.
    pub(super) fn id(&mut self, operand: &Operand) -> Result<Code, String> {
        match operand.constant {
            _ if operand.is_id() => Ok(operand.code),
            Some(id) => {
                Ok(self.codes.literal(format!("vec2({}u, {}u)", id as i64 as u32, (id as i64 >> 32) as u32)))
            }
            None => self.number(operand).map(|number| self.codes.call("number_to_id", &[number])),
        }
    }

    pub(super) fn truth(&mut self, operand: &Operand) -> Result<Code, String> {
        Ok(match operand.traits.of {
            Type::Truth => operand.code,
            Type::Id => {
                let zero = self.codes.literal("vec2(0u)");
                let differs = self.codes.infix(operand.code, "!=", zero);
                self.codes.call("any", &[differs])
            }
            _ => self.number(operand).map(|number| self.codes.call("is_true", &[number]))?,
        })
    }

    pub(super) fn choose(
        &mut self,
        test: &Operand,
        then: &Operand,
        otherwise: &Operand,
    ) -> Result<Operand, String> {
        let (branches, test) = ([otherwise, then], self.truth(test)?);
        let is_whole = |branch: &&Operand| branch.is_whole() || branch.constant.is_some_and(f64::is_nan);
        let mut of = if branches.iter().all(is_whole) { Type::Whole } else { Type::Number };
        let mut far = Far::NONE;
        let [no, yes] =
            if branches.iter().any(|branch| branch.is_id()) && then.is_whole() && otherwise.is_whole() {
                of = Type::Id;
                branches.map(|branch| self.id(branch))
            } else if then.far == otherwise.far || otherwise.constant.is_some_and(f64::is_nan) {
                far = then.far;
                branches.map(|branch| self.near(branch))
            } else {
                branches.map(|branch| self.number(branch))
            };
        let chosen = Operand::new(self.codes.call("select", &[no?, yes?, test]), of);
        Ok(Operand { far, ..chosen }
            .after(&[*then, *otherwise])
            .signed(then.traits.sign.min(otherwise.traits.sign)))
    }

    pub(super) fn unary(&mut self, op: Unary, a: &Operand) -> Result<Operand, String> {
        use Unary::*;
        let function = match op {
            Not => {
                return self
                    .truth(a)
                    .map(|truth| Operand::new(self.codes.add(Form::Prefix("!", truth)), Type::Truth));
            }
            Neg => {
                let negated = self.near(a).map(|near| self.codes.add(Form::Prefix("-", near)))?;
                let negated = Operand::new(negated, a.traits.as_number().of).after(&[*a]);
                return Ok(Operand { far: Far::NONE.plus(a.far, -1.0), ..negated });
            }
            Abs => "abs",
            Sign => "signum",
            Floor => "floor",
            Ceil => "ceil",
            Round => "nearest_whole",
            Trunc => "trunc",
            Fract => "fract",
            Sqrt => "sqrt",
            Cbrt => "cube_root",
            Exp => "exp",
            Exp2 => "exp2",
            Expm1 => "exp_less_one",
            Log => "log",
            Log2 => "log2",
            Log10 => "log_ten",
            Log1p => "log_one_plus",
            Sin => "sin",
            Cos => "cos",
            Tan => "tan",
            Asin => "arcsine",
            Acos => "arccosine",
            Atan => "atan",
            Sinh => "sinh",
            Cosh => "cosh",
            Tanh => "bounded_tanh",
        };
        let period = match op {
            Sin | Cos | Tan => TAU,
            Fract => 1.0,
            _ => 0.0,
        };
        let is_whole = matches!(op, Sign | Floor | Ceil | Round | Trunc) || (op == Abs && a.is_whole());
        let code = self.reduced(a, period).map(|argument| self.codes.call(function, &[argument]))?;
        let is_negative = a.traits.sign == self::Sign::Unknown;
        let is_partial =
            matches!(op, Asin | Acos) || matches!(op, Sqrt | Log | Log2 | Log10 | Log1p) && is_negative;
        let sign = match op {
            Abs | Sqrt => a.traits.sign.max(self::Sign::NotNegative),
            Fract | Exp | Exp2 => self::Sign::NotNegative,
            _ => self::Sign::Unknown,
        };
        Ok(Operand::new(code, if is_whole { Type::Whole } else { Type::Number })
            .after(&[*a])
            .or_nan(is_partial)
            .signed(sign))
    }

    pub(super) fn binary(&mut self, op: Binary, a: &Operand, b: &Operand) -> Result<Operand, String> {
        use Binary::*;
        let may_be_nan = a.traits.may_be_nan || b.traits.may_be_nan;
        if let Some(exact) = self.on_ids(op, a, b)? {
            return Ok(exact);
        }
        if let Some(linear) = self.linear(op, a, b)? {
            return Ok(linear.or_nan(may_be_nan));
        }
        if let And | Or = op {
            let (x, y) = (self.truth(a)?, self.truth(b)?);
            return Ok(Operand::new(
                self.codes.infix(x, if op == And { "&&" } else { "||" }, y),
                Type::Truth,
            ));
        }
        let period = b.constant.filter(|period| op == Mod && period.is_finite()).unwrap_or(0.0);
        let (x, y) = (self.reduced(a, period)?, self.number(b)?);
        let code = match (op, b.constant) {
            (Add | Sub, Some(0.0)) | (Mul | Div, Some(1.0)) => x,
            (Add, _) if a.constant == Some(0.0) => y,
            (Mul, _) if a.constant == Some(1.0) => y,
            (Pow, Some(power @ (2.0 | 3.0 | 4.0))) => {
                (1..power as usize).fold(x, |product, _| self.codes.infix(product, "*", x))
            }
            (Pow, _) => self.codes.call("to_the", &[x, y]),
            (Mod, _) => self.codes.call("floored_mod", &[x, y]),
            (Min, _) => self.codes.call(if may_be_nan { "lesser" } else { "min" }, &[x, y]),
            (Max, _) => self.codes.call(if may_be_nan { "greater" } else { "max" }, &[x, y]),
            (Atan2, _) => self.codes.call("angle_of", &[x, y]),
            (Hypot, _) => self.codes.call("hypotenuse", &[x, y]),
            // Negated, since `!=` is false for NaN in some drivers.
            (NotEqual, _) => {
                let equal = self.codes.infix(x, "==", y);
                self.codes.add(Form::Prefix("!", equal))
            }
            // The graph has `x > 3` as `3 < x`.
            (Less | LessEqual, None) if a.constant.is_some() => {
                self.codes.infix(y, if op == Less { ">" } else { ">=" }, x)
            }
            _ => self.codes.infix(x, operator(op), y),
        };
        let of = match op {
            Less | LessEqual | Equal | NotEqual => return Ok(Operand::new(code, Type::Truth)),
            Add | Sub | Mul | Mod | Min | Max if a.is_whole() && b.is_whole() => Type::Whole,
            Pow if a.is_whole() && matches!(b.constant, Some(2.0 | 3.0 | 4.0)) => Type::Whole,
            _ => Type::Number,
        };
        let is_partial = match op {
            Div | Mod => b.traits.sign != Sign::Positive && b.constant.is_none_or(|divisor| divisor == 0.0),
            Pow => {
                a.traits.sign == Sign::Unknown
                    && b.constant.is_none_or(|power| power < 0.0 || power.fract() != 0.0)
            }
            _ => false,
        };
        Ok(Operand::new(code, of).or_nan(may_be_nan || is_partial).signed(sign_of(op, a, b)))
    }

    /// A function that shading languages have, or else a helper where theirs would be undefined. It gives the
    /// traits of each lane too.
    pub(super) fn native(
        &mut self,
        function: &'static str,
        arguments: &[Vec<Operand>],
    ) -> Result<(Code, Vec<Traits>), String> {
        let all = arguments.concat();
        let codes: Vec<Code> = arguments.iter().map(|lanes| self.vector(lanes)).collect::<Result<_, _>>()?;
        let mut traits =
            Traits { may_be_nan: all.iter().any(|lane| lane.traits.may_be_nan), ..Traits::of(Type::Number) };
        let rises =
            |low: usize| all[low].constant.zip(all[low + 1].constant).is_some_and(|(low, high)| low < high);
        let function = match function {
            "clamp" => {
                traits.of = if all.iter().all(Operand::is_whole) { Type::Whole } else { Type::Number };
                traits.sign = all[1].traits.sign.min(all[2].traits.sign);
                if traits.may_be_nan || !rises(1) { "clamp_between" } else { function }
            }
            "smoothstep" => {
                traits.may_be_nan |=
                    all[0].constant.zip(all[1].constant).is_none_or(|(start, end)| start == end);
                traits.sign = Sign::NotNegative;
                if traits.may_be_nan || !rises(0) { "smoothstep_between" } else { function }
            }
            "length" | "dot" => {
                let is_square = codes.iter().all(|&code| code == codes[0]);
                traits.sign = if is_square { Sign::NotNegative } else { Sign::Unknown };
                traits.of = if function == "dot" && all.iter().all(Operand::is_whole) {
                    Type::Whole
                } else {
                    Type::Number
                };
                function
            }
            _ => function,
        };
        Ok((self.codes.call(function, &codes), vec![traits; if function == "cross" { 3 } else { 1 }]))
    }

    /// What can be done exactly with an id, or makes one.
    fn on_ids(&mut self, op: Binary, a: &Operand, b: &Operand) -> Result<Option<Operand>, String> {
        let (code, of) = match (op, b.constant) {
            // This is how `classes` makes the id of a negative number.
            (Binary::Add, Some(ID_LIMIT)) if a.is_whole() => {
                (self.number(a).map(|number| self.codes.call("negative_class", &[number]))?, Type::Id)
            }
            _ if !(a.is_id() || b.is_id()) => return Ok(None),
            (Binary::Add, Some(0.0)) => (a.code, Type::Id),
            (Binary::Mod, Some(divisor @ 1.0..65536.0)) if b.is_whole() => {
                let divisor = self.codes.literal(format!("{divisor}u"));
                (self.codes.call("id_mod", &[a.code, divisor]), Type::Whole)
            }
            (Binary::Equal | Binary::NotEqual, _) if a.is_whole() && b.is_whole() => {
                let (x, y) = (self.id(a)?, self.id(b)?);
                let words = self.codes.infix(x, if op == Binary::Equal { "==" } else { "!=" }, y);
                (self.codes.call(if op == Binary::Equal { "all" } else { "any" }, &[words]), Type::Truth)
            }
            (Binary::Less | Binary::LessEqual, _)
                if a.constant.or(b.constant).is_some_and(|bound| bound.abs() < 1e7) =>
            {
                let [x, y] = [a, b].map(|side| {
                    if side.is_id() { self.codes.call("id_to_number", &[side.code]) } else { side.code }
                });
                (self.codes.infix(x, operator(op), y), Type::Truth)
            }
            _ => return Ok(None),
        };
        Ok(Some(Operand::new(code, of)))
    }

    /// Sums and constant multiples of positions keep their far part apart.
    fn linear(&mut self, op: Binary, a: &Operand, b: &Operand) -> Result<Option<Operand>, String> {
        if a.far == Far::NONE && b.far == Far::NONE {
            return Ok(None);
        }
        let constant = |side: &Operand| side.constant.filter(|constant| constant.is_finite());
        let (mut x, mut y, zero) = (self.near(a)?, self.near(b)?, self.constant(0.0).code);
        let far = match (op, constant(a), constant(b)) {
            (Binary::Add | Binary::Sub, ..) => {
                let [left, right] = [(a, &mut x), (b, &mut y)].map(|(side, code)| {
                    constant(side).inspect(|_| *code = zero).map_or(side.far, Far::constant)
                });
                left.plus(right, if op == Binary::Add { 1.0 } else { -1.0 })
            }
            (Binary::Mul, Some(factor), _) => Far::NONE.plus(b.far, factor),
            (Binary::Mul, _, Some(factor)) => Far::NONE.plus(a.far, factor),
            (Binary::Div, _, Some(divisor)) if divisor.is_normal() => Far::NONE.plus(a.far, 1.0 / divisor),
            _ => return Ok(None),
        };
        Ok(Some(Operand { far, ..Operand::new(self.codes.infix(x, operator(op), y), Type::Number) }))
    }
}

fn sign_of(op: Binary, a: &Operand, b: &Operand) -> Sign {
    let (lesser, greater) = (a.traits.sign.min(b.traits.sign), a.traits.sign.max(b.traits.sign));
    match op {
        Binary::Pow if matches!(b.constant, Some(2.0 | 4.0)) => Sign::NotNegative,
        Binary::Pow => a.traits.sign.min(Sign::NotNegative),
        Binary::Mul if a.code == b.code => Sign::NotNegative,
        Binary::Hypot => Sign::NotNegative,
        Binary::Add if lesser != Sign::Unknown => greater,
        Binary::Max => greater,
        Binary::Min | Binary::Mul | Binary::Div => lesser,
        _ => Sign::Unknown,
    }
}

/// The sign of an operator that WGSL has too.
fn operator(op: Binary) -> &'static str {
    match op {
        Binary::Add => "+",
        Binary::Sub => "-",
        Binary::Mul => "*",
        Binary::Div => "/",
        Binary::Less => "<",
        Binary::LessEqual => "<=",
        _ => "==",
    }
}
