//! Calls of generators and tables.

use std::sync::Arc;

use super::body::Body;
use super::code::{Code, float_type};
use super::operand::Operand;
use crate::graph::{Id, Input, Op, POSITION_INPUTS};
use crate::wgsl::{Arguments, Far, Lattice, NoShader, Shader, Type};

/// A call of a generator on a lattice.
#[derive(Clone, Copy, Default)]
pub(super) struct GeneratorCall {
    /// What is left out of its position.
    far: [Far; 3],
    /// Whether it gives only its first output.
    is_plain: bool,
}

/// The type of a call's whole result, where that matters.
fn result_type(shader: &Shader) -> Type {
    if shader.returns.starts_with(char::is_uppercase) { Type::Struct(shader.returns) } else { Type::Number }
}

impl Body<'_, '_> {
    fn instance(&mut self, id: Id) -> Result<usize, String> {
        self.writer.module.instance(&self.graph.node(id).op, self.graph.outline())
    }

    pub(super) fn call_generator(&mut self, id: Id) -> Result<Operand, String> {
        let node = self.graph.node(id);
        if let Op::Sample(source) = &node.op
            && let Some(index) = source.param()
        {
            self.writer.module.used_params.insert(index);
            return Ok(Operand::new(self.codes.name(&self.writer.module.params[index]), Type::Number));
        }
        let (instance, inputs) = (self.instance(id)?, self.operands(&node.inputs)?);
        let shader = Arc::clone(&self.writer.module.instances[instance].shader);
        let arguments: Vec<Code> = match &shader.arguments {
            Arguments::Lattice(lattice) => {
                self.call_on_lattice(&[id], instance, lattice)?;
                return Ok(self.values[&id]);
            }
            Arguments::Inputs(lists) => {
                lists.iter().map(|list| self.picked(list, &inputs)).collect::<Result<_, _>>()?
            }
            Arguments::Bits => {
                let numbers =
                    if matches!(node.op, Op::Sample(_)) { &inputs[POSITION_INPUTS..] } else { &inputs };
                numbers.iter().map(|number| self.bits(number)).collect::<Result<_, _>>()?
            }
        };
        let function = self.writer.module.described_entry_point(instance);
        Ok(Operand::new(self.codes.call(function, &arguments), result_type(&shader)).after(&inputs))
    }

    /// Makes calls that differ only in their position in one loop, if their generator is on a lattice.
    pub(super) fn call_generator_in_loop(&mut self, calls: &[Id]) -> Result<(), String> {
        let instance = self.instance(calls[0])?;
        match &Arc::clone(&self.writer.module.instances[instance].shader).arguments {
            Arguments::Lattice(lattice) => self.call_on_lattice(calls, instance, lattice),
            _ => Ok(()),
        }
    }

    fn call_on_lattice(&mut self, calls: &[Id], instance: usize, lattice: &Lattice) -> Result<(), String> {
        let shader = Arc::clone(&self.writer.module.instances[instance].shader);
        let (mut inputs, mut positions, mut fars) = (Vec::new(), Vec::new(), Vec::new());
        for &id in calls {
            inputs.push(self.operands(&self.graph.node(id).inputs)?);
            let (position, far) = self.position(lattice, &inputs[inputs.len() - 1])?;
            positions.push(position);
            fars.push(far);
        }
        let mut shared = Vec::new();
        for input in self.writer.module.instances[instance].moment.clone() {
            shared.push(self.number(&inputs[0][input as usize])?);
        }
        if let Some((first, each)) = self.slots(lattice, &fars) {
            shared.push(self.codes.name(if calls.len() == 1 {
                first.to_string()
            } else {
                format!("{first} + {each} * call")
            }));
        }
        let is_plain =
            shader.returns == "vec4<f32>" && !calls.iter().any(|id| self.read_in_full.contains(id));
        let function = self.writer.module.wrapper(instance, is_plain);
        let codes = match positions[..] {
            [only] => vec![self.codes.call(function, &[&[only][..], &shared].concat())],
            _ => {
                let types =
                    [float_type(lattice.plan.dims), if is_plain { "f32" } else { shader.returns }.to_owned()];
                self.codes.calls_in_loop(function, &positions, &shared, types)
            }
        };
        for (index, &id) in calls.iter().enumerate() {
            self.values.insert(id, Operand::new(codes[index], result_type(&shader)).after(&inputs[index]));
            self.generator_calls.insert(id, GeneratorCall { far: fars[index], is_plain });
        }
        Ok(())
    }

