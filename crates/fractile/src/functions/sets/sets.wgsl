struct Members {
    clearance: f32,
    estimate: f32,
    upper: f32,
    potential: f32,
    escape: f32,
    inside: f32,
    trap: f32,
    koebe: f32,
}

// `z` is the real part, the imaginary part along c's, and the square of what a quaternion has across that.
struct Orbit {
    z: vec3<f32>,
    slope: vec2<f32>,
    steps: i32,
}

fn complex_times(a: vec2<f32>, b: vec2<f32>) -> vec2<f32> {
    return vec2(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);
}

fn squared_size(orbit: Orbit) -> f32 {
    return orbit.z.x * orbit.z.x + (orbit.z.y * orbit.z.y + orbit.z.z);
}

// `|z| / |z'|`, which is 0 where the derivative has overflowed.
fn orbit_reach(orbit: Orbit) -> f32 {
    let slope = length(orbit.slope);
    return select(min(sqrt(squared_size(orbit)) / max(slope, 1e-30), 1e30), 0.0, is_missing(slope) || slope > 1e19);
}

fn $name_next(orbit: Orbit, c: vec2<f32>) -> Orbit {
    let z = orbit.z;
    var lower = z.xy;
    for (var factors = 2; factors < $power; factors++) { // unless squares
        lower = complex_times(lower, z.xy); // unless squares
    } // unless squares
    let raised = vec3(complex_times(lower, z.xy), 0.0); // unless quaternion
    let raised = vec3(z.x * z.x - (z.y * z.y + z.z), 2.0 * z.x * z.y, 4.0 * z.x * z.x * z.z); // if quaternion
    let slope = f32($power) * complex_times(lower, orbit.slope) + vec2(1.0, 0.0); // if mandelbrot
    let slope = vec2(f32($power) * sqrt(dot(lower, lower) + z.z) * orbit.slope.x, 0.0); // unless mandelbrot
    return Orbit(raised + vec3(c, 0.0), slope, orbit.steps + 1);
}

// The root of `R^power - R = size` that is at least 1.
fn $name_radius(size: f32) -> f32 {
    return 0.5 + sqrt(0.25 + size); // if squares
    var radius = 1.0; // unless squares
    for (var turn = 0; turn < 16; turn++) { // unless squares
        radius = pow(radius + size, 1.0 / f32($power)); // unless squares
    } // unless squares
    return radius; // unless squares
}

// Steps an orbit that has escaped on to where c is lost in rounding, or to step `last`.
fn $name_flown(start: Orbit, c: vec2<f32>, radius: f32, last: i32) -> Orbit {
    var orbit = start;
    while orbit.steps < last && squared_size(orbit) <= radius * radius * $bailout {
        orbit = $name_next(orbit, c);
    }
    return orbit;
}

// The radius of a ball around a point of this size that one step takes into a ball of radius `ball`.
fn $name_undone(size: f32, ball: f32) -> f32 {
    let outer = pow(to_the(size, f32($power)) + ball, 1.0 / f32($power));
    var sum = outer + size;
    var term = size;
    for (var factors = 2; factors < $power; factors++) {
        term *= size;
        sum = sum * outer + term;
    }
    return select(0.0, ball / sum, ball > 0.0);
}

