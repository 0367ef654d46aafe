//! Cutting a grid or a batch into blocks, and sharing them among threads.

use std::sync::Arc;

use fractile_fields::engine::{Axes, Context, Kernel};
use fractile_fields::{Grid, Points};

use super::buffer::{Buffer, Channels};
use super::neighbours::Copying;
use super::sample::Stored;
use super::{Counter, Machine, Program, Work};
use crate::Layout;
use crate::graph::{Builder, Id, Input, Kernels, Op};
use crate::threads::for_each_task;

/// A block's side. Its planes of 32 KB stay in the second-level cache, and generators have room to share work.
pub(super) const SIDE: usize = 64;

/// A program with more registers than this gets blocks of a quarter the side, to bound its memory.
const MANY_REGISTERS: usize = 512;

/// The blocks of one task, side by side.
const TASK_BLOCKS: usize = 8;

/// A round of tasks has at least this many for each thread, so that little time is lost in waiting for its last.
const ROUND_TASKS_A_THREAD: usize = 32;

/// Fewer samples than this are not worth waking another thread for.
pub(super) const MIN_PARALLEL: usize = 1 << 14;

/// A program whose inputs are [`Input::ALL`], and how to run it.
#[derive(Clone, Debug)]
pub(crate) struct Sampler {
    /// It is right at any positions.
    pub(crate) program: Arc<Program>,
    /// Faster programs for most blocks, if the field reads its neighbours.
    pub(super) copying: Option<Arc<Copying>>,
    /// A faster program for several slices, if part of the field does not depend on z.
    pub(super) slicing: Option<Arc<Program>>,
    /// Those of the generator that is the whole program, if there is one.
    pub(crate) lone: Kernels,
    pub(crate) parallel: bool,
    /// A grid's sample is the mean of this many, squared, spread over its pixel.
    pub(crate) supersampling: u32,
    pub(crate) counter: Counter,
}

impl Sampler {
    /// Compiles the program that computes `outputs` from a position.
    pub(crate) fn compile(builder: &Builder, outputs: &[Id]) -> Self {
        let lone = lone_kernels(builder, outputs).unwrap_or_default();
        let graph = &builder.graph();
        let program = Program::compile(graph, &Input::ALL.map(Input::id), outputs);
        let fits = |other: &Program| other.registers <= MANY_REGISTERS.max(2 * program.registers);
        let copying = Copying::compile(graph, outputs, &program, &fits);
        let slicing =
            if copying.is_none() { Program::for_volumes(graph, outputs).filter(fits) } else { None };
        Self {
            copying: copying.map(Arc::new),
            slicing: slicing.map(Arc::new),
            program: Arc::new(program),
            lone,
            parallel: true,
            supersampling: 1,
            counter: Counter::default(),
        }
    }

    pub(crate) fn batch<T: Stored>(&self, points: Points<'_>, out: &mut [T], context: &Context) {
        let Some(kernel) = self.kernel() else {
            return self.batch_into(points, &mut [out.into()], context);
        };
        let len = SIDE * SIDE;
        let fill = |(index, out): (usize, &mut [T])| {
            if !context.should_stop() {
                kernel.scattered(points.slice(index * len..index * len + out.len()), out);
            }
        };
        if self.shares(out.len()) {
            for_each_task(out.chunks_mut(len).enumerate(), fill);
        } else {
            out.chunks_mut(len).enumerate().for_each(fill);
        }
    }

    #[inline(always)]
    pub(crate) fn grid<T: Stored>(&self, grid: &Grid, out: &mut [T], context: &Context) {
        match self.kernel().filter(|_| self.supersampling == 1) {
            _ if out.is_empty() => {}
            Some(kernel) if self.shares(out.len() / 8) => self.share_lone_grid(kernel, grid, out, context),
            Some(kernel) => self.lone_grid(kernel, grid, out, context),
            None if grid.size[2] > 1 && self.slicing.is_some() => {
                self.grid_into(grid, Layout::default(), &mut [out.into()], context);
            }
            None => self.program_grid(grid, out.into(), context),
        }
    }

