// The last row is for no region, and a blank is the least number there is.
fn $name_column(id: f32) -> vec4<f32> {
    let row = $name_rows[select($last, i32(id), id >= 0.0 && id < f32($last))];
    return select(row, vec4(not_a_number()), row.x < -3.4e38);
}
