struct Region {
    id: vec2<u32>,
    random: f32,
    site: vec3<f32>,
    to_first: f32,
    to_second: f32,
    to_edge: f32,
}

fn no_region() -> Region {
    let none = not_a_number();
    return Region(vec2(0xffffffffu), none, vec3(none), none, none, none);
}
