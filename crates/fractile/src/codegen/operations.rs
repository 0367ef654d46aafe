//! A recipe's arithmetic in WGSL.

use std::f64::consts::TAU;

use fractile_fields::engine::{Binary, Unary};

use super::body::{Body, Operand};
use crate::functions::ID_LIMIT;
use crate::wgsl::{Far, Type};

impl Body<'_> {
    fn truth(&mut self, operand: &Operand) -> Result<String, String> {
        if operand.far == Far::NONE {
            return Ok(operand.truth());
        }
        Ok(Operand::new(self.number(operand)?, Type::Number).truth())
    }

    pub(super) fn choose(
        &mut self,
        test: &Operand,
        then: &Operand,
        otherwise: &Operand,
    ) -> Result<Operand, String> {
        let (branches, test) = ([otherwise, then], self.truth(test)?);
        let is_whole = |branch: &&Operand| branch.is_whole() || branch.constant.is_some_and(f64::is_nan);
        let (mut of, mut far) =
            (if branches.iter().all(is_whole) { Type::Whole } else { Type::Number }, Far::NONE);
        let [no, yes] =
            if branches.iter().any(|branch| branch.of == Type::Id) && then.is_whole() && otherwise.is_whole()
            {
                of = Type::Id;
                branches.map(|branch| self.id(branch))
            } else if then.far == otherwise.far || otherwise.constant.is_some_and(f64::is_nan) {
                far = then.far;
                branches.map(|branch| self.near(branch))
            } else {
                branches.map(|branch| self.number(branch))
            };
        let chosen = Operand::new(format!("select({}, {}, {test})", no?, yes?), of);
        Ok(Operand { far, ..chosen }.or_nan(then.may_be_nan || otherwise.may_be_nan))
    }

    pub(super) fn unary(&mut self, op: Unary, a: &Operand) -> Result<Operand, String> {
        use Unary::*;
        let function = match op {
            Not => return Ok(Operand::new(format!("!{}", self.truth(a)?), Type::Truth)),
            Neg => {
                let of = if a.is_whole() { Type::Whole } else { Type::Number };
                return Ok(Operand {
                    text: format!("-{}", self.near(a)?),
                    of,
                    far: Far::NONE.plus(a.far, -1.0),
                    ..a.clone()
                });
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
            Log10 => "0.4342945 * log",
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
        let text = format!("{function}({})", self.reduced(a, period)?);
        let is_partial = matches!(op, Sqrt | Log | Log2 | Log10 | Log1p | Asin | Acos);
        Ok(Operand::new(text, if is_whole { Type::Whole } else { Type::Number })
            .or_nan(a.may_be_nan || is_partial))
    }

    pub(super) fn binary(&mut self, op: Binary, a: &Operand, b: &Operand) -> Result<Operand, String> {
        use Binary::*;
        let may_be_nan = a.may_be_nan || b.may_be_nan;
        if let Some(exact) = self.on_ids(op, a, b)? {
            return Ok(exact);
        }
        if let Some(linear) = self.linear(op, a, b)? {
            return Ok(linear.or_nan(may_be_nan));
        }
        if let And | Or = op {
            let text =
                format!("{} {} {}", self.truth(a)?, if op == And { "&&" } else { "||" }, self.truth(b)?);
            return Ok(Operand::new(text, Type::Truth));
        }
        let period = b.constant.filter(|period| op == Mod && period.is_finite()).unwrap_or(0.0);
        let (x, y) = (self.reduced(a, period)?, self.number(b)?);
        let text = match (op, b.constant) {
            (Pow, Some(power @ (2.0 | 3.0 | 4.0))) => vec![x; power as usize].join(" * "),
            (Pow, _) => format!("to_the({x}, {y})"),
            (Mod, _) => format!("floored_mod({x}, {y})"),
            (Min, _) => format!("{}({x}, {y})", if may_be_nan { "lesser" } else { "min" }),
            (Max, _) => format!("{}({x}, {y})", if may_be_nan { "greater" } else { "max" }),
            (Atan2, _) => format!("angle_of({x}, {y})"),
            (Hypot, _) => format!("hypotenuse({x}, {y})"),
            // Negated, since `!=` is false for NaN in some drivers.
            (NotEqual, _) => format!("!({x} == {y})"),
            _ => format!("{x} {} {y}", sign(op)),
        };
        let is_natural_power =
            op == Pow && b.constant.is_some_and(|power| power >= 0.0 && power.fract() == 0.0);
        let of = match op {
            Less | LessEqual | Equal | NotEqual => return Ok(Operand::new(text, Type::Truth)),
            Add | Sub | Mul | Mod | Min | Max if a.is_whole() && b.is_whole() => Type::Whole,
            Pow if a.is_whole() && matches!(b.constant, Some(2.0 | 3.0 | 4.0)) => Type::Whole,
            _ => Type::Number,
        };
        let is_partial = match op {
            Div | Mod => b.constant.is_none_or(|divisor| divisor == 0.0),
            Pow => !is_natural_power,
            _ => false,
        };
        Ok(Operand::new(text, of).or_nan(may_be_nan || is_partial))
    }

    /// What can be done exactly with an id, or makes one.
    fn on_ids(&mut self, op: Binary, a: &Operand, b: &Operand) -> Result<Option<Operand>, String> {
        let has_id = a.of == Type::Id || b.of == Type::Id;
        let (text, of) = match (op, b.constant) {
            // This is how `classes` makes the id of a negative number.
            (Binary::Add, Some(ID_LIMIT)) if a.is_whole() => {
                (format!("negative_class({})", self.number(a)?), Type::Id)
            }
            _ if !has_id => return Ok(None),
            (Binary::Add, Some(0.0)) => (a.text.clone(), Type::Id),
            (Binary::Mod, Some(divisor @ 1.0..65536.0)) if b.is_whole() => {
                (format!("id_mod({}, {divisor}u)", a.text), Type::Whole)
            }
            (Binary::Equal | Binary::NotEqual, _) if a.is_whole() && b.is_whole() => {
                let not = if op == Binary::Equal { "" } else { "!" };
                (format!("{not}all({} == {})", self.id(a)?, self.id(b)?), Type::Truth)
            }
            (Binary::Less | Binary::LessEqual, _)
                if a.constant.or(b.constant).is_some_and(|bound| bound.abs() < 1e7) =>
            {
                let [x, y] = [a, b].map(|side| {
                    if side.of == Type::Id {
                        format!("id_to_number({})", side.text)
                    } else {
                        side.text.clone()
                    }
                });
                (format!("{x} {} {y}", sign(op)), Type::Truth)
            }
            _ => return Ok(None),
        };
        Ok(Some(Operand::new(text, of)))
    }

    /// Sums and constant multiples of positions keep their far part apart.
    fn linear(&mut self, op: Binary, a: &Operand, b: &Operand) -> Result<Option<Operand>, String> {
        if a.far == Far::NONE && b.far == Far::NONE {
            return Ok(None);
        }
        let constant = |side: &Operand| side.constant.filter(|constant| constant.is_finite());
        let (mut x, mut y) = (self.near(a)?, self.near(b)?);
        let far = match (op, constant(a), constant(b)) {
            (Binary::Add | Binary::Sub, ..) => {
                let [left, right] = [(a, &mut x), (b, &mut y)].map(|(side, text)| {
                    constant(side).inspect(|_| "0.0".clone_into(text)).map_or(side.far, Far::constant)
                });
                left.plus(right, if op == Binary::Add { 1.0 } else { -1.0 })
            }
            (Binary::Mul, Some(factor), _) => Far::NONE.plus(b.far, factor),
            (Binary::Mul, _, Some(factor)) => Far::NONE.plus(a.far, factor),
            (Binary::Div, _, Some(divisor)) if divisor.is_normal() => Far::NONE.plus(a.far, 1.0 / divisor),
            _ => return Ok(None),
        };
        Ok(Some(Operand { far, ..Operand::new(format!("{x} {} {y}", sign(op)), Type::Number) }))
    }
}

/// Of an operator that WGSL has too.
fn sign(op: Binary) -> &'static str {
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
