//! The step that runs a generator on a whole block.

use std::mem;

use fractile_fields::Points;
use fractile_fields::engine::{Axes, Context, Samples, are_all_same};
use smallvec::SmallVec;

use super::{Cursor, Machine};
use crate::eval::plane::Plane;
use crate::eval::shape::{Block, Shape};
use crate::graph::{POSITION_INPUTS, Source};

impl Machine {
    /// Runs a generator: on its grid path if the axes are still apart, else on its batch path.
    pub(super) fn sample(&mut self, at: Cursor<'_>, source: &dyn Source, context: &Context) {
        self.run_queue(at);
        let operands = &at.step.operands[..];
        let (&[x, y, z, t, pixel], extras) =
            operands.split_first_chunk::<POSITION_INPUTS>().expect("a position");
        let joint = self.joint_shape(operands);
        let runs = |x_shape: Shape, y_shape: Shape| {
            self.shape(x).is_within(x_shape)
                && self.shape(y).is_within(y_shape)
                && self.joint_shape(&[z, t]) == Shape::Uniform
        };
        let upright = !matches!(joint, Shape::Uniform | Shape::Packed(_)) && runs(Shape::Across, Shape::Down);
        let turned =
            !upright && joint == Shape::Full && extras.is_empty() && runs(Shape::Down, Shape::Across);
        // The grid path is so much faster that it fills the whole block even in a rare branch.
        let shape = if upright || turned { joint } else { self.result_shape(at, operands) };
        let [x_shape, y_shape] = match shape {
            Shape::Across if upright => [shape, Shape::Uniform],
            Shape::Down if upright => [Shape::Uniform, shape],
            _ if upright => [Shape::Across, Shape::Down],
            _ if turned => [Shape::Down, Shape::Across],
            _ => [shape; 2],
        };
        self.prepare_all(at, &operands[2..], shape);
        self.prepare_slice(x, x_shape, 0);
        self.prepare_slice(y, y_shape, 1);
        let may_copy =
            self.past_calls.are_wanted && !(upright || turned) && shape == Shape::Full && extras.is_empty();
        let mut past_calls = may_copy.then(|| mem::take(&mut self.past_calls));
        self.produce(at, shape, |this, out| {
            let (x, y) = (this.slice(x, x_shape, 0), this.slice(y, y_shape, 1));
            let [z, t, pixel] = [z, t, pixel].map(|operand| this.values(operand, shape));
            let samples = if upright || turned {
                Samples::Axes(Axes { x, y, z: z.get(0), t: t.get(0), pixel: pixel.get(0) })
            } else {
                let mut points = Points::new(x, y).pixel(pixel.get(0));
                (points.z, points.t) = (z, t);
                if let Some(past_calls) = &mut past_calls {
                    return past_calls.fill(source, points, this.block.columns, out, context);
                }
                Samples::Points(points)
            };
            let extras: SmallVec<[_; 8]> = extras.iter().map(|&extra| this.values(extra, shape)).collect();
            source.fill(samples, &extras, out, context);
        });
        if let Some(past_calls) = past_calls {
            self.past_calls = past_calls;
        }
        for result in &at.step.results {
            let register = &mut self.registers[result.register];
            // A block often lies inside one region, and then all that follows from its members is computed once.
            if are_all_same(register.stored()) {
                register.set_uniform(register.stored()[0]);
            } else if turned {
                transpose(&mut register.plane, self.block, &mut self.stand_ins[0].plane);
            }
        }
    }
}

/// Turns a plane that is stored column by column into one that is stored row by row.
fn transpose(plane: &mut Plane, Block { columns, rows }: Block, spare: &mut Plane) {
    let turned = plane.values();
    for (row, out) in spare.resize(turned.len()).chunks_exact_mut(columns).enumerate() {
        out.iter_mut().zip(turned[row..].iter().step_by(rows)).for_each(|(out, value)| *out = *value);
    }
    mem::swap(plane, spare);
}