    /// This is not generic, so it is compiled once, and is fast also for a caller that is not optimised.
    fn program_grid(&self, grid: &Grid, mut out: Buffer<'_>, context: &Context) {
        let (columns, side) = (grid.size[0], self.side() - 2 * self.apron());
        if !self.shares(grid.len().saturating_mul(self.supersampling.pow(2) as usize)) {
            for band in bands(grid, side) {
                let mut rows: [_; SIDE] = std::array::from_fn(|row| {
                    out.split_off_front(if row < band.size[1] { columns } else { 0 })
                });
                self.tile(&band, &mut rows, context);
            }
            return;
        }
        // A band may be the whole of a wide, low grid, so each is cut again.
        let width = side * TASK_BLOCKS;
        let mut stacks: Vec<Vec<_>> = (0..columns).step_by(width).map(|_| Vec::new()).collect();
        for band in bands(grid, side) {
            for (stack, left) in stacks.iter_mut().zip((0..).step_by(width)) {
                let tile = band.window(left as i64, 0, width.min(columns - left), band.size[1]);
                stack.push((tile, Vec::with_capacity(band.size[1])));
            }
            for _ in 0..band.size[1] {
                for (tile, rows) in stacks.iter_mut().filter_map(|stack| stack.last_mut()) {
                    rows.push(out.split_off_front(tile.size[0]));
                }
            }
        }
        // A tall grid is done in rounds, so that the cached tiles along a task's border are still there for the next.
        let band_count = stacks.first().map_or(0, Vec::len);
        let round_tasks = ROUND_TASKS_A_THREAD * rayon::current_num_threads();
        let rounds = (band_count / TASK_BLOCKS.max(round_tasks / stacks.len().max(1))).max(1);
        let mut stacks: Vec<_> = stacks.into_iter().map(Vec::into_iter).collect();
        for _ in 0..rounds {
            // Each thread takes a stretch of this list. In this order the stretches have short borders, so that few
            // cached tiles are needed by two threads, which would both compute them.
            let tasks = stacks.iter_mut().flat_map(|stack| stack.take(band_count.div_ceil(rounds)));
            for_each_task(tasks, |(tile, mut rows)| self.tile(&tile, &mut rows, context));
        }
    }

    /// The grid of a generator that is the whole program, shared among threads.
    #[inline(never)]
    fn share_lone_grid<T: Stored>(
        &self,
        kernel: &dyn Kernel<Sample = T>,
        grid: &Grid,
        mut out: &mut [T],
        context: &Context,
    ) {
        // Generators like tall blocks, and every thread should get a few.
        let rows = (grid.size[1] * grid.size[2] / (4 * rayon::current_num_threads())).next_multiple_of(SIDE);
        let with_samples = |band: Grid| (band, out.split_off_mut(..band.len()).expect("a checked length"));
        for_each_task(bands(grid, rows.clamp(SIDE, 8 * SIDE)).map(with_samples), |(band, out)| {
            self.lone_grid(kernel, &band, out, context);
        });
    }

    /// The same on this thread. A game has just written its grid, and a copy of that would wait for those stores.
    fn lone_grid<T: Stored>(
        &self,
        kernel: &dyn Kernel<Sample = T>,
        grid: &Grid,
        out: &mut [T],
        context: &Context,
    ) {
        Axes::for_each_block(grid, |axes, start| {
            if !context.should_stop() {
                kernel.block(axes, &mut out[start..], grid.size[0]);
                self.counter.count(Work::Samples(axes.x.len() * axes.y.len()));
            }
        });
    }

    /// Fills a window one block high.
    fn tile(&self, tile: &Grid, rows: &mut [Buffer<'_>], context: &Context) {
        let ([columns, height, _], side) = (tile.size, self.side() - 2 * self.apron());
        Machine::with(|machine| {
            let mut mean = Mean::default();
            for left in (0..columns).step_by(side).take_while(|_| !context.should_stop()) {
                let block = tile.window(left as i64, 0, side.min(columns - left), height);
                let planes = match self.supersampling {
                    1 => self.run_block(machine, &block, context),
                    _ => mean.over_pixels(self, machine, &block, context),
                };
                for (row, out) in rows[..height].iter_mut().enumerate() {
                    out.store_in_row(&planes.channels, planes.row_start(row), left..left + block.size[0]);
                }
                self.counter.count(Work::Samples(block.len()));
            }
        });
    }

    fn run_block<'m>(&self, machine: &'m mut Machine, block: &Grid, context: &Context) -> Planes<'m> {
        let (program, stride) = self.execute_slice(machine, None, block, 0, context);
        Planes { channels: machine.channels(&program.outputs), stride, apron: program.apron }
    }

    /// Sets the machine's inputs to a block, moved east and south by `nudge`. Gives the program to run, and the stride of its [`Planes`].
    ///
    /// That program is the `usual` one, unless the block can copy its neighbours.
    pub(super) fn start_block<'s>(
        &'s self,
        machine: &mut Machine,
        usual: &'s Program,
        block: &Grid,
        nudge: [f64; 2],
    ) -> (&'s Program, usize) {
        let (apron, step) = (self.apron(), block.step);
        let wide = block.window(
            -(apron as i64),
            -(apron as i64),
            block.size[0] + 2 * apron,
            block.size[1] + 2 * apron,
        );
        let [columns, rows, _] = wide.size;
        let (mut x, mut y) = ([0.0; SIDE], [0.0; SIDE]);
        let (x, y) = (&mut x[..columns], &mut y[..rows]);
        // Subtracting 0 changes no bit, not even the sign of a zero.
        x.iter_mut().enumerate().for_each(|(column, x)| *x = wide.x(column) - (0.0 - nudge[0]));
        y.iter_mut().enumerate().for_each(|(row, y)| *y = wide.y(row) - nudge[1]);

        let program = self
            .copying
            .as_ref()
            .and_then(|copying| copying.program_for([x, y], step, &mut machine.repairs))
            .unwrap_or(usual);
        let trim = apron - program.apron;
        let (x, y) = (&x[trim..columns - trim], &y[trim..rows - trim]);

        machine.start_grid(program, Axes { x, y, z: block.z(0), t: block.time, pixel: step });
        machine.past_calls.are_wanted =
            self.copying.as_ref().is_some_and(|copying| !copying.is_whole(program));
        (program, x.len())
    }

    #[inline]
    pub(crate) fn kernel<T: Stored>(&self) -> Option<&dyn Kernel<Sample = T>> {
        T::kernel(&self.lone)
    }

    #[inline]
    pub(crate) fn shares(&self, samples: usize) -> bool {
        self.parallel && samples >= MIN_PARALLEL && rayon::current_num_threads() > 1
    }

    pub(super) fn side(&self) -> usize {
        if self.program.registers > MANY_REGISTERS { SIDE / 4 } else { SIDE }
    }

    pub(super) fn apron(&self) -> usize {
        self.copying.as_ref().map_or(0, |copying| copying.apron())
    }
}

