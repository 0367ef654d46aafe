mod textbook;

use std::collections::HashSet;

use rand::rngs::SmallRng;
use rand::{Rng, SeedableRng};

use super::basis::Basis;
use super::family::with_basis;
use super::{Noise, NoiseBuilder, Style};
use crate::generator::Axes;
use crate::hash::Key;
use crate::same_bits::{assert_all_paths_agree, assert_grid_agrees, at_every_level, odd_axis, render};
use crate::{Detail, Generator, Grid, Point, Points, Seed};

const STYLES: [Style; 3] = [Style::Plain, Style::Ridged, Style::Billow];

/// Perlin, value and simplex noise, each in 2D and then 3D.
fn every_basis(size: f64) -> impl Iterator<Item = NoiseBuilder> {
    [Noise::perlin, Noise::value, Noise::simplex]
        .into_iter()
        .flat_map(move |new| [2, 3].map(|dims| new(size).dims(dims)))
}

fn random_points(count: usize, reach: f64) -> Vec<[f64; 3]> {
    let mut rng = SmallRng::seed_from_u64(5);
    (0..count).map(|_| [(); 3].map(|()| rng.random_range(-reach..reach))).collect()
}

fn deviation(samples: &[f32]) -> f64 {
    (samples.iter().map(|&sample| f64::from(sample).powi(2)).sum::<f64>() / samples.len() as f64).sqrt()
}

#[test]
fn octaves_sum_as_the_textbook_says() {
    let seed = Seed::new(3, 4);
    for (builder, style) in every_basis(37.0).flat_map(|builder| STYLES.map(|style| (builder, style))) {
        let noise = builder.seed(seed).octaves(4).hurst(0.8).lacunarity(2.3).style(style).build().unwrap();
        let (kind, peak) = with_basis!(noise.sum, B => (B::KIND, B::PEAK));
        for point in random_points(1500, 1e4) {
            let (mut sum, mut total) = (0.0, 0.0);
            for octave in 0..4 {
                let key = Key::new(seed, kind, (noise.sum.dims - 2) << 16 | octave);
                let refinement = 2.3_f64.powi(octave as i32);
                let n = textbook::octave(
                    kind,
                    noise.sum.dims as usize,
                    &key,
                    point.map(|at| at * refinement / 37.0),
                ) / peak;
                let weight = libm::pow(refinement, -0.8);
                total += weight;
                sum += weight * [n, 1.0 - 2.0 * n.abs(), 2.0 * n.abs() - 1.0][style as usize];
            }
            let found = f64::from(noise.point(point));
            assert!((found - sum / total).abs() < 2.5e-5, "{builder:?} {style:?} at {point:?}: {found}");
        }
    }
}

#[test]
fn each_basis_is_divided_by_its_true_peak() {
    for builder in every_basis(1.0) {
        let noise = builder.build().unwrap();
        let (kind, peak) = with_basis!(noise.sum, B => (B::KIND, B::PEAK));
        let ratio = textbook::peak(kind, noise.sum.dims as usize) / peak;
        assert!((0.9999..1.0 + 1e-12).contains(&ratio), "{builder:?}: {ratio}");
    }
}

#[test]
fn samples_fill_their_range_as_documented() {
    let grid = Grid::new(300, 300).with_slices(12).with_step(0.377);
    for (builder, typical) in every_basis(1.0).zip([0.31, 0.26, 0.45, 0.40, 0.54, 0.39]) {
        let samples = render(&builder.build().unwrap(), &grid);
        assert!((deviation(&samples) - typical).abs() < 0.01, "{builder:?}: {}", deviation(&samples));
        assert!(samples.iter().any(|&sample| sample > 0.88) && samples.iter().any(|&sample| sample < -0.88));
        for (style, octaves) in STYLES.into_iter().flat_map(|style| [(style, 1), (style, 2)]) {
            let samples = render(&builder.style(style).octaves(octaves).build().unwrap(), &grid);
            assert!(samples.iter().all(|sample| sample.abs() <= 1.0));
        }
    }
}

#[test]
fn every_path_gives_the_same_bits() {
    for (index, builder) in every_basis(20.0).enumerate() {
        let mut builders =
            vec![builder, builder.octaves(6).style(STYLES[index % 3]), builder.octaves(Detail::Auto)];
        if index < 4 {
            builders.push(builder.octaves(3).period([40.0, 0.0, 20.0]));
        }
        for builder in builders {
            let (noise, what) = (builder.build().unwrap(), format!("{builder:?}"));
            for (columns, rows) in [(1, 1), (3, 5), (17, 2), (66, 66), (147, 83)] {
                assert_grid_agrees(
                    &noise,
                    &Grid::new(columns, rows).with_step(0.37).with_offset(-30, -9),
                    &what,
                );
            }
            for (origin, step) in [(1e9, 1.0), (-1e12, 0.5), (0.0, 300.0), (20.0 * 67108864.0 - 9.0, 1.0)] {
                assert_grid_agrees(
                    &noise,
                    &Grid::new(33, 21).with_origin([origin; 3]).with_step(step),
                    &what,
                );
            }
            let (x, y) = (odd_axis(70, 50.0), odd_axis(40, -30.0));
            for z in [-7.5, f64::NAN] {
                assert_all_paths_agree(&noise, Axes { x: &x, y: &y, z, t: 0.0, pixel: 2.0 }, &what);
            }
        }
    }
}

