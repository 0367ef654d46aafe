// The hash of each of four axes of a cell, to be joined by xor and finished.
fn hash_four_axes(low_key: vec4<u32>, high_key: vec4<u32>, cell: vec4<i32>) -> vec4<u32> {
    let space = hash_axes(Wide(low_key.xyz, high_key.xyz), widen(cell.xyz));
    return vec4(space, hash_axes(Wide(low_key.www, high_key.www), widen(cell.www)).x);
}

// A corner's slope times the way from it. The slope leaves out one axis, and is 1 or -1 along the others.
fn along_hyperslope(hashed: u32, offset: vec4<f32>) -> f32 {
    let signs = 1.0 - 2.0 * vec4<f32>((vec4(hashed) >> vec4(29u, 28u, 27u, 26u)) & vec4(1u));
    return dot(signs * vec4<f32>(vec4(hashed >> 30u) != vec4(0u, 1u, 2u, 3u)), offset);
}

fn $name_sides(cell: vec4<f32>, octave: i32) -> vec4<u32> {
    let wrapped = cell; // unless periodic
    let period = vec4<f32>($name_periods[octave]); // if periodic
    let wrapped = cell - period * floor((cell + 0.5) / max(period, vec4(1.0))); // if periodic
    return hash_four_axes($name_low_keys[octave], $name_high_keys[octave], vec4<i32>(wrapped));
}

// Sums the 16 corners of a cell. Those that are no corners of the sample's simplex are too far away to count.
fn $name_basis(low: vec4<u32>, high: vec4<u32>, f: vec4<f32>) -> f32 {
    let fade = f * f * f * (f * (f * 6.0 - 15.0) + 10.0); // unless simplex
    var sum = 0.0;
    for (var corner = 0u; corner < 16u; corner++) {
        let side = (vec4(corner) >> vec4(0u, 1u, 2u, 3u)) & vec4(1u);
        let hashes = low ^ ((low ^ high) * side);
        let joined = hashes.x ^ hashes.y ^ hashes.z ^ hashes.w;
        let way = f - vec4<f32>(side); // unless value
        let offset = way - dot(way, vec4(0.1381966)); // if simplex
        let nearness = max(0.5 - dot(offset, offset), 0.0); // if simplex
        sum += nearness * nearness * nearness * nearness * along_hyperslope(finish_hash(joined), offset); // if simplex
        let weights = mix(1.0 - fade, fade, vec4<f32>(side)); // unless simplex
        let weight = weights.x * weights.y * weights.z * weights.w; // unless simplex
        sum += weight * along_hyperslope(finish_hash(joined), way); // if perlin
        sum += weight * signed_random(joined) / 2147483648.0; // if value
    }
    return sum;
}

fn $name(position: vec4<f32>, pixel: f32) -> f32 {
    var p = position;
    p -= $period * floor(p * $rate); // if periodic
    p += dot(p, vec4($skew)); // if simplex
    var sum = 0.0;
    for (var octave = 0; octave <= $last; octave++) {
        let scales = $name_scales[octave];
        let at = p / scales.x + vec4<f32>($name_shifts[octave] >> vec4(9u)) / 8388608.0;
        let cell = floor(at);
        let term = scales.z * $name_basis($name_sides(cell, octave), $name_sides(cell + 1.0, octave), at - cell);
        sum += term; // unless ridged billow
        sum += scales.y - abs(term); // if ridged
        sum += abs(term) - scales.y; // if billow
        if scales.x <= abs(pixel) { // if auto
            break; // if auto
        } // if auto
    }
    return sum;
}
