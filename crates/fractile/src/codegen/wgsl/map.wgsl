// The colour `at` pixels from the top left corner of a picture of the recipe's view.
fn $name_picture(at: vec2<f32>, size: vec2<f32>, t: f32, turn: f32) -> vec4<f32> {
    let pixel = $span / size.x;
    let p = $center + vec3((at - 0.5 - 0.5 * size) * vec2(pixel, -pixel), 0.0);
    return $field(p, t, pixel); // unless grey
    return vec4(vec3((without_nan($field(p, t, pixel) - $low)) / $extent), 1.0); // if grey
}

// One sample of a tile. Its x is in the input of its column, and all else in that of its row.
fn $name_texel(column: u32, row: u32) -> vec4<u32> {
    let first = tile_input[0].z;
    let line = tile_numbers(first + tile_input[0].x + row);
    let value = $field(vec3(tile_numbers(first + column).x, line.xy), line.z, line.w);
    return bitcast<vec4<u32>>(vec4(value)); // unless ids
    return vec4(value, 0u, 0u); // if ids
}
