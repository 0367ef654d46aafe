// The colour `at` pixels from the top left corner of a picture of the recipe's view.
fn $name_picture(at: vec2<f32>, size: vec2<f32>, t: f32, turn: f32) -> vec4<f32> {
    let pixel = $span / size.x;
    let p = $center + vec3((at - 0.5 - 0.5 * size) * vec2(pixel, -pixel), 0.0);
    return $field(p, t, pixel); // unless grey
    return vec4(vec3((without_nan($field(p, t, pixel) - $low)) / $extent), 1.0); // if grey
}
