//! A field's graph as one WGSL function, a line for each node.

use std::fmt::Write;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::module::Module;
use crate::graph::{Graph, Id, Input, Node, Op};
use crate::wgsl::{Arguments, Far, Lattice, NoShader, Origin, Type, text};
use crate::{Field, FieldKind, limits};

/// How a node's value is written.
#[derive(Clone, Debug)]
pub(super) struct Operand {
    pub(super) text: String,
    pub(super) of: Type,
    /// What is still to be added to it.
    pub(super) far: Far,
    pub(super) constant: Option<f64>,
    pub(super) may_be_nan: bool,
}

impl Operand {
    pub(super) fn new(text: impl Into<String>, of: Type) -> Self {
        Self { text: text.into(), of, far: Far::NONE, constant: None, may_be_nan: false }
    }

    pub(super) fn or_nan(self, may_be_nan: bool) -> Self {
        Self { may_be_nan: self.may_be_nan || may_be_nan, ..self }
    }

    fn constant(value: f64) -> Self {
        let of = if value.fract() == 0.0 { Type::Whole } else { Type::Number };
        Self { constant: Some(value), ..Self::new(text::float(value), of) }.or_nan(value.is_nan())
    }

    pub(super) fn is_whole(&self) -> bool {
        self.of != Type::Number
    }

    pub(super) fn truth(&self) -> String {
        match self.of {
            Type::Truth => self.text.clone(),
            Type::Id => format!("any({} != vec2(0u))", self.text),
            Type::Number | Type::Whole => format!("is_true({})", self.text),
        }
    }
}

pub(super) struct Body<'b> {
    module: &'b mut Module,
    graph: &'b Graph,
    values: FxHashMap<Id, Operand>,
    /// Each call's instance, and what is left out of its position.
    calls: FxHashMap<Id, (usize, [Far; 3])>,
    lines: String,
    count: usize,
}

impl<'b> Body<'b> {
    /// An error says why there is no such function.
    pub(super) fn write(module: &'b mut Module, field: &'b Field, name: &str) -> Result<String, String> {
        let (graph, outputs) = field.graph();
        let order = graph.reachable(outputs, |_, node| operands(node));
        if order.len() > limits::SHADER_OPERATIONS {
            return Err(NoShader(format!("more than {} operations", limits::SHADER_OPERATIONS)).explain());
        }
        let (values, calls, lines) = Default::default();
        let mut body = Self { module, graph, values, calls, lines, count: 0 };
        for group in schedule(graph, &order) {
            body.group(&group)?;
        }
        let outputs: Vec<Operand> = outputs.iter().map(|output| body.values[output].clone()).collect();
        let (result, value) = match field.kind() {
            FieldKind::Id | FieldKind::Regions => ("vec2<u32>", body.id(&outputs[0])?),
            FieldKind::Colour => ("vec4<f32>", format!("vec4({})", body.numbers(&outputs)?)),
            FieldKind::Number => ("f32", body.number(&outputs[0])?),
        };
        Ok(format!(
            "fn {name}(p: vec3<f32>, t: f32, pixel: f32) -> {result} {{\n{}    return {value};\n}}",
            body.lines
        ))
    }

    /// Drivers write out every call in full, and take minutes over a few dozen. So the calls of one generator,
    /// such as the five of a `hillshade`, are made by one loop.
    fn group(&mut self, group: &[Id]) -> Result<(), String> {
        let first = self.graph.node(group[0]);
        if let (Op::Sample(source), [_, _, ..]) = (&first.op, group) {
            let instance = self.module.instance(&first.op, || source.shader())?;
            if let Arguments::Lattice(lattice) =
                &Arc::clone(&self.module.instances[instance].shader).arguments
            {
                return self.repeated_call(group, instance, lattice);
            }
        }
        for &id in group {
            let value = self.node(id)?;
            self.values.insert(id, value);
        }
        Ok(())
    }

    fn repeated_call(&mut self, group: &[Id], instance: usize, lattice: &Lattice) -> Result<(), String> {
        self.count += 1;
        let (results, positions, count) =
            (format!("v{}", self.count), format!("v_positions_{}", self.count), group.len());
        let _ = writeln!(self.lines, "    var {positions}: array<vec3<f32>, {count}>;");
        let mut fars = Vec::new();
        for (index, &id) in group.iter().enumerate() {
            let inputs = self.inputs(id);
            let (position, far) = self.position(lattice, &inputs)?;
            let _ = writeln!(self.lines, "    {positions}[{index}] = {position};");
            self.values.insert(id, result(format!("{results}[{index}]"), &inputs));
            self.calls.insert(id, (instance, far));
            fars.push(far);
        }
        let moment = self.numbers(&self.inputs(group[0])[3..])?;
        let slot = self
            .slots(lattice, &fars)
            .map(|(first, each)| format!(", {first} + {each} * call"))
            .unwrap_or_default();
        let of = lattice.returns;
        let name = &self.module.instances[instance].name;
        let _ = writeln!(
            self.lines,
            "    var {results}: array<{of}, {count}>;\n    for (var call = 0; call < {count}; call++) {{\n        \
             {results}[call] = {name}_sample({positions}[call], {moment}{slot});\n    }}"
        );
        Ok(())
    }

