//! The rivals: the same mathematics in scalar f64, one sample and one ray at a time.

use fractile::Camera;

type Vector = [f64; 3];

fn along(from: Vector, way: Vector, length: f64) -> Vector {
    [from[0] + way[0] * length, from[1] + way[1] * length, from[2] + way[2] * length]
}

fn dot(a: Vector, b: Vector) -> f64 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

fn unit(a: Vector) -> Vector {
    along([0.0; 3], a, 1.0 / dot(a, a).sqrt())
}

/// The loop that most programs use, which gives an estimate and no bound.
pub(crate) fn estimate([re, im]: [f64; 2], mut x: f64, mut y: f64) -> f64 {
    let mut slope = 1.0;
    for _ in 0..256 {
        let size = x * x + y * y;
        if size > 1e10 {
            return 0.5 * (size / slope).sqrt() * size.ln();
        }
        slope *= 4.0 * size;
        (x, y) = (x * x - y * y + re, 2.0 * x * y + im);
    }
    0.0
}

pub(crate) struct Set {
    c: [f64; 4],
    iterations: usize,
    radius: f64,
    sizes: Vec<f64>,
}

impl Set {
    pub(crate) fn new(c: [f64; 4], iterations: usize) -> Self {
        let size = c.iter().map(|part| part * part).sum::<f64>().sqrt();
        Self { c, iterations, radius: 0.5 + (0.25 + size).sqrt(), sizes: vec![0.0; iterations + 1] }
    }

    pub(crate) fn complex_distance(&mut self, x: f64, y: f64) -> f64 {
        let [re, im, ..] = self.c;
        self.distance([x, y], |[x, y]| [x * x - y * y + re, 2.0 * x * y + im])
    }

    fn solid_distance(&mut self, [x, y, z]: Vector) -> f64 {
        let [a, b, c, d] = self.c;
        self.distance([x, y, z, 0.0], |[x, y, z, w]| {
            [x * x - y * y - z * z - w * w + a, 2.0 * x * y + b, 2.0 * x * z + c, 2.0 * x * w + d]
        })
    }

    /// One walk back along the orbit, from the best of its first three points past the escape radius.
    fn distance<const N: usize>(&mut self, mut z: [f64; N], step: impl Fn([f64; N]) -> [f64; N]) -> f64 {
        let (mut len, mut escaped) = (0, 0);
        while len <= self.iterations && escaped < 3 {
            self.sizes[len] = z.iter().map(|part| part * part).sum();
            escaped += usize::from(self.sizes[len] > self.radius * self.radius);
            (z, len) = (step(z), len + 1);
        }
        if escaped == 0 {
            return 0.0;
        }
        self.sizes[..len - 1].iter().rev().fold(self.sizes[len - 1].sqrt() - self.radius, |ball, size| {
            let length = size.sqrt();
            (ball / ((size + ball).sqrt() + length)).max(length - self.radius)
        })
    }
}

/// Draws a set in a ball around the origin, with the tolerance, shadows, occlusion and light of a `Scene`.
pub(crate) struct Marcher {
    set: Set,
    radius: f64,
    eye: Vector,
    /// Forward, right and up.
    axes: [Vector; 3],
    spread: f64,
    middle: f64,
}

impl Marcher {
    pub(crate) fn new(set: Set, radius: f64, camera: &Camera, side: usize) -> Self {
        let forward @ [x, y, z] = unit(along(camera.target, camera.eye, -1.0));
        let axes = [forward, unit([y, -x, 0.0]), unit([-x * z, -y * z, x * x + y * y])];
        let middle = side as f64 / 2.0;
        Self {
            set,
            radius,
            eye: camera.eye,
            axes,
            spread: (camera.fov.to_radians() / 2.0).tan() / middle,
            middle,
        }
    }

    /// Where a ray enters and leaves the ball, or NaN.
    fn chord(&self, from: Vector, way: Vector) -> [f64; 2] {
        let nearest = -dot(from, way);
        let half = (self.radius * self.radius - dot(from, from) + nearest * nearest).sqrt();
        [nearest - half, nearest + half]
    }

    pub(crate) fn pixel(&mut self, column: usize, row: usize) -> [u8; 4] {
        let [forward, right, up] = self.axes;
        let [across, down] = [column, row].map(|at| (at as f64 + 0.5 - self.middle) * self.spread);
        let way = unit(along(along(forward, right, across), up, -down));
        let [mut depth, end] = self.chord(self.eye, way);
        while depth < end {
            let (distance, tolerance) =
                (self.set.solid_distance(along(self.eye, way, depth)), self.spread * depth / 2.0);
            if distance <= tolerance {
                return self.shade(along(self.eye, way, depth + distance - tolerance), way, tolerance);
            }
            depth += distance;
        }
        [24, 27, 36, 255]
    }

    fn shade(&mut self, spot: Vector, way: Vector, tolerance: f64) -> [u8; 4] {
        const SLOPE: f64 = 0.5;
        let corners = [[1.0, 1.0, 1.0], [1.0, -1.0, -1.0], [-1.0, 1.0, -1.0], [-1.0, -1.0, 1.0]];
        let rise =
            |sum, corner| along(sum, corner, self.set.solid_distance(along(spot, corner, tolerance / 2.0)));
        let normal = unit(corners.into_iter().fold([0.0; 3], rise));
        let (spot, [forward, right, up]) = (along(spot, normal, tolerance), self.axes);
        let to_light = unit(along(along(along([0.0; 3], up, 0.62), right, -0.6), forward, -0.5));

        let (mut sun, mut gone) = (f64::from(dot(normal, to_light) > 0.0), 4.0 * tolerance);
        let [_, end] = self.chord(spot, to_light);
        while sun > 0.01 && gone < end {
            let distance = self.set.solid_distance(along(spot, to_light, gone));
            sun = sun.min(9.0 * distance / SLOPE / gone);
            gone += distance.max(tolerance + gone / 36.0);
        }
        let sun = sun * sun * (3.0 - 2.0 * sun);
        let heights = [0.01, 0.025, 0.06, 0.13, 0.28].map(|share| share * self.radius);
        let clear = |height| (self.set.solid_distance(along(spot, normal, height)) / SLOPE / height).min(1.0);
        let open = (heights.map(clear).iter().sum::<f64>() / 5.0).powi(2);

        let (matte, gloss) =
            (dot(normal, to_light).max(0.0), dot(normal, unit(along(to_light, way, -1.0))).max(0.0));
        let channel = |[clay, sunlight, sky, ground]: [f64; 4]| {
            let ambient = (ground + (sky - ground) * (0.5 + 0.5 * normal[2])) * (0.15 + 0.85 * open);
            let light =
                clay * clay * (sunlight * matte * sun + ambient) + 0.22 * sunlight * gloss.powi(64) * sun;
            (255.0 * light.sqrt() + 0.5) as u8
        };
        [
            channel([0.86, 0.86, 0.36, 0.22]),
            channel([0.8, 0.8, 0.4, 0.19]),
            channel([0.72, 0.7, 0.48, 0.17]),
            255,
        ]
    }
}
