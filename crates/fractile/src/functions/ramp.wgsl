fn $name(position: f32) -> vec4<f32> {
    if is_missing(position) {
        return vec4(0.0);
    }
    let scaled = clamp(position, 0.0, 1.0) * f32($last); // if even
    let segment = min(i32(scaled), $last - 1); // if even
    return mix($name_rows[segment], $name_rows[segment + 1], scaled - f32(segment)); // if even
    var passed = 0; // unless even
    while passed <= $last && $name_stops[min(passed, $last)] <= position { // unless even
        passed++; // unless even
    } // unless even
    if passed == 0 || passed > $last { // unless even
        return $name_rows[min(passed, $last)]; // unless even
    } // unless even
    let start = $name_stops[passed - 1]; // unless even
    return mix($name_rows[passed - 1], $name_rows[passed], (position - start) / ($name_stops[passed] - start)); // unless even
}

// The first digits of a random number choose the hue, and later ones how light it is.
fn $name_palette(random: f32) -> vec4<f32> {
    let hue = $name(random);
    return select(vec4(hue.rgb * (1.0 - 0.14 * fract(random * 1024.0)), hue.a), hue, is_missing(random));
}