    fn inputs(&self, id: Id) -> Vec<Operand> {
        operands(self.graph.node(id)).iter().map(|input| self.values[input].clone()).collect()
    }

    fn node(&mut self, id: Id) -> Result<Operand, String> {
        let (node, inputs) = (self.graph.node(id), self.inputs(id));
        let mut value = match &node.op {
            &Op::Constant(bits) => return Ok(Operand::constant(f64::from_bits(bits))),
            &Op::Input(input) => return Ok(self.input(input)),
            Op::Within(_) | Op::Estimate | Op::Shift(_) => return Ok(inputs[0].clone()),
            Op::Choose if inputs.len() == 1 => return Ok(inputs[0].clone()),
            &Op::Output(slot) => return self.output(node.inputs[0], slot),
            Op::Choose => self.choose(&inputs[0], &inputs[1], &inputs[2])?,
            &Op::Unary(op) => self.unary(op, &inputs[0])?,
            &Op::Binary(op) => self.binary(op, &inputs[0], &inputs[1])?,
            Op::Sample(source) => match source.param() {
                Some(index) => {
                    self.module.used_params.insert(index);
                    return Ok(Operand::new(&self.module.params[index], Type::Number));
                }
                None => {
                    let instance = self.module.instance(&node.op, || source.shader())?;
                    self.call(id, instance, &inputs)?
                }
            },
            Op::Lookup(table) => {
                let instance = self.module.instance(&node.op, || table.shader())?;
                self.call(id, instance, &inputs)?
            }
        };
        // No other name ends in a bare number, so these collide with nothing.
        self.count += 1;
        let label = self.module.labels.get(&id).map(|label| format!("_{label}_")).unwrap_or_default();
        let name = format!("v{label}{}", self.count);
        let _ = writeln!(self.lines, "    let {name} = {};", value.text);
        value.text = name;
        Ok(value)
    }

    fn input(&self, input: Input) -> Operand {
        let text = ["p.x", "p.y", "p.z", "t", "pixel", "0.0"][input as usize];
        let is_anchored = self.module.origins.is_some() && matches!(input, Input::X | Input::Y | Input::Z);
        Operand {
            far: if is_anchored { Far::axis(input as usize) } else { Far::NONE },
            ..Operand::new(text, Type::Number)
        }
    }

    fn call(&mut self, id: Id, instance: usize, inputs: &[Operand]) -> Result<Operand, String> {
        let shader = Arc::clone(&self.module.instances[instance].shader);
        let mut far = [Far::NONE; 3];
        let arguments = match &shader.arguments {
            Arguments::Lattice(lattice) => {
                let position;
                (position, far) = self.position(lattice, inputs)?;
                let slot =
                    self.slots(lattice, &[far]).map(|(first, _)| format!(", {first}")).unwrap_or_default();
                format!("{position}, {}{slot}", self.numbers(&inputs[3..])?)
            }
            Arguments::Inputs(lists) => {
                let arguments = lists.iter().map(|list| self.vector(list, inputs));
                arguments.collect::<Result<Vec<_>, _>>()?.join(", ")
            }
            Arguments::Bits => self.bits(&inputs[0])?,
        };
        self.calls.insert(id, (instance, far));
        let call = format!("{}_{}({arguments})", self.module.instances[instance].name, shader.function);
        Ok(result(call, inputs))
    }

    /// The inputs that `list` picks, as one argument.
    fn vector(&mut self, list: &[usize], inputs: &[Operand]) -> Result<String, String> {
        let pick = |&index: &usize| inputs.get(index).cloned().unwrap_or_else(|| Operand::constant(0.0));
        let numbers = self.numbers(&list.iter().map(pick).collect::<Vec<_>>())?;
        Ok(if list.len() == 1 { numbers } else { format!("vec{}({numbers})", list.len()) })
    }

    /// The bits that the CPU has for a whole number.
    fn bits(&mut self, operand: &Operand) -> Result<String, String> {
        match operand.of {
            Type::Id => Ok(format!("id_bits({})", operand.text)),
            Type::Whole | Type::Truth => Ok(format!("number_bits({})", self.number(operand)?)),
            Type::Number => {
                Err("it takes the `hash` of a number that may have a fraction, whose last bits differ on a \
                                 GPU; round that with `floor`"
                    .to_owned())
            }
        }
    }

    /// A call's position, and what is left out of it.
    fn position(&mut self, lattice: &Lattice, inputs: &[Operand]) -> Result<(String, [Far; 3]), String> {
        let is_anchored = self.module.origins.is_some() && lattice.is_endless;
        let (mut position, mut far) = (["0.0"; 3].map(str::to_owned), [Far::NONE; 3]);
        for (axis, input) in inputs.iter().enumerate().take(lattice.plan.dims) {
            match input.constant {
                Some(constant) if is_anchored && constant.is_finite() => far[axis] = Far::constant(constant),
                _ if is_anchored => (position[axis], far[axis]) = (self.near(input)?, input.far),
                _ => position[axis] = self.number(input)?,
            }
        }
        Ok((format!("vec3({})", position.join(", ")), far))
    }

