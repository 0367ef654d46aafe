//! Bounds on a value over one block, which often show that an operation need not be computed there.
//!
//! For example, `clamp(height / 10, 0, 1)` is just 1 in a block whose least height is above 10. All that follows from it
//! is then computed once for the block, and not once for each sample.
//!
//! Unlike a graph's intervals, these must never cost a bit. So they are known only for values that are all finite, and
//! a shortcut is taken only where the sign of a zero cannot matter. Rounding keeps numbers in order, so the bounds of a
//! result are computed just as the result is.

use fractile_fields::engine::{Binary, Unary, extremes};

use crate::graph::{Interval, is_test};

/// All of a value's numbers are finite and from `low` to `high`. If that is not known, both are NaN.
#[derive(Clone, Copy, Debug)]
pub(super) struct Bounds {
    low: f64,
    high: f64,
}

/// What an operation comes to in a block.
#[derive(Clone, Copy, Debug)]
pub(super) enum Outcome {
    /// This number, at every sample.
    Uniform(f64),
    /// The operand with this index, as it is.
    Operand(usize),
    /// It must be computed, and has these bounds.
    Within(Bounds),
}

/// Our elementary functions are only nearly monotonic, so their bounds are moved out by far more than their error.
const SLACK: f64 = 1e-12;

impl From<Interval> for Bounds {
    fn from(Interval { low, high }: Interval) -> Self {
        Self::new(low, high)
    }
}

impl Bounds {
    pub(super) const UNKNOWN: Self = Self { low: f64::NAN, high: f64::NAN };
    const UNIT: Self = Self { low: 0.0, high: 1.0 };

    fn new(low: f64, high: f64) -> Self {
        if low.is_finite() && high.is_finite() { Self { low, high } } else { Self::UNKNOWN }
    }

    pub(super) fn exactly(value: f64) -> Self {
        Self::new(value, value)
    }

    pub(super) fn around(values: &[f64]) -> Self {
        extremes(values).map_or(Self::UNKNOWN, |[low, high]| Self { low, high })
    }

    pub(super) fn interval(self) -> Option<Interval> {
        self.is_known().then_some(Interval::new(self.low, self.high))
    }

    fn is_known(self) -> bool {
        !self.low.is_nan()
    }

    /// The number that every sample has, if the bounds show that. They cannot tell the two zeros apart.
    pub(super) fn sole_value(self) -> Option<f64> {
        (self.low == self.high && self.low != 0.0).then_some(self.low)
    }

    /// Whether a condition is true at every sample or false at every sample, if the bounds show that.
    pub(super) fn truth(self) -> Option<bool> {
        if self.low == 0.0 && self.high == 0.0 { Some(false) } else { self.is_never_zero().then_some(true) }
    }

    fn is_never_zero(self) -> bool {
        self.low > 0.0 || self.high < 0.0
    }

    /// The bounds of a value that is either this or `other` at each sample.
    pub(super) fn hull(self, other: Self) -> Self {
        Self::new(Binary::Min.apply(self.low, other.low), Binary::Max.apply(self.high, other.high))
    }

    /// The bounds of a rising function that is exact or correctly rounded.
    fn map(self, function: impl Fn(f64) -> f64) -> Self {
        Self::new(function(self.low), function(self.high))
    }

    fn with_slack(self) -> Self {
        let slack = |end: f64| end.abs() * SLACK + f64::MIN_POSITIVE;
        Self::new(self.low - slack(self.low), self.high + slack(self.high))
    }

    fn abs(self) -> Self {
        let ends = Self::exactly(self.low.abs()).hull(Self::exactly(self.high.abs()));
        if self.is_never_zero() { ends } else { ends.hull(Self::exactly(0.0)) }
    }

    /// The bounds of an operation that rises or falls with each operand, wherever the other one is.
    fn at_corners(self, op: Binary, other: Self) -> Self {
        let along =
            |a: f64| Self::exactly(op.apply(a, other.low)).hull(Self::exactly(op.apply(a, other.high)));
        along(self.low).hull(along(self.high))
    }

    pub(super) fn square(self) -> Self {
        self.abs().map(|end| end * end)
    }

    pub(super) fn unary(self, op: Unary) -> Outcome {
        Outcome::Within(match op {
            Unary::Not => Self::UNIT,
            _ if !self.is_known() => Self::UNKNOWN,
            Unary::Abs if self.low > 0.0 => return Outcome::Operand(0),
            Unary::Abs => self.abs(),
            Unary::Neg => Self { low: -self.high, high: -self.low },
            Unary::Floor => match self.map(f64::floor) {
                // The floor of -0 is -0.
                Self { low, high } if low == high && (low != 0.0 || self.low > 0.0) => {
                    return Outcome::Uniform(low);
                }
                floors => floors,
            },
            Unary::Sqrt => self.map(f64::sqrt),
            Unary::Exp | Unary::Log | Unary::Log2 | Unary::Atan => self.map(|end| op.apply(end)).with_slack(),
            Unary::Sin | Unary::Cos => Self { low: -1.0, high: 1.0 },
            Unary::Fract => Self::UNIT,
            _ => Self::UNKNOWN,
        })
    }

