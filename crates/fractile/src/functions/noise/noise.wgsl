// Sixteen directions that avoid the axes.
const SLOPES_IN_PLANE = array<vec2<f32>, 16>(
    vec2(0.98078525, 0.19509032), vec2(0.8314696, 0.55557024), vec2(0.55557024, 0.8314696), vec2(0.19509032, 0.98078525),
    vec2(-0.19509032, 0.98078525), vec2(-0.55557024, 0.8314696), vec2(-0.8314696, 0.55557024), vec2(-0.98078525, 0.19509032),
    vec2(-0.98078525, -0.19509032), vec2(-0.8314696, -0.55557024), vec2(-0.55557024, -0.8314696), vec2(-0.19509032, -0.98078525),
    vec2(0.19509032, -0.98078525), vec2(0.55557024, -0.8314696), vec2(0.8314696, -0.55557024), vec2(0.98078525, -0.19509032),
);

// The middles of a cube's edges.
const SLOPES_IN_SPACE = array<vec3<f32>, 12>(
    vec3(1.0, 1.0, 0.0), vec3(-1.0, 1.0, 0.0), vec3(1.0, -1.0, 0.0), vec3(-1.0, -1.0, 0.0),
    vec3(1.0, 0.0, 1.0), vec3(-1.0, 0.0, 1.0), vec3(1.0, 0.0, -1.0), vec3(-1.0, 0.0, -1.0),
    vec3(0.0, 1.0, 1.0), vec3(0.0, -1.0, 1.0), vec3(0.0, 1.0, -1.0), vec3(0.0, -1.0, -1.0),
);

// Fades between two gradients and heights, `t` of the way along `axis`.
fn faded(low: vec4<f32>, high: vec4<f32>, t: f32, axis: vec3<f32>) -> vec4<f32> {
    let weight = t * t * t * (t * (t * 6.0 - 15.0) + 10.0);
    let rate = 30.0 * t * t * (t - 1.0) * (t - 1.0);
    return mix(low, high, weight) + vec4(axis * (rate * (high.w - low.w)), 0.0);
}

// The gradient and height that one corner gives, `offset` from it. `side` is 1 along the axes where it is the high one.
fn $name_corner(low: vec3<u32>, high: vec3<u32>, side: vec3<u32>, offset: vec3<f32>) -> vec4<f32> {
    let joined = join_axes(low ^ ((low ^ high) * side));
    return vec4(0.0, 0.0, 0.0, signed_random(joined) / 2147483648.0); // if value
    let slope = vec3(SLOPES_IN_PLANE[finish_hash(joined) >> 28u], 0.0); // unless value solid
    let slope = SLOPES_IN_SPACE[((finish_hash(joined) >> 16u) * 12u) >> 16u]; // if sloped solid
    return vec4(slope, dot(slope, offset)); // unless value
}

// One level square of a cell, blended.
fn $name_square(low: vec3<u32>, high: vec3<u32>, f: vec3<f32>, z: u32) -> vec4<f32> {
    let offset = f - vec3(0.0, 0.0, f32(z));
    let south_west = $name_corner(low, high, vec3(0u, 0u, z), offset);
    let south_east = $name_corner(low, high, vec3(1u, 0u, z), offset - vec3(1.0, 0.0, 0.0));
    let north_west = $name_corner(low, high, vec3(0u, 1u, z), offset - vec3(0.0, 1.0, 0.0));
    let north_east = $name_corner(low, high, vec3(1u, 1u, z), offset - vec3(1.0, 1.0, 0.0));
    let south = faded(south_west, south_east, f.x, vec3(1.0, 0.0, 0.0));
    let north = faded(north_west, north_east, f.x, vec3(1.0, 0.0, 0.0));
    return faded(south, north, f.y, vec3(0.0, 1.0, 0.0));
}

// What one corner of a simplex adds.
fn $name_bump(low: vec3<u32>, high: vec3<u32>, f: vec3<f32>, side: vec3<u32>) -> vec4<f32> {
    let skewed = (f - vec3<f32>(side)) * $axes;
    let offset = (skewed - (skewed.x + skewed.y + skewed.z) * $unskew) * $axes;
    let corner = $name_corner(low, high, side, offset);
    let nearness = max(0.5 - dot(offset, offset), 0.0);
    return nearness * nearness * nearness * (nearness * corner - vec4(8.0 * corner.w * offset, 0.0));
}

// The way from a cell's low corner to its high one takes the axis with the greatest fraction first.
fn $name_simplex(low: vec3<u32>, high: vec3<u32>, f: vec3<f32>) -> vec4<f32> {
    let xy = u32(f.x >= f.y);
    let ends = $name_bump(low, high, f, vec3(0u)) + $name_bump(low, high, f, vec3(1u));
    return ends + $name_bump(low, high, f, vec3(xy, 1u - xy, 0u)); // unless solid
    let ahead = vec3(xy, u32(f.y >= f.z), u32(f.x < f.z)); // if solid
    let behind = vec3(1u) - ahead.zxy; // if solid
    return ends + $name_bump(low, high, f, ahead & behind) + $name_bump(low, high, f, ahead | behind); // if solid
}

// The gradient and then the value, summed over the octaves in these rows of the tables.
fn $name_sample(p: vec3<f32>, t: f32, pixel: f32, first: i32, last: i32$slot) -> vec4<f32> {
    var sum = vec4(0.0);
    for (var octave = first; octave <= last; octave++) {
        let shift = vec3<f32>($name_words[octave] >> vec3(9u)) / 8388608.0;
        let place = advanced($name_place(p, octave$pass), shift);
        let low = $name_hashes(place.cell, vec3(0), octave);
        let high = $name_hashes(place.cell, vec3(1), octave);
        let f = place.fraction;
        let basis = $name_simplex(low, high, f); // if simplex
        let basis = $name_square(low, high, f, 0u); // unless simplex solid
        let basis = faded($name_square(low, high, f, 0u), $name_square(low, high, f, 1u), f.z, vec3(0.0, 0.0, 1.0)); // if cubic solid
        let scales = $name_scales[octave];
        let term = vec4(basis.xyz * scales.x, basis.w) * scales.w;
        sum += term; // unless ridged billow
        sum -= select(term, -term, term.w < 0.0) - vec4(0.0, 0.0, 0.0, scales.z); // if ridged
        sum += select(term, -term, term.w < 0.0) - vec4(0.0, 0.0, 0.0, scales.z); // if billow
        if scales.y <= abs(pixel) { // if auto
            break; // if auto
        } // if auto
    }
    return sum;
}