    /// In a tile's shader, adds the origins of some calls. Gives the first one's slot, and how many each has.
    fn slots(&mut self, lattice: &Lattice, calls: &[[Far; 3]]) -> Option<(usize, usize)> {
        let origins = self.module.origins.as_mut()?;
        let first = origins.len();
        origins.extend(calls.iter().flat_map(|&far| lattice.origins(far)));
        Some((first, (origins.len() - first) / calls.len()))
    }

    /// One result of a call. Its instance is told, so that it leaves out the work that no result needs.
    fn output(&mut self, call: Id, slot: usize) -> Result<Operand, String> {
        let whole = self.values[&call].clone();
        let Some(&(instance, far)) = self.calls.get(&call) else { return Ok(whole) };
        let instance = &mut self.module.instances[instance];
        let output = instance.shader.outputs[slot].as_ref().map_err(NoShader::explain)?;
        for flag in output.flags {
            instance.template.flag(flag, true);
        }
        let mut text = whole.text;
        if let Some(member) = output.member {
            text = format!("{text}.{member}");
        }
        if let Some(conversion) = output.conversion {
            text = format!("{conversion}({text})");
        }
        Ok(Operand {
            far: output.coordinate.map_or(Far::NONE, |axis| far[axis]),
            may_be_nan: output.may_be_nan.unwrap_or(whole.may_be_nan),
            ..Operand::new(text, output.of)
        })
    }

    /// The operand as an f32, without its far part.
    pub(super) fn near(&self, operand: &Operand) -> Result<String, String> {
        match operand.of {
            Type::Number | Type::Whole => Ok(operand.text.clone()),
            Type::Truth => Ok(format!("f32({})", operand.text)),
            Type::Id => Err(
                "it does arithmetic on an `.id`, which has more bits than a GPU's numbers; use `.random`, \
                             `hash(id)` or `id % n`"
                    .to_owned(),
            ),
        }
    }

    /// The operand as an f32, give or take whole multiples of `period` unless that is 0.
    pub(super) fn reduced(&mut self, operand: &Operand, period: f64) -> Result<String, String> {
        let near = self.near(operand)?;
        let Some(origins) = self.module.origins.as_mut().filter(|_| operand.far != Far::NONE) else {
            return Ok(near);
        };
        origins.push(Origin::plain([operand.far; 3], period));
        Ok(format!("(tile_origin({}).fraction.x + {near})", origins.len() - 1))
    }

    pub(super) fn number(&mut self, operand: &Operand) -> Result<String, String> {
        self.reduced(operand, 0.0)
    }

    fn numbers(&mut self, operands: &[Operand]) -> Result<String, String> {
        Ok(operands.iter().map(|operand| self.number(operand)).collect::<Result<Vec<_>, _>>()?.join(", "))
    }

    /// A whole operand as the two words of an id.
    pub(super) fn id(&mut self, operand: &Operand) -> Result<String, String> {
        Ok(match (operand.of, operand.constant) {
            (Type::Id, _) => operand.text.clone(),
            (_, Some(id)) => format!("vec2({}u, {}u)", id as i64 as u32, (id as i64 >> 32) as u32),
            _ => format!("number_to_id({})", self.number(operand)?),
        })
    }
}

fn result(text: String, inputs: &[Operand]) -> Operand {
    Operand::new(text, Type::Number).or_nan(inputs.iter().any(|input| input.may_be_nan))
}

/// `order` in groups, inputs first. A group is one node, or calls that differ only in position and wait for no other of it.
fn schedule(graph: &Graph, order: &[Id]) -> Vec<Vec<Id>> {
    // Calls are made in odd rounds, and all else in even ones.
    let mut rounds: FxHashMap<Id, usize> = FxHashMap::default();
    let (mut groups, mut indices) = (Vec::<Vec<Id>>::new(), FxHashMap::default());
    for &id in order {
        let node = graph.node(id);
        let ready = operands(node).iter().map(|input| rounds[input].next_multiple_of(2)).max().unwrap_or(0);
        let is_call = matches!(&node.op, Op::Sample(source) if source.param().is_none());
        rounds.insert(id, ready + usize::from(is_call));
        let index = if is_call {
            *indices.entry((ready, &node.op, &node.inputs[3..])).or_insert(groups.len())
        } else {
            groups.len()
        };
        groups.resize(groups.len().max(index + 1), Vec::new());
        groups[index].push(id);
    }
    groups.sort_by_key(|group| rounds[&group[0]]);
    groups
}

/// What a node is computed from where there are no neighbouring samples to copy.
fn operands(node: &Node) -> &[Id] {
    if node.op == Op::Choose && node.inputs[0] == Input::Regular.id() {
        &node.inputs[2..]
    } else {
        node.operands()
    }
}
