// The nearest site. Ranks are distances, or their squares in the Euclidean metric.
struct Nearest {
    steps: vec3<i32>,
    offset: vec3<f32>,
    rank: f32,
    next_rank: f32,
}

// The two halves of a hash, each as the middle of one of 65,536 steps from -0.5 to 0.5.
fn hash_halves(bits: u32) -> vec2<f32> {
    return (vec2<f32>(vec2(bits & 0xffffu, bits >> 16u)) - 32767.5) / 65536.0;
}

// Takes one more site into account. Of two equally near, the earlier wins.
fn nearer(best: Nearest, steps: vec3<i32>, offset: vec3<f32>, rank: f32) -> Nearest {
    if rank < best.rank {
        return Nearest(steps, offset, rank, best.rank);
    }
    return Nearest(best.steps, best.offset, best.rank, min(best.next_rank, rank));
}

// The distance to the plane halfway between two sites, given the ways to them.
fn to_bisector(owner: vec3<f32>, other: vec3<f32>) -> f32 {
    let apart = length(other - owner);
    return select(3e38, abs(dot(other - owner, other + owner)) / (2.0 * apart), apart > 0.0);
}

// The distance to the nearest wall of a place's cell.
fn $name_clearance(place: Place) -> f32 {
    let walls = min(place.fraction, 1.0 - place.fraction);
    return min(walls.x, walls.y); // unless solid
    return min(min(walls.x, walls.y), walls.z); // if solid
}

fn $name_rank(offset: vec3<f32>) -> f32 {
    return dot(offset, offset); // if euclidean
    return abs(offset.x) + abs(offset.y) + abs(offset.z); // if manhattan
    return max(max(abs(offset.x), abs(offset.y)), abs(offset.z)); // if chebyshev
}

// The way, in cells, from a place to the site of the cell `steps` away.
fn $name_site(place: Place, steps: vec3<i32>, layer: i32, t: f32) -> vec3<f32> {
    let joined = join_axes($name_hashes(place.cell, steps, layer));
    var site = vec3(hash_halves(finish_hash(joined)), 0.0);
    site.z = hash_halves(finish_hash(joined ^ $name_words[layer].x)).x; // if solid
    site *= $spread; // if tamed
    let orbit = finish_hash(joined ^ $name_words[layer].y); // if drifts
    let start = normalize(hash_halves(orbit)) * $orbit; // if drifts
    let angle = select(-6.2831855, 6.2831855, (orbit & 1u) == 0u) * (t - round(t)); // if drifts
    site += vec3(cos(angle) * start + sin(angle) * vec2(-start.y, start.x), 0.0); // if drifts
    return ((site + 0.5 + vec3<f32>(steps)) - place.fraction) * $axes;
}

