fn $name_sample(bits: vec2<u32>) -> f32 {
    let hashes = hash_axes(Wide($low, $high), Wide(vec3(bits, 0u), vec3(bits.yx, 0u)));
    return select(unit_random(hashes.x ^ hashes.y), not_a_number(), (bits.y & 0x7fffffffu) > 0x47f00000u);
}
