// The height of a point of level 0, `steps` from a cell.
fn $name_root(cell: Wide, steps: vec2<i32>) -> f32 {
    return signed_random(join_axes($name_hashes(cell, vec3(steps, 0), 0))) * $name_scales[0].z; // unless cornered
    let index = vec2<i32>(cell.low.xy) + steps; // if cornered
    let corners = $corners; // if cornered
    let row = select(corners.xy, corners.zw, index.y > 0); // if cornered
    return select(row.x, row.y, index.x > 0); // if cornered
}

// The offsets of the middles of a cell's south side, of its west side and of the cell itself.
fn $name_offsets(cell: Wide, steps: vec2<i32>, level: i32) -> vec3<f32> {
    let salted = $name_words[level] ^ vec3(join_axes($name_hashes(cell, vec3(steps, 0), level)));
    return vec3(signed_random(salted.x), signed_random(salted.y), signed_random(salted.z)) * $name_scales[level].z;
}

// The corners of the finest cell: south-west, south-east, north-west, north-east. Each level keeps the quarter that holds it.
fn $name_midpoint(finest: Wide, depth: i32) -> vec4<f32> {
    var cell = coarser(finest, u32(depth));
    var corners = vec4($name_root(cell, vec2(0, 0)), $name_root(cell, vec2(1, 0)), $name_root(cell, vec2(0, 1)), $name_root(cell, vec2(1, 1)));
    for (var level = 1; level <= depth; level++) {
        let finer = coarser(finest, u32(depth - level));
        let is_east = (finer.low.x & 1u) == 1u;
        let is_north = (finer.low.y & 1u) == 1u;
        // Mirrored, so that the corner which stays comes first.
        var old = select(corners, corners.yxwz, is_east);
        old = select(old, old.zwxy, is_north);
        let along_x = 0.5 * (old.x + old.y) + $name_offsets(cell, vec2(0, i32(is_north)), level).x;
        let along_y = 0.5 * (old.x + old.z) + $name_offsets(cell, vec2(i32(is_east), 0), level).y;
        let middle = 0.25 * ((old.x + old.w) + (old.y + old.z)) + $name_offsets(cell, vec2(0, 0), level).z;
        corners = vec4(old.x, along_x, along_y, middle);
        corners = select(corners, corners.yxwz, is_east);
        corners = select(corners, corners.zwxy, is_north);
        cell = finer;
    }
    return corners;
}

// The corners of the finest cell. Each level keeps the 4 by 4 points around it, which are all that later ones depend on.
fn $name_diamond_square(finest: Wide, depth: i32) -> vec4<f32> {
    var cell = coarser(finest, u32(depth));
    var points: array<f32, 16>;
    for (var index = 0; index < 16; index++) {
        points[index] = $name_root(cell, vec2(index & 3, index / 4) - 1);
    }
    // The 7 by 7 points of the next level between those.
    var halved: array<f32, 49>;
    for (var level = 1; level <= depth; level++) {
        let cells = 1u << u32(level - 1); // if clamped
        for (var index = 0; index < 16; index++) {
            halved[14 * (index / 4) + 2 * (index & 3)] = points[index];
        }
        for (var row = 0; row < 3; row++) {
            for (var column = 0; column < 3; column++) {
                let steps = vec2(column, row) - 1;
                let offsets = $name_offsets(cell, steps, level);
                let old = 4 * row + column;
                let at = 14 * row + 2 * column;
                halved[at + 1] = offsets.x;
                halved[at + 7] = offsets.y;
                halved[at + 8] = 0.25 * ((points[old] + points[old + 5]) + (points[old + 1] + points[old + 4])) + offsets.z;
                halved[at + 8] *= f32(all(cell.low.xy + vec2<u32>(steps) < vec2(cells))); // if clamped
            }
        }
        let finer = coarser(finest, u32(depth - level));
        for (var index = 0; index < 16; index++) {
            let steps = vec2(index & 3, index / 4) - 1;
            let spot = steps + vec2<i32>(finer.low.xy & vec2(1u)) + 2;
            let at = 7 * spot.y + spot.x;
            var height = halved[at];
            if ((spot.x ^ spot.y) & 1) == 1 {
                let around = (halved[at - 1] + halved[at + 1]) + (halved[at - 7] + halved[at + 7]);
                height += 0.25 * around; // unless clamped
                let fine = finer.low.xy + vec2<u32>(steps); // if clamped
                let on_edge = any(fine == vec2(0u)) || any(fine == vec2(2u * cells)); // if clamped
                height += select(0.25, 1.0 / 3.0, on_edge) * around; // if clamped
            }
            points[index] = height;
        }
        cell = finer;
    }
    return vec4(points[5], points[6], points[9], points[10]);
}

fn $name_sample(p: vec3<f32>, t: f32, pixel: f32$slot) -> f32 {
    let depth = $depth;
    let place = $name_place(p, depth$pass); // unless clamped
    let cells = vec3(lesser(greater(p.x / $size, 0.0), 1.0), lesser(greater(p.y / $size, 0.0), 1.0), 0.0); // if clamped
    let place = place_of(cells * f32(1u << u32(depth))); // if clamped
    let corners = $name_midpoint(place.cell, depth); // if midpoint
    let corners = $name_diamond_square(place.cell, depth); // unless midpoint
    let sides = mix(corners.xz, corners.yw, place.fraction.x);
    return mix(sides.x, sides.y, place.fraction.y);
}
