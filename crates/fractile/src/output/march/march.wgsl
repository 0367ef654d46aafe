// A camera, a sun and a bounding sphere. `spread` is a pixel's width at distance 1, and `pixel` at the target.
struct Stage {
    eye: vec3<f32>,
    to_light: vec3<f32>,
    center: vec3<f32>,
    radius: f32,
    spread: f32,
    pixel: f32,
    reach: f32,
    t: f32,
}

// How far along a ray it enters the bounding sphere, or 0 from inside, and how far it leaves, or -1.
fn sphere_chord(stage: Stage, start: vec3<f32>, direction: vec3<f32>) -> vec2<f32> {
    let nearest = dot(stage.center - start, direction);
    let miss = stage.center - start - direction * nearest;
    let square = stage.radius * stage.radius - dot(miss, miss);
    let half_chord = sqrt(max(square, 0.0));
    return vec2(max(nearest - half_chord, 0.0), select(-1.0, nearest + half_chord, square >= 0.0));
}

// Half a pixel at this depth, or the least step that 32 bits can take there.
fn cone_radius(stage: Stage, depth: f32) -> f32 {
    return max(0.5 * stage.spread, 3e-7) * depth + 1e-6 * stage.pixel;
}

// Light, which is about the square of what an image stores, times alpha. Then alpha.
fn radiance_of(stored: vec4<f32>) -> vec4<f32> {
    let shown = clamp(vec4(without_nan(stored.r), without_nan(stored.g), without_nan(stored.b), without_nan(stored.a)), vec4(0.0), vec4(1.0));
    return vec4(shown.rgb * shown.rgb * shown.a, shown.a);
}

// Sphere tracing. The depth of the hit, and then 0 for a miss, 1 for a hit, or 2 if the ray began inside.
fn $name_hit(stage: Stage, direction: vec3<f32>) -> vec2<f32> {
    let chord = sphere_chord(stage, stage.eye, direction);
    var depth = chord.x;
    var outside = -1.0;
    var inside = 3e38;
    var outcome = select(0.0, 1.0, chord.y > 0.0);
    for (var steps = 0; steps < $steps && outcome == 1.0; steps++) {
        let gap = $distance(stage.eye + direction * depth, stage.t, stage.pixel);
        let tolerance = cone_radius(stage, depth);
        if is_missing(gap) || gap > tolerance {
            outside = depth;
            depth += select(min(gap, $longest), stage.radius * $cautious, is_missing(gap));
        } else if outside < 0.0 {
            outcome = select(1.0, 2.0, gap <= 0.0);
            break;
        } else if gap < -tolerance {
            inside = depth;
        } else {
            depth += gap - tolerance;
            break;
        }
        // Only a field that overstates gets a ray inside. Halving finds the way back out.
        if inside < 3e38 {
            depth = min(depth, 0.5 * (outside + inside));
            if inside - outside <= tolerance {
                break;
            }
        } else if depth > chord.y {
            outcome = 0.0;
        }
    }
    return vec2(depth, outcome);
}

// The gradient, from the corners of a tetrahedron.
fn $name_gradient(stage: Stage, p: vec3<f32>, reach: f32) -> vec3<f32> {
    var rise = vec3(0.0);
    for (var index = 0; index < 4; index++) {
        let signs = vec2(1.0) - 2.0 * vec2<f32>(vec2(index / 2, index & 1));
        let corner = vec3(signs, signs.x * signs.y);
        rise += corner * $smooth(p + corner * reach, stage.t, stage.pixel);
    }
    return rise / (4.0 * reach);
}

// The share of the sun that reaches a point. It falls with the narrowest angle by which the way clears the solid.
fn $name_daylight(stage: Stage, start: vec3<f32>, tolerance: f32, slope: f32) -> f32 {
    let end = sphere_chord(stage, start, stage.to_light).y;
    var gone = 4.0 * tolerance;
    var lit = 1.0;
    for (var steps = 0; steps < $steps && lit > $dark && gone < end; steps++) {
        let gap = $distance(start + stage.to_light * gone, stage.t, stage.pixel);
        lit = select(min(lit, $hardness * gap / slope / gone), lit, is_missing(gap));
        gone += min(max(without_nan(gap), tolerance + gone / (4.0 * $hardness)), $longest);
    }
    return select(0.0, lit * lit * (3.0 - 2.0 * lit), lit > $dark);
}