/// The kernels of the generator whose output, at the plain position, is all that `outputs` is.
fn lone_kernels(builder: &Builder, outputs: &[Id]) -> Option<Kernels> {
    let &[output] = outputs else { return None };
    let (slot, call) = {
        let graph = builder.graph();
        let node = graph.node(output);
        let Op::Output(slot) = node.op else { return None };
        (slot, graph.node(node.inputs[0]).clone())
    };
    let Op::Sample(source) = call.op else { return None };
    (*call.inputs == builder.position(&*source)).then(|| source.kernels(slot))
}

/// Cuts each slice of a grid into bands of `height` rows.
fn bands(grid: &Grid, height: usize) -> impl Iterator<Item = Grid> {
    let [columns, rows, slices] = grid.size;
    (0..slices).flat_map(move |slice| {
        let band = move |top: usize| grid.slice(slice).window(0, top as i64, columns, height.min(rows - top));
        (0..rows).step_by(height).map(band)
    })
}

/// A block's results, inside a margin of `apron` samples.
pub(super) struct Planes<'a> {
    pub(super) channels: Channels<'a>,
    pub(super) stride: usize,
    pub(super) apron: usize,
}

impl Planes<'_> {
    pub(super) fn row_start(&self, row: usize) -> usize {
        (row + self.apron) * self.stride + self.apron
    }
}

/// The running sums of supersampling.
#[derive(Default)]
pub(super) struct Mean([Vec<f64>; 4]);

impl Mean {
    /// Colours are clamped first, and weighted by their alpha so that what is clear adds no tint.
    pub(super) fn over_pixels(
        &mut self,
        sampler: &Sampler,
        machine: &mut Machine,
        block: &Grid,
        context: &Context,
    ) -> Planes<'_> {
        let (count, [columns, rows, _]) = (sampler.supersampling, block.size);
        let is_colour = sampler.program.outputs.len() == 4;
        self.0.iter_mut().for_each(|sums| *sums = vec![0.0; block.len()]);
        let nudge = |index: u32| ((f64::from(index) + 0.5) / f64::from(count) - 0.5) * block.step;
        let shown = |value: f64| if value > 0.0 { value.min(1.0) } else { 0.0 };
        for index in 0..count * count {
            let nudges = [nudge(index % count), nudge(index / count)];
            let (program, stride) = sampler.start_block(machine, &sampler.program, block, nudges);
            let channels = Channels { planes: machine.run(program, context), is_uniform: false };
            let planes = Planes { channels, stride, apron: program.apron };
            for (row, channel) in
                (0..rows).flat_map(|row| (0..sampler.program.outputs.len()).map(move |c| (row, c)))
            {
                let sums = self.0[channel][row * columns..][..columns].iter_mut();
                let values = |channel: usize| &planes.channels.planes[channel][planes.row_start(row)..];
                match channel {
                    _ if !is_colour => sums.zip(values(0)).for_each(|(sum, value)| *sum += value),
                    3 => sums.zip(values(3)).for_each(|(sum, &alpha)| *sum += shown(alpha)),
                    _ => (sums.zip(values(channel)).zip(values(3)))
                        .for_each(|((sum, &value), &alpha)| *sum += shown(value) * shown(alpha)),
                }
            }
        }
        let [colours @ .., alpha] = &mut self.0;
        if is_colour {
            for sums in &mut *colours {
                sums.iter_mut()
                    .zip(&*alpha)
                    .for_each(|(sum, &alpha)| *sum = if alpha > 0.0 { *sum / alpha } else { 0.0 });
            }
        }
        (if is_colour { alpha } else { &mut colours[0] })
            .iter_mut()
            .for_each(|sum| *sum /= f64::from(count * count));
        let channels = Channels { planes: self.0.each_ref().map(Vec::as_slice), is_uniform: false };
        Planes { channels, stride: columns, apron: 0 }
    }
}
