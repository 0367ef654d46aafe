// WGSL has no NaN among its constants.
fn not_a_number() -> f32 {
    var bits = 0x7fc00000u;
    return bitcast<f32>(bits);
}

// By its bits, since a compiler may take it that `a == a`.
fn is_missing(a: f32) -> bool {
    return (bitcast<u32>(a) & 0x7fffffffu) > 0x7f800000u;
}

fn without_nan(a: f32) -> f32 {
    return select(a, 0.0, is_missing(a));
}

// The lesser, or NaN if either is.
fn lesser(a: f32, b: f32) -> f32 {
    return select(select(min(a, b), a, is_missing(a)), b, is_missing(b));
}

// The greater, or NaN if either is.
fn greater(a: f32, b: f32) -> f32 {
    return -lesser(-a, -b);
}

// `clamp` is undefined for NaN, and for bounds that are the wrong way round.
fn clamp_between(a: f32, low: f32, high: f32) -> f32 {
    return lesser(greater(a, low), high);
}

// `smoothstep` is undefined for NaN, and for edges that do not rise.
fn smoothstep_between(start: f32, end: f32, a: f32) -> f32 {
    let along = clamp_between((a - start) / (end - start), 0.0, 1.0);
    return along * along * (3.0 - 2.0 * along);
}

// Anything but zero is true, NaN included.
fn is_true(a: f32) -> bool {
    return (bitcast<u32>(a) & 0x7fffffffu) != 0u;
}

fn signum(a: f32) -> f32 {
    return select(sign(a), a, is_missing(a));
}

// Halves go away from zero.
fn nearest_whole(a: f32) -> f32 {
    let whole = trunc(a);
    return whole + select(0.0, sign(a), abs(a - whole) >= 0.5);
}

// The remainder with the sign of `b`. A quotient that is a rounding off does not throw it out of range.
fn floored_mod(a: f32, b: f32) -> f32 {
    let rest = a - b * floor(a / b);
    let raised = select(rest, rest + b, rest * b < 0.0);
    return select(raised, raised - b, abs(raised) >= abs(b));
}

// `pow` is undefined for a base that is not above 0.
fn to_the(base: f32, exponent: f32) -> f32 {
    if exponent == 0.0 {
        return 1.0;
    }
    if base == 0.0 {
        return select(0.0, 1.0 / abs(base), exponent < 0.0);
    }
    if is_missing(base) || (base < 0.0 && floor(exponent) != exponent) {
        return not_a_number();
    }
    let size = pow(abs(base), exponent);
    return select(size, -size, base < 0.0 && fract(exponent * 0.5) != 0.0);
}

fn cube_root(a: f32) -> f32 {
    return sign(a) * to_the(abs(a), 1.0 / 3.0);
}

// Scaled, so that the squares stay within 32 bits.
fn hypotenuse(a: f32, b: f32) -> f32 {
    let scale = clamp(max(abs(a), abs(b)), 1e-30, 1e30);
    return scale * length(vec2(a, b) / scale);
}

fn exp_less_one(a: f32) -> f32 {
    return select(exp(a) - 1.0, a * (1.0 + a * (0.5 + a * (1.0 / 6.0 + a / 24.0))), abs(a) < 0.05);
}

fn log_ten(a: f32) -> f32 {
    return 0.4342945 * log(a);
}

fn log_one_plus(a: f32) -> f32 {
    return select(log(1.0 + a), a * (1.0 - a * (0.5 - a * (1.0 / 3.0 - a * 0.25))), abs(a) < 0.03);
}

// Some `tanh`s overflow on their way to 1.
fn bounded_tanh(a: f32) -> f32 {
    return select(tanh(a), sign(a), abs(a) > 10.0);
}

// `atan2` is undefined at the origin.
fn angle_of(y: f32, x: f32) -> f32 {
    if is_missing(x) || is_missing(y) {
        return not_a_number();
    }
    return select(atan2(y, x), 0.0, x == 0.0 && y == 0.0);
}

// The built-in arcsine is a coarse approximation on some drivers.
fn arcsine(a: f32) -> f32 {
    return angle_of(a, sqrt((1.0 - a) * (1.0 + a)));
}

fn arccosine(a: f32) -> f32 {
    return angle_of(sqrt((1.0 - a) * (1.0 + a)), a);
}
