//! The published partition, written plainly and from nothing but the hash's definition.

/// One layer's hash.
#[derive(Clone, Copy)]
struct Hash([[u32; 2]; 2]);

const GOLDEN: u32 = 0x9e37_79b9;

fn finish(hash: u32) -> u32 {
    let hash = hash.wrapping_mul(0x7feb_352d);
    let hash = (hash ^ (hash >> 15)).wrapping_mul(0x846c_a68b);
    hash ^ (hash >> 16)
}

fn stir(mut state: [u32; 4]) -> [u32; 4] {
    for round in 0..12 {
        let constant = GOLDEN.wrapping_mul(round as u32 + 1);
        let mixed = state[round % 4].wrapping_add(state[(round + 3) % 4]).wrapping_add(constant);
        state[round % 4] = finish(mixed ^ (mixed >> 16));
    }
    state
}

impl Hash {
    fn new(seed: u64, layer: u32) -> Self {
        let [a, b, c, d] = stir([seed as u32, (seed >> 32) as u32, 0, 0]);
        let [a, b, c, d] = stir([a ^ 5, b ^ layer, c, d]);
        Self([[0, 1], [2, 3]].map(|pair| pair.map(|index| stir([a, b, c, d ^ index])[3])))
    }

    fn axis(self, axis: usize, cell: i64) -> u32 {
        let (low, high) = (cell as u32, (cell >> 32) as u32);
        let low = (low ^ (low >> 16) ^ self.0[axis][0]).wrapping_mul(GOLDEN);
        let high = (high ^ (high >> 16) ^ self.0[axis][1]).wrapping_mul(0x7feb_352d);
        let hash = (low ^ (low >> 15) ^ high).wrapping_mul(0x846c_a68b);
        hash ^ (hash >> 16)
    }
}

/// A position in 2^-24 of a cell.
type Fixed = [i128; 2];

pub(crate) struct Reference {
    hashes: Vec<Hash>,
    size: f64,
    /// In cells of layer 0.
    period: Option<i64>,
}

impl Reference {
    pub(crate) fn new(size: f64, seed: u64, period: Option<i64>) -> Self {
        Self { hashes: (0..=40).map(|layer| Hash::new(seed, layer)).collect(), size, period }
    }

    fn wrapped(&self, layer: u32, cell: [i64; 2]) -> [i64; 2] {
        cell.map(|cell| self.period.map_or(cell, |period| cell.rem_euclid(period << layer)))
    }

    fn site(&self, layer: u32, cell: [i64; 2]) -> Fixed {
        let ([x, y], hash) = (self.wrapped(layer, cell), self.hashes[layer as usize]);
        let hash = finish(hash.axis(0, x) ^ hash.axis(1, y));
        [(0, hash & 0xffff), (1, hash >> 16)]
            .map(|(axis, step)| (i128::from(cell[axis]) << 24) + i128::from(step * 256 + 128))
    }

    fn nearest(&self, layer: u32, point: Fixed) -> [i64; 2] {
        let [x, y] = point.map(|fixed| (fixed >> 24) as i64);
        let mut best = (f32::INFINITY, [0; 2]);
        for row in y - 2..=y + 2 {
            for column in x - 2..=x + 2 {
                let site = self.site(layer, [column, row]);
                let [dx, dy] = [0, 1].map(|axis| (site[axis] - point[axis]) as i32 as f32);
                if dx * dx + dy * dy < best.0 {
                    best = (dx * dx + dy * dy, [column, row]);
                }
            }
        }
        best.1
    }

    /// The id of the region of `level` that holds a point.
    pub(crate) fn id(&self, point: [f64; 2], depth: u32, level: u32) -> i64 {
        let cells = point.map(|position| position / self.size * (1_u64 << depth) as f64);
        if !cells.iter().all(|cells| cells.abs() < (1_u64 << 62) as f64) {
            return -1;
        }
        let mut cell = self.nearest(depth, cells.map(|cells| (cells * f64::from(1 << 24)).floor() as i128));
        for layer in (level..depth).rev() {
            cell = self.nearest(layer, self.site(layer + 1, cell).map(|fixed| fixed / 2));
        }
        let [x, y] = self.wrapped(level, cell).map(|cell| cell & ((1 << 26) - 1));
        x | y << 26
    }
}
