//! A source that reads an area, made of a sub-field, the tile cache and the interrupt.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use fractile_fields::engine::{Context, GeneratorId, Samples, Tile, TileKey, Values};
use fractile_fields::{Grid, TileCache};

use super::SubField;
use crate::eval::Sampler;
use crate::graph::{Builder, Graph, Input, Interval, Outputs, Shared, Source, Term};
use crate::wgsl::{NoShader, Shader};

const SIDE: usize = 16;

/// The sum of a field over the whole positions of the square of [`SIDE`] that holds each sample.
#[derive(Debug)]
struct SquareSums {
    field: SubField,
    id: GeneratorId,
    tiles_computed: Arc<AtomicUsize>,
}

struct Sum(f64);

impl Tile for Sum {
    fn heap_bytes(&self) -> usize {
        0
    }
}

impl SquareSums {
    fn at(&self, position: [f64; 2], context: &Context) -> f64 {
        let corner = position.map(|at| (at / SIDE as f64).floor() as i64 * SIDE as i64);
        let compute = || {
            self.tiles_computed.fetch_add(1, Ordering::Relaxed);
            let north_west = [corner[0] as f64, (corner[1] + SIDE as i64 - 1) as f64];
            let mut values = [0.0; SIDE * SIDE];
            self.field.grid(&Grid::new(SIDE, SIDE).with_origin(north_west), &mut values, context);
            Sum(values.iter().sum())
        };
        context.tile(TileKey { generator: self.id, variant: [0; 2], layer: 0, corner }, compute).0
    }
}

impl Source for SquareSums {
    fn fill(&self, at: Samples<'_>, _: &[Values<'_>], [out, ..]: Outputs<'_>, context: &Context) {
        let positions: Vec<[f64; 2]> = match at {
            Samples::Points(points) => points.x.iter().zip(points.y).map(|(&x, &y)| [x, y]).collect(),
            Samples::Axes(axes) => axes.y.iter().flat_map(|&y| axes.x.iter().map(move |&x| [x, y])).collect(),
        };
        out.unwrap().iter_mut().zip(positions).for_each(|(out, position)| *out = self.at(position, context));
    }

    fn range(&self, _: usize) -> Interval {
        Interval::ALL
    }

    fn reads(&self, input: Input) -> bool {
        self.field.reads(input)
    }

    fn shader(&self) -> Result<Shader, NoShader> {
        Err(NoShader::function("square_sums"))
    }
}

fn square_sums<'g>(field: Term<'g>, tiles_computed: &Arc<AtomicUsize>) -> Term<'g> {
    let graph = field.builder;
    let field = SubField::new(graph, field.id);
    let sums = SquareSums { field, id: GeneratorId::unique(), tiles_computed: tiles_computed.clone() };
    let source = Shared::<dyn Source>(Arc::new(sums));
    graph.sample(&source, &graph.position(&*source), 0)
}

/// The sums of the sums of `x + 3y`, so that tiles ask for tiles, and a count of those that are computed.
fn nested_sums() -> (Sampler, Arc<AtomicUsize>) {
    let graph = Builder::new(Graph::new());
    let count = Arc::default();
    let slope = graph.input(Input::X) + 3.0 * graph.input(Input::Y);
    let sums = square_sums(square_sums(slope, &count), &count);
    (Sampler::compile(&graph, &[sums.id]), count)
}

/// Exactly 16 by 8 squares, and enough samples to be shared among threads.
fn grid() -> Grid {
    Grid::new(16 * SIDE, 8 * SIDE).with_origin([-64.0, 31.0])
}

fn sample(sampler: &Sampler, context: &Context) -> Vec<f64> {
    let mut out = vec![0.0; grid().len()];
    sampler.grid(&grid(), &mut out, context);
    out
}

fn expected() -> Vec<f64> {
    let middle = |at: f64| (at / 16.0).floor() * 16.0 + 7.5;
    let at = |index: usize| middle(grid().x(index % 256)) + 3.0 * middle(grid().y(index / 256));
    (0..grid().len()).map(|index| 256.0 * 256.0 * at(index)).collect()
}

fn context(capacity: usize) -> Context {
    Context::default().with_cache(TileCache::new(capacity))
}

#[test]
fn tiles_are_computed_only_when_sampled_and_only_once() {
    let (sampler, count) = nested_sums();
    assert_eq!(count.load(Ordering::Relaxed), 0);
    let context = context(1 << 20);
    assert_eq!(sample(&Sampler { parallel: false, ..sampler.clone() }, &context), expected());
    assert_eq!(count.load(Ordering::Relaxed), 2 * 16 * 8);
    assert_eq!(sample(&sampler, &context), expected());
    assert_eq!(count.load(Ordering::Relaxed), 2 * 16 * 8);
}

#[test]
fn threads_that_share_a_small_cache_give_the_same_samples() {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(4).build().unwrap();
    assert_eq!(pool.install(|| sample(&nested_sums().0, &context(10_000))), expected());
}

#[test]
fn an_interrupt_reaches_sub_fields_and_spoils_no_later_request() {
    for allowed in 0..6 {
        let (sampler, context) = (Sampler { parallel: false, ..nested_sums().0 }, context(1 << 20));
        let asked = AtomicUsize::new(0);
        let stopping =
            context.clone().with_interrupt(move || asked.fetch_add(1, Ordering::Relaxed) >= allowed);
        // The first block of the grid alone holds 16 squares, so only a sub-field can have stopped it.
        assert_ne!(sample(&sampler, &stopping)[..64], expected()[..64]);
        assert!(stopping.has_stopped());
        assert_eq!(sample(&sampler, &context), expected());
    }
}
