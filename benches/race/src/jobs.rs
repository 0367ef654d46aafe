//! A recipe sampled as a user would: numbers into `f32` and regions into `i64`, in a reused buffer.

use std::hint::black_box;

use anyhow::Result;
use fractile::{Field, FieldKind, Grid, Points, Recipe, Sample};
use timing::aligned;
use timing::workload::{Domain, scattered};

pub(crate) type Job = Box<dyn FnMut() + Send>;

const FITS: &str = "the buffer suits the field";

pub(crate) fn field(recipe: &str) -> Result<Field> {
    Ok(Recipe::new(recipe)?.output()?)
}

/// On one thread.
pub(crate) fn on_domain(recipe: &str, domain: Domain) -> Result<Job> {
    let field = field(recipe)?.single_threaded();
    Ok(match domain {
        Domain::Square(side) => on_grids(field, Grid::new(side, side), 1),
        Domain::Cube(side) => on_grids(field, Grid::new(side, side).with_slices(side), 1),
        Domain::Batch(count) => {
            let ([x, y], mut storage) = (positions(count), Vec::<f32>::new());
            Box::new(move || {
                field.batch(Points::new(&x, &y), black_box(aligned(&mut storage, count))).expect(FITS);
            })
        }
        Domain::Singles(count) => {
            let ([x, y], mut out) = (positions(count), vec![0.0_f32; count]);
            Box::new(move || {
                for ((out, &x), &y) in black_box(&mut out).iter_mut().zip(&x).zip(&y) {
                    *out = black_box(&field).point([x, y]).expect(FITS);
                }
            })
        }
    })
}

/// On `count` windows of `grid`'s size, side by side.
pub(crate) fn on_grids(field: Field, grid: Grid, count: usize) -> Job {
    fn with<T: Sample>(field: Field, grid: Grid, count: usize) -> Job {
        let mut storage = Vec::<T>::new();
        Box::new(move || {
            let out = aligned(&mut storage, grid.len());
            for index in 0..count {
                field.grid(&grid.with_offset((index * grid.size[0]) as i64, 0), black_box(out)).expect(FITS);
            }
        })
    }
    if field.kind() == FieldKind::Number {
        with::<f32>(field, grid, count)
    } else {
        with::<i64>(field, grid, count)
    }
}

fn positions(count: usize) -> [Vec<f64>; 2] {
    scattered(count).map(|axis| axis.into_iter().map(f64::from).collect())
}
