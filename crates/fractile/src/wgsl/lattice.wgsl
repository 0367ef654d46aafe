// A 64-bit whole number for each axis.
struct Wide {
    low: vec3<u32>,
    high: vec3<u32>,
}

// A cell, and the way through it.
struct Place {
    cell: Wide,
    fraction: vec3<f32>,
}

// Only unsigned numbers are ever shifted: Godot refuses a signed one with an unsigned count.
fn widen(n: vec3<i32>) -> Wide {
    return Wide(vec3<u32>(n), vec3(0u) - (vec3<u32>(n) >> vec3(31u)));
}

fn plus(a: Wide, b: Wide) -> Wide {
    let low = a.low + b.low;
    return Wide(low, a.high + b.high + vec3<u32>(low < a.low));
}

fn minus(a: Wide, b: Wide) -> Wide {
    return Wide(a.low - b.low, a.high - b.high - vec3<u32>(a.low < b.low));
}

// The cell that holds this one, from 0 to 31 halvings up.
fn coarser(cell: Wide, levels: u32) -> Wide {
    let carried = (cell.high << vec3(1u)) << vec3(31u - levels);
    let signs = ((vec3(0u) - (cell.high >> vec3(31u))) << vec3(1u)) << vec3(31u - levels);
    return Wide((cell.low >> vec3(levels)) | carried, (cell.high >> vec3(levels)) | signs);
}

// Moves a cell that is near the first period into it. A period of 0 leaves an axis endless.
fn into_period(cell: Wide, period: Wide) -> Wide {
    let repeats = min(period.low | period.high, vec3(1u));
    var moved = cell;
    for (var turn = 0; turn < 8; turn++) {
        let below = (moved.high >> vec3(31u)) & repeats;
        let above = (~minus(moved, period).high >> vec3(31u)) & repeats;
        if all((below | above) == vec3(0u)) {
            break;
        }
        moved = plus(moved, Wide(period.low * below, period.high * below));
        moved = minus(moved, Wide(period.low * above, period.high * above));
    }
    return moved;
}

// The place of a position in cells, of which there may be 2^47.
fn place_of(cells: vec3<f32>) -> Place {
    let whole = floor(cells);
    let upper = trunc(whole / 65536.0);
    let count = widen(vec3<i32>(upper));
    let shifted = Wide(count.low << vec3(16u), (count.low >> vec3(16u)) | (count.high << vec3(16u)));
    return Place(plus(shifted, widen(vec3<i32>(whole - upper * 65536.0))), cells - whole);
}

// The place that is `way` cells on from another.
fn advanced(place: Place, way: vec3<f32>) -> Place {
    let sum = place.fraction + way;
    let whole = floor(sum);
    return Place(plus(place.cell, widen(vec3<i32>(whole))), sum - whole);
}

// The hash of each axis of a cell, to be joined by xor and finished. These are the CPU's bits.
fn hash_axes(key: Wide, cell: Wide) -> vec3<u32> {
    let low = (cell.low ^ (cell.low >> vec3(16u)) ^ key.low) * 0x9e3779b9u;
    let high = (cell.high ^ (cell.high >> vec3(16u)) ^ key.high) * 0x7feb352du;
    let mixed = (low ^ (low >> vec3(15u)) ^ high) * 0x846ca68bu;
    return mixed ^ (mixed >> vec3(16u));
}

fn join_axes(hashes: vec3<u32>) -> u32 {
    return hashes.x ^ hashes.y ^ hashes.z;
}

fn finish_hash(joined: u32) -> u32 {
    let first = joined * 0x7feb352du;
    let second = (first ^ (first >> 15u)) * 0x846ca68bu;
    return second ^ (second >> 16u);
}

// From 0 up to 1. It is cut short rather than rounded, so its leading digits are the CPU's.
fn unit_random(joined: u32) -> f32 {
    return f32(finish_hash(joined) >> 8u) / 16777216.0;
}

fn signed_random(joined: u32) -> f32 {
    return f32(i32(finish_hash(joined)));
}

// The first layer whose cells are no larger than a pixel.
fn $name_depth(pixel: f32) -> i32 {
    var layer = $level;
    while layer < $last && $name_scales[layer].y > abs(pixel) {
        layer++;
    }
    return layer;
}

fn $name_place(position: vec3<f32>, layer: i32$slot) -> Place {
    var p = position;
    p -= $period * round(p * $rate); // if periodic
    p += (p.x + p.y + p.z) * $skew; // if skewed
    let place = place_of(p * $name_scales[layer].x);
    return place; // unless tiled
    let start = tile_origin(slot + layer); // if tiled
    return advanced(Place(plus(place.cell, start.cell), place.fraction), start.fraction); // if tiled
}

// The cell that is hashed for the one `steps` away.
fn $name_cell(cell: Wide, steps: vec3<i32>, layer: i32) -> Wide {
    return plus(cell, widen(steps)); // unless periodic
    let period = Wide($name_periods[2 * layer], $name_periods[2 * layer + 1]); // if periodic
    return into_period(plus(cell, widen(steps)), period); // if periodic
}

fn $name_hashes(cell: Wide, steps: vec3<i32>, layer: i32) -> vec3<u32> {
    let key = Wide($name_keys[2 * layer], $name_keys[2 * layer + 1]);
    return hash_axes(key, $name_cell(cell, steps, layer)); // if solid
    return vec3(hash_axes(key, $name_cell(cell, steps, layer)).xy, 0u); // unless solid
}
