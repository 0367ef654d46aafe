// The hash of the bits of a 64-bit float, which is yet to be finished.
fn hash_number(bits: vec2<u32>, key: Wide) -> u32 {
    let hashes = hash_axes(key, Wide(vec3(bits, 0u), vec3(bits.yx, 0u)));
    return hashes.x ^ hashes.y;
}

fn are_missing(bits: vec2<u32>) -> bool {
    return (bits.y & 0x7fffffffu) > 0x47f00000u;
}

fn $name($parameters) -> f32 {
    return select(unit_random($joined), not_a_number(), $missing);
}
