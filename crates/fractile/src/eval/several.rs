//! Filling several buffers from one run of a program, in any layout.
//!
//! The program's outputs are the channels of each buffer's field in turn. All lengths and types have been checked.

use fractile_fields::engine::{Context, Values};
use fractile_fields::{Grid, Points};

use super::buffer::{Buffer, Channels, Run};
use super::sampler::{MIN_PARALLEL, Mean, Planes};
use super::{Machine, Program, Sampler, Shape, Work};
use crate::Layout;
use crate::graph::Input;
use crate::threads::for_each_task;

/// Each thread gets about this many tasks, so that one slow task does not hold up the rest.
const TASKS_A_THREAD: usize = 4;

impl Sampler {
    pub(crate) fn batch_into(&self, points: Points<'_>, out: &mut [Buffer<'_>], context: &Context) {
        if !self.shares(points.len()) {
            return self.fill_batch(points, out, context);
        }
        let len = task_len(points.len());
        let parts =
            (0..points.len()).step_by(len).map(|start| points.slice(start..points.len().min(start + len)));
        share(&mut parts.map(Part::Points), out, &|part, out| self.fill_part(part, out, context));
    }

    pub(crate) fn grid_into(&self, grid: &Grid, layout: Layout, out: &mut [Buffer<'_>], context: &Context) {
        if !self.shares(grid.len().saturating_mul(self.supersampling.pow(2) as usize)) {
            return self.fill_grid(grid, layout, out, context);
        }
        let mut parts = layout.pieces(*grid, task_len(grid.len())).map(|piece| Part::Grid(piece, layout));
        share(&mut parts, out, &|part, out| self.fill_part(part, out, context));
    }

    fn fill_part(&self, part: Part<'_>, out: &mut [Buffer<'_>], context: &Context) {
        match part {
            Part::Points(points) => self.fill_batch(points, out, context),
            Part::Grid(grid, layout) => self.fill_grid(&grid, layout, out, context),
        }
    }

    fn fill_batch(&self, points: Points<'_>, out: &mut [Buffer<'_>], context: &Context) {
        let most = self.side() * self.side();
        Machine::with(|machine| {
            for first in (0..points.len()).step_by(most).take_while(|_| !context.should_stop()) {
                let len = most.min(points.len() - first);
                machine.start_batch(&self.program, points.slice(first..first + len));
                machine.execute(&self.program, 0, context);
                let run = Run { start: 0, len, first: first.cast_signed(), stride: 1 };
                for_each_field(&self.program, machine, out, &mut |buffer, channels| {
                    buffer.store(&channels, run);
                });
            }
        });
    }

    fn fill_grid(&self, grid: &Grid, layout: Layout, out: &mut [Buffer<'_>], context: &Context) {
        if grid.is_empty() {
            return;
        }
        let ([columns, rows, slices], side) = (grid.size, self.side() - 2 * self.apron());
        let (origin, strides) = layout.strides(grid.size);
        let slicing = self.slicing.as_deref().filter(|_| slices > 1);
        Machine::with(|machine| {
            let mut mean = Mean::default();
            for top in (0..rows).step_by(side) {
                for left in (0..columns).step_by(side) {
                    for slice in 0..slices {
                        if context.should_stop() {
                            return;
                        }
                        let [width, height] = [side.min(columns - left), side.min(rows - top)];
                        let block = grid.slice(slice).window(left as i64, top as i64, width, height);
                        let steps = [left, top, slice].into_iter().zip(strides);
                        let first =
                            origin + steps.map(|(count, stride)| count.cast_signed() * stride).sum::<isize>();
                        let place = Place { size: [width, height], first, strides };
                        // Only a lone field can be supersampled.
                        if self.supersampling > 1 {
                            place.store(&mean.over_pixels(self, machine, &block, context), &mut out[0]);
                        } else {
                            let (program, stride) =
                                self.execute_slice(machine, slicing, &block, slice, context);
                            for_each_field(program, machine, out, &mut |buffer, channels| {
                                place.store(&Planes { channels, stride, apron: program.apron }, buffer);
                            });
                        }
                        self.counter.count(Work::Samples(block.len()));
                    }
                }
            }
        });
    }

    /// Runs a block that is this `slice` of a stack of blocks. Gives the program that ran, and the stride of its outputs.
    pub(super) fn execute_slice<'s>(
        &'s self,
        machine: &mut Machine,
        slicing: Option<&'s Program>,
        block: &Grid,
        slice: usize,
        context: &Context,
    ) -> (&'s Program, usize) {
        if let Some(program) = slicing.filter(|_| slice > 0) {
            machine.set_input(Input::Z as usize, Shape::Uniform, Values::Same(block.z(0)));
            machine.execute(program, program.first_slice_step, context);
            return (program, block.size[0]);
        }
        let (program, stride) = self.start_block(machine, slicing.unwrap_or(&self.program), block, [0.0; 2]);
        machine.execute(program, 0, context);
        (program, stride)
    }
}

/// Visits each buffer with the channels that the machine has just computed for it.
fn for_each_field(
    program: &Program,
    machine: &mut Machine,
    out: &mut [Buffer<'_>],
    visit: &mut dyn FnMut(&mut Buffer<'_>, Channels<'_>),
) {
    let mut first = 0;
    for buffer in out {
        let outputs = &program.outputs[first..][..buffer.channels()];
        visit(buffer, machine.channels(outputs));
        first += outputs.len();
    }
}

/// Where a block's samples go in a buffer.
#[derive(Clone, Copy)]
struct Place {
    size: [usize; 2],
    first: isize,
    strides: [isize; 3],
}

impl Place {
    fn store(self, planes: &Planes<'_>, buffer: &mut Buffer<'_>) {
        let Self { size: [width, height], first, strides: [across, down, _] } = self;
        if planes.apron == 0 && [across, down] == [1, width.cast_signed()] {
            return buffer.store(&planes.channels, Run { start: 0, len: width * height, first, stride: 1 });
        }
        for row in 0..height {
            let first = first + row.cast_signed() * down;
            buffer.store(
                &planes.channels,
                Run { start: planes.row_start(row), len: width, first, stride: across },
            );
        }
    }
}

/// The samples of one task, which follow one another in every buffer.
enum Part<'p> {
    Points(Points<'p>),
    Grid(Grid, Layout),
}

/// How many of these samples one task gets.
pub(crate) fn task_len(samples: usize) -> usize {
    (samples / (TASKS_A_THREAD * rayon::current_num_threads())).max(MIN_PARALLEL / 2)
}

/// Gives each part its stretch of every buffer, and fills the parts on the current pool.
fn share<'p>(
    parts: &mut dyn Iterator<Item = Part<'p>>,
    out: &mut [Buffer<'_>],
    fill: &(dyn Fn(Part<'p>, &mut [Buffer<'_>]) + Sync),
) {
    let mut rest: Vec<Buffer<'_>> = out.iter_mut().map(Buffer::reborrow).collect();
    let tasks = parts.map(|part| {
        let len = match &part {
            Part::Points(points) => points.len(),
            Part::Grid(grid, _) => grid.len(),
        };
        (part, rest.iter_mut().map(|buffer| buffer.split_off_front(len)).collect::<Vec<_>>())
    });
    for_each_task(tasks, |(part, mut out)| fill(part, &mut out));
}