/// What a grid or a run of points shares depends on how many cells it spans, and on which way it runs.
#[test]
fn shared_work_changes_no_bit_at_any_scale() {
    let wave = |count: usize, scale: f64| -> Vec<f64> {
        (0..count).map(|index| libm::sin(index as f64 * 0.05) * scale - 0.3).collect()
    };
    for (builder, octaves) in every_basis(1.0).flat_map(|builder| [(builder, 1), (builder, 3)]) {
        let (noise, what) = (builder.octaves(octaves).build().unwrap(), format!("{builder:?}, {octaves}"));
        for scale in [0.1, 0.9, 1.7, 5.0, 19.0, 150.0] {
            let (x, y) = (wave(96, scale), wave(131, -2.0 * scale));
            assert_all_paths_agree(&noise, Axes { x: &x, y: &y, z: 0.7, t: 0.0, pixel: 1.0 }, &what);
        }
        assert_grid_agrees(&noise, &Grid::new(547, 19).with_step(0.03).with_offset(-200, -9), &what);
    }
}

/// Near and far cells are found by different code, and one far point takes its neighbours along.
#[test]
fn rounding_ties_fall_alike_near_and_far() {
    let mut x: Vec<f64> = (-40..40).map(|index| f64::from(index) * (1.0 + libm::exp2(-24.0))).collect();
    x.push(1e15);
    for builder in every_basis(1.0) {
        assert_all_paths_agree(
            &builder.build().unwrap(),
            Axes { x: &x, y: &x, z: 0.5, t: 0.0, pixel: 1.0 },
            "ties",
        );
    }
}

#[test]
fn gradients_match_differences() {
    for (builder, style) in every_basis(50.0).flat_map(|builder| STYLES.map(|style| (builder, style))) {
        let noise = builder.octaves(3).hurst(0.6).style(style).build().unwrap();
        let wrong = random_points(1000, 1e6).into_iter().filter(|&point| {
            let gradient = noise.gradient().point(point);
            (0..3).any(|axis| {
                let [behind, ahead] = [-0.01, 0.01].map(|by| {
                    let mut moved = point;
                    moved[axis] += by;
                    f64::from(noise.point(moved))
                });
                !(0.0..2e-4).contains(&((ahead - behind) / 0.02 - gradient[axis]).abs())
            })
        });
        // A difference is wrong where it straddles a crease.
        assert!(wrong.count() <= if style == Style::Plain { 0 } else { 15 }, "{builder:?} {style:?}");
    }
}

#[test]
fn gradients_have_the_same_bits_on_every_path() {
    let grid = Grid::new(515, 2).with_origin([-3.0, 1e9, 4.0]).with_step(0.7);
    let points: Vec<Point> = (0..grid.len()).map(|index| grid.point(index % 515, index / 515, 0)).collect();
    let (x, y): (Vec<_>, Vec<_>) = points.iter().map(|point| (point.x, point.y)).unzip();
    let z = vec![4.0; x.len()];
    for builder in every_basis(9.0) {
        let noise = builder.octaves(Detail::Auto).style(Style::Ridged).build().unwrap();
        let bits = |gradient: &[f64; 3]| gradient.map(f64::to_bits);
        let expected: Vec<_> = points.iter().map(|&point| bits(&noise.gradient().point(point))).collect();
        at_every_level(|level| {
            let (mut all, mut north) = (vec![[0.0; 3]; x.len()], vec![0.0; x.len()]);
            noise.gradient().grid(&grid, &mut all).unwrap();
            noise.gradient_planes(Points::new(&x, &y).z(&z).pixel(0.7), [None, Some(&mut north), None]);
            assert!(all.iter().map(bits).eq(expected.iter().copied()), "{builder:?} on {level}");
            assert!(north.iter().zip(&expected).all(|(north, expected)| north.to_bits() == expected[1]));
        });
        assert_eq!(bits(&noise.gradient().point([0.0, f64::INFINITY])), [f64::NAN.to_bits(); 3]);
    }
}

