// The column and row that are hashed for a tile.
fn $name_wrapped(tile: vec2<f32>) -> vec2<f32> {
    return tile; // unless periodic
    return tile - $period * floor((tile + 0.5) / max($period, vec2(1.0))); // if periodic
}

fn $name_hash(tile: vec2<f32>) -> u32 {
    let hashes = hash_axes(Wide($low, $high), widen(vec3(vec2<i32>($name_wrapped(tile)), 0)));
    return hashes.x ^ hashes.y;
}

// The region of a tile. Its distances are those to the nearest site, the next nearest, and the border.
fn $name_region(tile: vec2<f32>, middle: vec2<f32>, distances: vec3<f32>) -> Region {
    let low = vec2<u32>(vec2<i32>($name_wrapped(tile))) & vec2(0x3ffffffu);
    let id = vec2(low.x | (low.y << 26u), low.y >> 6u);
    let site = vec3(middle * $pitch, 0.0); // unless turned
    let site = vec3(middle * $pitch, 0.0).yxz; // if turned
    return Region(id, unit_random($name_hash(tile)), site, distances.x, distances.y, distances.z);
}

// The nearest centre in one row, in columns and rows.
fn hexagon_in_row(along: f32, row: f32) -> vec2<f32> {
    let shift = fract(0.5 * row);
    return vec2(floor(along - shift + 0.5) + shift, row);
}

fn $name_hexagon(at: vec2<f32>) -> Region {
    let pitch = $pitch;
    let below = hexagon_in_row(at.x, floor(at.y));
    let above = hexagon_in_row(at.x, floor(at.y) + 1.0);
    let middle = select(below, above, length((at - above) * pitch) < length((at - below) * pitch));
    // Mirrored into one quadrant, where only two neighbours can be the next nearest.
    let offset = abs(at - middle) * pitch;
    let slant = vec2(0.5, 1.0) * pitch;
    let second = min(distance(offset, vec2(pitch.x, 0.0)), distance(offset, slant));
    let border = min(0.5 * pitch.x - offset.x, 0.5 * length(slant) - dot(offset, normalize(slant)));
    return $name_region(floor(middle), middle, vec3(length(offset), second, abs(border)));
}

// Where the joint at a brick's west end is, in columns.
fn $name_joint(column: f32, row: f32) -> f32 {
    return column + $jitter * (unit_random(finish_hash($name_hash(vec2(column, row)))) - 0.5);
}

fn $name_brick(at: vec2<f32>) -> Region {
    let row = floor(at.y);
    let shift = fract($name_wrapped(vec2(0.0, row)).y * $shift);
    let along = at.x - shift;
    let column = floor(along + 0.5) - f32(along < $name_joint(floor(along + 0.5), row));
    let corner = vec2($name_joint(column, row) + shift, row);
    let opposite = vec2($name_joint(column + 1.0, row) + shift, row + 1.0);
    let gaps = min(at - corner, opposite - at) * $pitch;
    return $name_region(vec2(column, row), 0.5 * (corner + opposite), vec3(abs(min(gaps.x, gaps.y))));
}

fn $name(p: vec2<f32>) -> Region {
    if is_missing(p.x + p.y) {
        return no_region();
    }
    return $name_brick(p / $pitch); // if bricks
    return $name_hexagon(p / $pitch); // unless bricks turned
    return $name_hexagon(p.yx / $pitch); // if turned
}