// The share of the sky that a point sees. Above open ground, the distance is the height.
fn $name_openness(stage: Stage, start: vec3<f32>, normal: vec3<f32>, slope: f32) -> f32 {
    var mean = 0.0;
    for (var index = 0; index < $probes; index++) {
        let height = $name_heights[index] * stage.reach;
        let p = start + normal * height;
        let outside = distance(p, stage.center) - stage.radius;
        let gap = without_nan($distance(p, stage.t, stage.pixel));
        mean += clamp(max(gap / slope, outside) / height, 0.0, 1.0) / f32($probes);
    }
    return mean * mean;
}

// The radiance that the eye sees in one direction.
fn $name_look(stage: Stage, direction: vec3<f32>) -> vec4<f32> {
    let hit = $name_hit(stage, direction);
    if hit.y == 0.0 {
        return radiance_of($background(direction, stage.t, stage.pixel)); // if background
        return radiance_of($slate); // unless background
    }
    let p = stage.eye + direction * hit.x;
    let tolerance = cone_radius(stage, hit.x);
    let rise = $name_gradient(stage, p, 0.5 * tolerance);
    var normal = -direction;
    var slope = 1.0;
    if hit.y == 2.0 && hit.x > 0.0 {
        normal = normalize(p - stage.center);
    } else if without_nan(length(rise)) > 0.0 {
        normal = normalize(rise);
        slope = clamp(length(rise), 0.25, 1.0);
    }
    let start = p + normal * tolerance;
    let facing = dot(normal, stage.to_light);
    var sunlit = 0.0;
    if facing > 0.0 {
        sunlit = $name_daylight(stage, start, tolerance, slope); // if shadows
        sunlit = 1.0; // unless shadows
    }
    var ambient = mix($ground, $sky, 0.5 + 0.5 * normal.z);
    ambient *= 0.15 + 0.85 * $name_openness(stage, start, normal, slope); // if occlusion
    let paint = radiance_of(vec4($colour(p, stage.t, stage.pixel).rgb, 1.0)); // if colour
    let paint = radiance_of($clay); // unless colour
    let highlight = pow(max(dot(normal, normalize(stage.to_light - direction)), 0.001), 64.0);
    let shade = paint.rgb * ($sun * (facing * sunlit) + ambient) + $sun * ($gloss * highlight * sunlit);
    return vec4(min(shade, vec3(1.0)), 1.0);
}

// The colour `at` pixels from the top left corner of a picture, with the camera turned about the solid.
fn $name_picture(at: vec2<f32>, size: vec2<f32>, t: f32, turn: f32) -> vec4<f32> {
    let arm = $arm;
    let turned = vec3(cos(turn) * arm.xy + sin(turn) * vec2(arm.y, -arm.x), arm.z);
    let forward = -normalize(turned);
    let right = normalize(cross(forward, vec3(0.0, 0.0, 1.0)));
    let up = cross(right, forward);
    let spread = 2.0 * $opening / min(size.x, size.y);
    let to_light = normalize(0.62 * up - 0.6 * right - 0.5 * forward);
    let reach = min($opening * length(arm), $radius);
    let stage = Stage($target + turned, to_light, $center, $radius, spread, spread * length(arm), reach, t);
    let aside = (at - 0.5 * size) * spread;
    let seen = $name_look(stage, normalize(forward + aside.x * right - aside.y * up));
    return vec4(sqrt(seen.rgb / max(seen.a, 1e-30)), seen.a);
}

// One ray of a tile.
fn $name_texel(column: u32, row: u32) -> vec4<u32> {
    let eye = tile_numbers(1u);
    let to_light = tile_numbers(2u);
    let center = tile_numbers(3u);
    let forward = tile_numbers(4u);
    let right = tile_numbers(5u);
    let up = tile_numbers(6u);
    let stage = Stage(eye.xyz, to_light.xyz, center.xyz, center.w, eye.w, to_light.w, forward.w, tile_numbers(7u).x);
    let aside = vec2(right.w + f32(column), up.w + f32(row)) * stage.spread;
    return bitcast<vec4<u32>>($name_look(stage, normalize(forward.xyz + aside.x * right.xyz - aside.y * up.xyz)));
}