/// Second differences show a jump, a crease or a staircase, so they bound all three.
#[test]
fn noise_is_as_smooth_far_away_as_at_the_origin() {
    for (builder, origin) in
        every_basis(1.0).flat_map(|builder| [0.0, 1e6, 1e9, 4294967294.0, -1e12].map(|at| (builder, at)))
    {
        let samples = render(
            &builder.build().unwrap(),
            &Grid::new(256, 256).with_origin([origin; 3]).with_step(1.0 / 64.0),
        );
        for stride in [1, 256] {
            let starts = (0..samples.len() - 2 * stride).filter(|start| start % 256 < 254);
            let bends =
                starts.map(|at| (samples[at] - 2.0 * samples[at + stride] + samples[at + 2 * stride]).abs());
            let sharpest = bends.fold(0.0, f32::max);
            assert!((0.0005..0.02).contains(&sharpest), "{builder:?} at {origin}: {sharpest}");
        }
    }
}

#[test]
fn only_positions_without_a_cell_are_nan() {
    for builder in every_basis(1.0) {
        let noise = builder.seed(u64::MAX).build().unwrap();
        assert!([1.7e12, 2147483648.0, -2e18].iter().all(|&x| noise.point([x, 0.0]).abs() <= 1.0));
        assert!([4.7e18, -1e300, f64::INFINITY, f64::NAN].iter().all(|&y| noise.point([0.0, y]).is_nan()));
        assert_eq!(noise.point([0.0, 0.0, f64::NAN]).is_nan(), noise.sum.dims == 3);
        assert!(builder.octaves(Detail::Auto).build().unwrap().point([1e9, 0.0]).is_finite());
    }
}

#[test]
fn seeds_differ_and_whole_numbers_are_not_special() {
    for builder in every_basis(1.0) {
        let images: Vec<_> =
            (0..1000).map(|seed| render(&builder.seed(seed).build().unwrap(), &Grid::new(4, 4))).collect();
        let distinct: HashSet<Vec<u32>> =
            images.iter().map(|image| image.iter().map(|v| v.to_bits()).collect()).collect();
        assert_eq!(distinct.len(), 1000);
        assert!(deviation(&images.iter().map(|image| image[0]).collect::<Vec<_>>()) > 0.2, "{builder:?}");
        assert!(images.iter().all(|image| image.iter().any(|&sample| sample != image[0])));
    }
}

#[test]
fn a_period_tiles_exactly_with_full_contrast_and_no_seam() {
    for (size, period) in [(8.0, 32.0), (100.0 / 3.0, 100.0)] {
        for builder in every_basis(size).take(4) {
            let builder = builder.octaves(3).lacunarity(3.0).period(period);
            let tile = Grid::new(40, 40).with_origin([-5.0, 5.0, 1.25]).with_step(0.25);
            let moved = tile.with_origin([-5.0 + period, 5.0 - 1e6 * period, 1.25 + 7.0 * period]);
            let noise = builder.build().unwrap();
            assert_eq!(render(&noise, &tile), render(&noise, &moved));
            for x in (0..1000).map(|index| f64::from(index) * period / 1000.0) {
                assert!((noise.point([x; 3]) - noise.point([x - period / 1000.0; 3])).abs() < 0.04);
            }
            let [edge, middle] = [0.0, period / 2.0].map(|at| {
                deviation(
                    &(0..1000)
                        .map(|seed| builder.seed(seed).build().unwrap().point([at; 3]))
                        .collect::<Vec<_>>(),
                )
            });
            assert!((edge / middle - 1.0).abs() < 0.1);
        }
    }
}

#[test]
fn automatic_detail_adds_octaves_without_rescaling() {
    let builder = Noise::perlin(64.0).seed(2);
    let auto = builder.octaves(Detail::Auto).build().unwrap();
    for point in random_points(100, 500.0).into_iter().map(Point::from) {
        // Cells of 64, 32 and 16 weigh 1.75 of the 2 that all the octaves do.
        let three = builder.octaves(3).build().unwrap().point(point) * 1.75 / 2.0;
        assert!([16.0, 31.9].iter().all(|&pixel| (auto.point(point.pixel(pixel)) - three).abs() < 1e-6));
        assert_eq!(auto.point(point), builder.octaves(Noise::MAX_OCTAVES).build().unwrap().point(point));
    }
}

#[test]
fn bad_arguments_are_named() {
    let perlin = Noise::perlin(10.0);
    for (builder, message) in [
        (Noise::value(0.0), "`size` must be from"),
        (perlin.octaves(0), "`octaves` must be from 1 to 32, not 0"),
        (perlin.octaves(17).lacunarity(4.0), "`octaves` must be from 1 to 16 at lacunarity 4, not 17"),
        (perlin.hurst(f64::NAN), "`hurst` must be from 0 to 4"),
        (perlin.lacunarity(0.5), "`lacunarity` must be from 1 to 16"),
        (perlin.dims(4), "`dims` must be 2 or 3"),
        (perlin.period(25.0), "`period` must be a whole multiple"),
        (perlin.period(20.0).lacunarity(2.5), "`lacunarity` must be a whole number"),
        (Noise::simplex(10.0).period(20.0), "`period` needs square cells"),
    ] {
        let error = builder.build().unwrap_err().to_string();
        assert!(error.starts_with(message), "{error}");
    }
}
