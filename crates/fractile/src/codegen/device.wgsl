// One sample of a tile. Its x is in the input of its column, and all else in that of its row.
fn $name_texel(column: u32, row: u32) -> vec4<u32> {
    let first = tile_input[0].z;
    let line = tile_numbers(first + tile_input[0].x + row);
    let value = $field(vec3(tile_numbers(first + column).x, line.xy), line.z, line.w);
    return bitcast<vec4<u32>>(vec4(value)); // unless ids
    return vec4(value, 0u, 0u); // if ids
}