// Looks farther only if a site beyond the cells seen so far could be nearer.
fn $name_nearest(place: Place, layer: i32, t: f32) -> Nearest {
    var best: Nearest;
    for (var radius = 1; radius <= 3; radius++) {
        best = Nearest(vec3(0), vec3(0.0), 3e38, 3e38);
        let z = 0; // unless solid
        for (var z = -radius; z <= radius; z++) { // if solid
        for (var y = -radius; y <= radius; y++) {
            for (var x = -radius; x <= radius; x++) {
                let offset = $name_site(place, vec3(x, y, z), layer, t);
                best = nearer(best, vec3(x, y, z), offset, $name_rank(offset));
            }
        }
        } // if solid
        let beyond = $name_rank(vec3(f32(radius) + $name_clearance(place), 0.0, 0.0));
        if best.rank < beyond { // unless second
        if best.next_rank < beyond { // if second
            break;
        }
    }
    return best;
}

// The distance in cells to the border of the owner's region.
fn $name_edge(place: Place, owner: vec3<f32>, t: f32) -> f32 {
    var least = 3e38;
    for (var radius = 2; radius <= 4; radius++) {
        let z = 0; // unless solid
        for (var z = -radius; z <= radius; z++) { // if solid
        for (var y = -radius; y <= radius; y++) {
            for (var x = -radius; x <= radius; x++) {
                let other = $name_site(place, vec3(x, y, z), 0, t);
                // The owner itself may come out a rounding away.
                least = select(least, min(least, to_bisector(owner, other)), distance(owner, other) > 2e-6);
            }
        }
        } // if solid
        if length(owner) + 2.0 * least <= f32(radius) + $name_clearance(place) {
            break;
        }
    }
    return least;
}

fn $name_region(cell: Wide, steps: vec3<i32>, site: vec3<f32>) -> Region {
    let low = $name_cell(cell, steps, $level).low & vec3(0x3ffffffu); // unless solid
    var id = vec2(low.x | (low.y << 26u), low.y >> 6u); // unless solid
    let low = $name_cell(cell, steps, $level).low & vec3(0x1ffffu); // if solid
    var id = vec2(low.x | (low.y << 17u), (low.y >> 15u) | (low.z << 2u)); // if solid
    id.y |= 0x100000u; // if listed
    let joined = join_axes($name_hashes(cell, steps, $level));
    return Region(id, unit_random(joined ^ $name_words[$level].z), site, 0.0, 0.0, 0.0);
}

// Where a listed site is, from the middle of the list's box. One that moves bounces off its walls.
fn $name_listed(row: i32, t: f32) -> vec3<f32> {
    return vec3($name_sites[row].xy, 0.0); // unless moving
    let half_size = $half; // if moving
    let laps = ($name_sites[row].xy + $name_sites[row].zw * t + half_size) / max(4.0 * half_size, vec2(1e-30)); // if moving
    return vec3(half_size * (1.0 - 4.0 * abs(fract(laps) - 0.5)), 0.0); // if moving
}

// Its row is the first of the steps.
fn $name_nearest_listed(here: vec3<f32>, t: f32) -> Nearest {
    var best = Nearest(vec3(0), vec3(0.0), 3e38, 3e38);
    for (var row = 0; row < $count; row++) {
        let offset = $name_listed(row, t) - here;
        best = nearer(best, vec3(row, 0, 0), offset, $name_rank(offset));
    }
    return best;
}

fn $name_listed_edge(here: vec3<f32>, owner: i32, t: f32) -> f32 {
    var least = 3e38;
    for (var row = 0; row < $count; row++) {
        let gap = to_bisector($name_listed(owner, t) - here, $name_listed(row, t) - here);
        least = select(min(least, gap), least, row == owner);
    }
    return least;
}

fn $name_listed_region(row: i32, site: vec3<f32>) -> Region {
    let cell = Wide(vec3(u32(row), 0u, 0u), vec3(0u, 0x80000000u, 0u));
    let joined = join_axes($name_hashes(cell, vec3(0), $level));
    return Region(vec2(u32(row), 0u), unit_random(joined ^ $name_words[$level].z), site, 0.0, 0.0, 0.0);
}

// A position, from the middle of the list's box.
fn $name_in_list(p: vec3<f32>$slot) -> vec3<f32> {
    return p - $middle; // unless tiled
    return p + tile_origin(slot + $last + 1).fraction; // if tiled
}

fn $name_voronoi(p: vec3<f32>, t: f32, pixel: f32$slot) -> Region {
    let place = $name_place(p, 0$pass); // unless listed
    let best = $name_nearest(place, 0, t); // unless listed
    var region = $name_region(place.cell, best.steps, p + best.offset * $size); // unless listed
    let here = $name_in_list(p$pass); // if listed
    let best = $name_nearest_listed(here, t); // if listed
    var region = $name_listed_region(best.steps.x, p + best.offset); // if listed
    let distances = sqrt(vec2(best.rank, best.next_rank)) * $size; // if euclidean
    let distances = vec2(best.rank, best.next_rank) * $size; // unless euclidean
    region.to_first = distances.x;
    region.to_second = distances.y;
    region.to_edge = 0.5 * (distances.y - distances.x); // unless euclidean
    region.to_edge = $name_edge(place, best.offset, t) * $size; // if bisected unlisted
    region.to_edge = $name_listed_edge(here, best.steps.x, t); // if bisected listed
    return region;
}

// Takes the nearest site of the finest layer, and climbs from parent to parent. A listed site is its own parent.
fn $name_partition(p: vec3<f32>, t: f32, pixel: f32$slot) -> Region {
    let depth = $depth;
    var place = $name_place(p, depth$pass);
    var cell = place.cell;
    var way = vec3(0.0);
    for (var layer = depth; layer >= $level; layer--) {
        let best = $name_nearest(place, layer, t);
        let stride = best.offset * $name_scales[layer].y;
        let capital = $name_nearest_listed($name_in_list(p$pass) + way, t); // if listed
        if layer == 0 || capital.rank <= dot(stride, stride) { // if listed
            return $name_listed_region(capital.steps.x, p + (way + capital.offset)); // if listed
        } // if listed
        way += stride;
        cell = plus(place.cell, widen(best.steps));
        // Measured afresh from the site's own cell, where it is exact.
        let site = $name_site(Place(cell, vec3(0.0)), vec3(0), layer, t);
        place = Place(coarser(cell, 1u), (site + vec3<f32>(cell.low & vec3(1u))) * 0.5);
    }
    return $name_region(cell, vec3(0), p + way);
}

fn $name_sample(p: vec3<f32>, t: f32, pixel: f32$slot) -> Region {
    if is_missing(p.x + p.y + p.z) {
        return no_region();
    }
    return $name_voronoi(p, t, pixel$pass); // if voronoi
    return $name_partition(p, t, pixel$pass); // unless voronoi
}
