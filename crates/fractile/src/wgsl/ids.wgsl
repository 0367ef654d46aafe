// An id has 53 bits, so it is kept as its low and its high word.
fn number_to_id(number: f32) -> vec2<u32> {
    let cell = place_of(vec3(number)).cell;
    return vec2(cell.low.x, cell.high.x);
}

fn id_to_number(id: vec2<u32>) -> f32 {
    return select(f32(id.y) * 4294967296.0 + f32(id.x), -1.0, id.y == 0xffffffffu);
}

// The id of a class below 0 counts down from 2^53.
fn negative_class(number: f32) -> vec2<u32> {
    return number_to_id(number) + vec2(0u, 0x200000u);
}

// The divisor is below 2^16.
fn id_mod(id: vec2<u32>, divisor: u32) -> f32 {
    let upper = (((id.y % divisor) << 16u) | (id.x >> 16u)) % divisor;
    return f32(select(((upper << 16u) | (id.x & 0xffffu)) % divisor, divisor - 1u, id.y == 0xffffffffu));
}

// The words of a whole number as a 64-bit float, which are what the CPU hashes.
fn number_bits(number: f32) -> vec2<u32> {
    let bits = bitcast<u32>(number);
    let size = bits & 0x7fffffffu;
    if size == 0u {
        return vec2(0u);
    }
    return vec2(size << 29u, (bits & 0x80000000u) | ((size >> 3u) + 0x38000000u));
}

fn id_bits(id: vec2<u32>) -> vec2<u32> {
    if id.y == 0xffffffffu || (id.x | id.y) == 0u {
        return number_bits(id_to_number(id));
    }
    var digits = id;
    var exponent = 1075u;
    while digits.y < 0x100000u {
        digits = vec2(digits.x << 1u, (digits.y << 1u) | (digits.x >> 31u));
        exponent--;
    }
    return vec2(digits.x, (digits.y & 0xfffffu) | (exponent << 20u));
}