// A Julia set's distance: a ball past the escape radius, walked back along the orbit.
fn $name_walk(start: Orbit, escaped: Orbit, c: vec2<f32>, radius: f32) -> f32 {
    // The first point's own clearance drops to 0 on rings around the set, so the next two get a say.
    let second = $name_flown(escaped, c, radius, min(escaped.steps + 1, $iterations));
    let third = $name_flown(second, c, radius, min(escaped.steps + 2, $iterations));
    let sizes = sqrt(vec3(squared_size(escaped), squared_size(second), squared_size(third)));
    var ball = max(sizes.y - radius, f32(third.steps - second.steps) * $name_undone(sizes.y, sizes.z - radius));
    ball = max(sizes.x - radius, f32(second.steps - escaped.steps) * $name_undone(sizes.x, ball));
    // The radius is `ball / sqrt(shrink)`. Only a stretch of the orbit is kept, so it is run again for each.
    var shrink = 1.0;
    var history: array<f32, $stretch>;
    for (var end = escaped.steps; end > 0 && shrink < 1e36 && ball > 0.0; end -= $stretch) {
        let first = max(end - $stretch, 0);
        var orbit = start;
        while orbit.steps < end {
            history[max(orbit.steps - first, 0)] = squared_size(orbit);
            orbit = $name_next(orbit, c);
        }
        for (var index = end - first - 1; index >= 0; index--) {
            let root_or_more = bitcast<f32>((bitcast<u32>(shrink) >> 1u) + 0x1fc00000u); // if squares
            shrink = min(4.0 * history[index] * shrink + 2.0 * ball * root_or_more, 1e37); // if squares
            ball = $name_undone(sqrt(history[index]), ball); // unless squares
        }
    }
    return select(0.0, ball / sqrt(shrink), shrink < 1e36);
}

fn $name(p: vec3<f32>, constant: vec4<f32>, w: f32) -> Members {
    if is_missing(p.x + p.y + p.z) {
        let none = not_a_number();
        return Members(none, none, none, none, none, none, none, none);
    }
    let c = p.xy; // if mandelbrot
    let radius = exp2(1.0 / f32($power - 1)); // if mandelbrot
    let c = constant.xy; // unless mandelbrot quaternion
    let c = vec2(constant.x, length(constant.yzw)); // if quaternion
    let radius = $name_radius(length(c)); // unless mandelbrot
    let axis = select(vec3(1.0, 0.0, 0.0), constant.yzw / c.y, c.y > 0.0); // if quaternion
    let along = dot(vec3(p.yz, w), axis); // if quaternion
    let across = vec3(p.yz, w) - along * axis; // if quaternion
    let start = Orbit(vec3(p.x, along, dot(across, across)), vec2(1.0, 0.0), 0); // if quaternion
    let start = Orbit(vec3(p.xy, 0.0), vec2(1.0, 0.0), 0); // unless quaternion
    var orbit = start;
    var least = squared_size(orbit);
    while orbit.steps < $iterations && squared_size(orbit) <= radius * radius {
        orbit = $name_next(orbit, c);
        least = min(least, squared_size(orbit));
    }
    var members = Members(0.0, 0.0, 0.0, 0.0, f32($iterations), 1.0, sqrt(least), 0.0);
    if squared_size(orbit) <= radius * radius {
        return members;
    }
    members.inside = 0.0;
    members.clearance = $name_walk(start, orbit, c, radius); // if walks
    let log_power = log2(f32($power));
    // Koebe's bound is that of the shape that is drawn, so its orbit stops at the last iteration.
    orbit = $name_flown(orbit, c, radius, $iterations); // if koebe
    let above = 0.5 * log(squared_size(orbit)) - log(radius) * exp2(f32(orbit.steps - $iterations) * log_power); // if koebe
    let twice = max(2.0 * above * exp2(-f32(orbit.steps) * log_power), 1e-20); // if koebe
    members.koebe = max(-0.5 * orbit_reach(orbit) * above * (exp_less_one(-twice) / twice), 0.0); // if koebe
    members.clearance = members.koebe; // if mandelbrot
    orbit = $name_flown(orbit, c, radius, $iterations + 96);
    let height = 0.5 * log(squared_size(orbit));
    members.estimate = orbit_reach(orbit) * height;
    members.potential = height * exp2(-f32(orbit.steps) * log_power);
    let g = members.potential;
    members.upper = 2.0 * members.estimate * select(sinh(g) / g, 1.0 + g * g / 6.0, g < 0.05);
    members.escape = clamp(f32(orbit.steps) + 1.0 - log2(height * 1.442695) / log_power, 0.0, f32($iterations));
    return members;
}