    /// `uniforms` are those of the two operands that are the same at every sample.
    pub(super) fn binary(self, op: Binary, other: Self, uniforms: [Option<f64>; 2]) -> Outcome {
        if let Some(outcome) = [0, 1].into_iter().find_map(|index| {
            with_constant(op, uniforms[index]?, index, if index == 0 { other } else { self })
        }) {
            return outcome;
        }
        let (is_below, is_above) = (self.high < other.low, self.low > other.high);
        Outcome::Within(match op {
            // `mix` adds such a zero wherever its weight is 0.
            Binary::Add | Binary::Sub if other.truth() == Some(false) && self.is_never_zero() => {
                return Outcome::Operand(0);
            }
            Binary::Add if self.truth() == Some(false) && other.is_never_zero() => {
                return Outcome::Operand(1);
            }
            Binary::Min | Binary::Max if is_below || is_above => {
                return Outcome::Operand(usize::from(is_above == (op == Binary::Min)));
            }
            Binary::Less | Binary::LessEqual if is_below || is_above => {
                return Outcome::Uniform(is_below.into());
            }
            Binary::Less if self.is_known() && uniforms[1] == Some(f64::INFINITY) => {
                return Outcome::Uniform(1.0);
            }
            Binary::Equal | Binary::NotEqual if is_below || is_above => {
                return Outcome::Uniform((op == Binary::NotEqual).into());
            }
            Binary::And if [self.truth(), other.truth()].contains(&Some(false)) => {
                return Outcome::Uniform(0.0);
            }
            Binary::Or if [self.truth(), other.truth()].contains(&Some(true)) => {
                return Outcome::Uniform(1.0);
            }
            _ if is_test(op) => Self::UNIT,
            _ if !self.is_known() || !other.is_known() => Self::UNKNOWN,
            Binary::Add | Binary::Min | Binary::Max => {
                Self::new(op.apply(self.low, other.low), op.apply(self.high, other.high))
            }
            Binary::Sub => Self::new(self.low - other.high, self.high - other.low),
            Binary::Mul => self.at_corners(op, other),
            Binary::Div if other.is_never_zero() => self.at_corners(op, other),
            Binary::Hypot => {
                let (a, b) = (self.abs(), other.abs());
                Self::new(op.apply(a.low, b.low), op.apply(a.high, b.high)).with_slack()
            }
            Binary::Pow if self.low >= 0.0 && uniforms[1].is_some_and(|power| power > 0.0) => {
                self.map(|end| op.apply(end, other.low)).with_slack()
            }
            Binary::Mod if other.low > 0.0 => Self { low: 0.0, high: other.high },
            _ => Self::UNKNOWN,
        })
    }
}

/// The shortcut for subtracting 0 or for multiplying by 0 or 1, if there is one. The `constant` is the operand with this
/// `index`, and `other` bounds the other one.
fn with_constant(op: Binary, constant: f64, index: usize, other: Bounds) -> Option<Outcome> {
    let unchanged = Outcome::Operand(1 - index);
    match op {
        Binary::Mul if constant == 1.0 => Some(unchanged),
        Binary::Mul if constant == 0.0 && other.is_never_zero() => {
            Some(Outcome::Uniform(constant * other.low))
        }
        Binary::Sub if index == 1 && constant.to_bits() == 0 => Some(unchanged),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use fractile_fields::engine::{Binary, Unary};
    use rand::rngs::SmallRng;
    use rand::seq::IndexedRandom;
    use rand::{Rng, SeedableRng};

    use super::{Bounds, Outcome};

    const NUMBERS: [f64; 16] = [
        0.0,
        -0.0,
        1.0,
        -1.0,
        0.25,
        0.75,
        2.5,
        3.0,
        -2.5,
        -7.0,
        1e-320,
        -1e-320,
        1e200,
        -1e200,
        f64::INFINITY,
        f64::NAN,
    ];

    fn assert_holds(outcome: Outcome, operands: [f64; 2], result: f64, op: &dyn std::fmt::Debug) {
        let is_same =
            |expected: f64| expected.to_bits() == result.to_bits() || expected.is_nan() && result.is_nan();
        let holds = match outcome {
            Outcome::Uniform(value) => is_same(value),
            Outcome::Operand(index) => is_same(operands[index]),
            Outcome::Within(bounds) => !bounds.is_known() || (bounds.low..=bounds.high).contains(&result),
        };
        assert!(holds, "{op:?} of {operands:?} is {result}, and not {outcome:?}");
    }

    #[test]
    fn every_outcome_holds_for_every_sample() {
        use Binary::*;
        use Unary::*;
        let (mut rng, mut shortcuts) = (SmallRng::seed_from_u64(1), 0);
        for _ in 0..4000 {
            let [a, b]: [Vec<f64>; 2] = [(); 2]
                .map(|()| (0..rng.random_range(1..4)).map(|_| *NUMBERS.choose(&mut rng).unwrap()).collect());
            let uniforms = [&a, &b].map(|values| (values.len() == 1).then_some(values[0]));
            for op in [Neg, Not, Abs, Floor, Fract, Sqrt, Exp, Log, Log2, Sin, Cos, Atan, Tan] {
                a.iter().for_each(|&x| assert_holds(Bounds::around(&a).unary(op), [x; 2], op.apply(x), &op));
            }
            for op in
                [Add, Sub, Mul, Div, Mod, Pow, Min, Max, Hypot, Less, LessEqual, Equal, NotEqual, And, Or]
            {
                let outcome = Bounds::around(&a).binary(op, Bounds::around(&b), uniforms);
                shortcuts += usize::from(!matches!(outcome, Outcome::Within(_)));
                for (&x, &y) in a.iter().flat_map(|x| b.iter().map(move |y| (x, y))) {
                    assert_holds(outcome, [x, y], op.apply(x, y), &op);
                }
            }
        }
        assert!(shortcuts > 4000, "{shortcuts}");
    }
}