    /// The inputs that `list` picks, as one argument.
    fn picked(&mut self, list: &[usize], inputs: &[Operand]) -> Result<Code, String> {
        let lanes: Vec<Operand> = list
            .iter()
            .map(|&index| inputs.get(index).copied().unwrap_or_else(|| self.constant(0.0)))
            .collect();
        self.vector(&lanes)
    }

    /// The bits that the CPU has for a whole number.
    fn bits(&mut self, operand: &Operand) -> Result<Code, String> {
        match (operand.traits.of, operand.constant) {
            (_, Some(constant)) => {
                let bits = (constant + 0.0).to_bits();
                Ok(self.codes.literal(format!("vec2({}u, {}u)", bits as u32, bits >> 32)))
            }
            (Type::Id, _) => Ok(self.codes.call("id_bits", &[operand.code])),
            (Type::Whole | Type::Truth, _) => {
                self.number(operand).map(|number| self.codes.call("number_bits", &[number]))
            }
            (Type::Number | Type::Struct(_), _) => {
                Err("it takes the `hash` of a number that may have a fraction, whose last bits differ on a \
                                      GPU; round that with `floor`"
                    .to_owned())
            }
        }
    }

    /// A call's position, and what is left out of it.
    fn position(&mut self, lattice: &Lattice, inputs: &[Operand]) -> Result<(Code, [Far; 3]), String> {
        let is_anchored = self.writer.module.origins.is_some() && lattice.is_endless;
        let (mut position, mut far) = (Vec::new(), [Far::NONE; 3]);
        for (axis, input) in inputs.iter().enumerate().take(lattice.plan.dims) {
            let near;
            (near, far[axis]) = match input.constant {
                Some(constant) if is_anchored && constant.is_finite() => {
                    (self.constant(0.0).code, Far::constant(constant))
                }
                _ if is_anchored => (self.near(input)?, input.far),
                _ => (self.number(input)?, Far::NONE),
            };
            position.push(near);
        }
        Ok((self.codes.vector(&position), far))
    }

    /// In a tile's shader, adds the origins of some calls. Gives the first one's slot, and how many each has.
    fn slots(&mut self, lattice: &Lattice, calls: &[[Far; 3]]) -> Option<(usize, usize)> {
        let origins = self.writer.module.origins.as_mut()?;
        let first = origins.len();
        origins.extend(calls.iter().flat_map(|&far| lattice.origins(far)));
        Some((first, (origins.len() - first) / calls.len()))
    }

    /// One result of a call. Its instance is told, so that it leaves out the work that no result needs.
    pub(super) fn output(&mut self, id: Id, slot: usize) -> Result<Operand, String> {
        // An earlier definition may have needed only the first output.
        if slot > 0 && self.generator_calls.get(&id).is_some_and(|call| call.is_plain) {
            self.call_generator(id)?;
        }
        let whole = self.values[&id];
        let GeneratorCall { far, is_plain } = self.generator_calls.get(&id).copied().unwrap_or_default();
        if is_plain || matches!(&self.graph.node(id).op, Op::Sample(source) if source.param().is_some()) {
            return Ok(whole);
        }
        let instance = self.instance(id)?;
        let shader = Arc::clone(&self.writer.module.instances[instance].shader);
        let output = shader.outputs[slot].as_ref().map_err(NoShader::explain)?;
        self.writer.module.set_flags(instance, output.flags);
        let mut code = whole.code;
        for (depth, member) in output.member.into_iter().flat_map(|path| path.split('.')).enumerate() {
            // A function returns a vector of four. A struct's vectors are positions.
            code = match ["x", "y", "z", "w"].iter().position(|&lane| lane == member) {
                Some(lane) => self.codes.lane(code, if depth == 0 { 4 } else { 3 }, lane),
                None => self.codes.member(code, member),
            };
        }
        if let Some(conversion) = output.conversion {
            code = self.codes.call(conversion, &[code]);
        }
        let far = output.coordinate.map_or(Far::NONE, |axis| far[axis]);
        Ok(Operand {
            far,
            ..Operand::new(code, output.of).or_nan(output.may_be_nan.unwrap_or(whole.traits.may_be_nan))
        })
    }
}

/// Which of t and pixel a generator is passed.
pub(super) fn moment(op: &Op) -> Vec<Input> {
    [Input::T, Input::Pixel]
        .into_iter()
        .filter(|&input| matches!(op, Op::Sample(source) if source.reads(input)))
        .collect()
}
