//! `.blend`: a field averaged over the regions near each point.

use std::cell::RefCell;
use std::f64::consts::SQRT_2;
use std::sync::Arc;

use fractile_fields::BlendLayers;
use fractile_fields::engine::{Samples, Values};
use rustc_hash::FxHashSet;

use super::{Base, Cells, Member, RegionGenerator};
use crate::eval::{Block, Machine, Program, Shape};
use crate::functions::{Accepts, Call, Function, Parameter, Problem, Receiver, Value};
use crate::graph::{Builder, Graph, Id, Input, Interval, Op, Outputs, Shared, Source, Term, Twin};
use crate::limits;

/// The members that tell regions apart, in the order of a generator's results.
const BOUND: [Member; 5] = [Member::Id, Member::Random, Member::SiteX, Member::SiteY, Member::SiteZ];

pub(in crate::functions) const FUNCTIONS: &[Function] = &[Function::new(
    ".blend",
    "Averages `f` over the regions nearby, so that it has no cliff or crease at a border, nor where three regions meet. \
     `f` is worked out once for each, with `.id`, `.random`, `.site_x`, `.site_y` and `.column` of these regions standing for \
     that region's, also where `.at` or shading reads them elsewhere. The weights sum to 1.",
    blend,
)
.of(Receiver::Regions)
.takes(&[
    Parameter::new("f", Accepts::NumberOrColour, "What differs from region to region."),
    Parameter::new("width", Accepts::Positive, "Farther than this from any border, the result is plain `f`."),
])
.giving("a number or a colour")
.as_in("r = partition(200)\nr.blend(r.random * perlin(40), width: 40)")];

fn blend(call: &Call<'_>) -> Result<Value, Problem> {
    let (regions, width, graph) = (call.regions(), call.constant("width"), call.graph);
    let f = match call.value("f") {
        Value::Colour(channels) => channels.to_vec(),
        _ => vec![call.number("f").id],
    };
    let blended = match &regions.base {
        Base::Cells(cells) => over_cells(graph, cells, &f, width)?,
        Base::Classes { id, .. } => over_classes(graph.term(*id), &f, width),
    };
    let masked: Vec<Id> =
        blended.into_iter().map(|node| regions.masked(Member::Random, graph.term(node)).id).collect();
    Ok(masked[..].try_into().map_or(Value::Number(masked[0]), Value::Colour))
}

/// Splits `f` into what depends on the region, which becomes a program that runs once for each
/// region nearby, and what does not, which is computed once and handed in.
fn over_cells(builder: &Builder, cells: &Cells, f: &[Id], width: f64) -> Result<Vec<Id>, Problem> {
    cells.generator.kernel().check_blend_width(width)?;
    // A neighbouring sample is bound to other regions, so nothing may be copied from it.
    let no_shifts = [(Input::Regular.id(), builder.number(0.0).id)];
    let f = builder.edit(|graph| graph.substitute(f, &no_shifts));

    let own = BOUND.map(|member| cells.member(builder, member).id);
    let Split { bound, members, dependent, extras } = builder.edit(|graph| split(graph, &f, cells, &own));
    let averaged: Vec<Id> = f.iter().copied().filter(|node| dependent.contains(node)).collect();
    if averaged.is_empty() && reads_another_level(&builder.graph(), &f, cells) {
        let problem = Problem::new("`f` reads another level than the one that it is blended over");
        return Err(problem.help("call `.blend` on the level whose members `f` uses".to_owned()));
    }
    if averaged.is_empty() || builder.graph().is_exhausted() {
        return Ok(f);
    }
    let program = Program::compile(&builder.graph(), &[&bound[..], &extras].concat(), &averaged);
    if program.nesting() >= limits::BLEND_NESTING {
        return Err(Problem::new(format!("blends are nested more than {} deep", limits::BLEND_NESTING)));
    }
    let ranges = averaged.iter().map(|&node| builder.graph().range(node)).collect();
    let (generator, nesting) = (cells.generator.clone(), program.nesting() + 1);
    let source = Blend { generator, width, program, members, ranges, nesting };
    let (source, inputs) = (Shared::<dyn Source>(Arc::new(source)), [&cells.position[..], &extras].concat());
    let result = |node| {
        averaged
            .iter()
            .position(|&other| other == node)
            .map_or(node, |slot| builder.sample(&source, &inputs, slot).id)
    };
    Ok(f.into_iter().map(result).collect())
}

struct Split {
    /// The nodes that stand for a nearby region's members, and the place of each in [`BOUND`].
    bound: Vec<Id>,
    members: Vec<usize>,
    /// Those, and the nodes that depend on them.
    dependent: FxHashSet<Id>,
    /// The other values that those use.
    extras: Vec<Id>,
}

/// The place in [`BOUND`] of a node that is a member of a generator that `is_meant`, at any position.
fn member_of(graph: &Graph, id: Id, is_meant: impl Fn(&Shared<dyn Source>) -> bool) -> Option<usize> {
    let node = graph.node(id);
    let Op::Output(slot) = node.op else { return None };
    let is_member = matches!(&graph.node(node.inputs[0]).op, Op::Sample(source) if is_meant(source));
    (is_member && slot < BOUND.len()).then_some(slot)
}

fn split(graph: &mut Graph, f: &[Id], cells: &Cells, own: &[Id]) -> Split {
    let order = graph.reachable(f, |id, node| if own.contains(&id) { &[] } else { node.operands() });
    graph.charge(4 * order.len());
    let generator = Shared::<dyn Source>(cells.generator.0.clone());
    let (bound, members, dependent, extras) = Default::default();
    let mut split = Split { bound, members, dependent, extras };
    for id in order {
        let operands = graph.node(id).operands();
        // A member that is read at a place which the region chooses, such as its site, is looked up there.
        if !own.contains(&id) && operands.iter().any(|operand| split.dependent.contains(operand)) {
            let is_extra =
                |operand: &&Id| !split.dependent.contains(operand) && graph.constant(**operand).is_none();
            split.extras.extend(operands.iter().filter(is_extra));
            split.dependent.insert(id);
        } else if let Some(member) = member_of(graph, id, |source| *source == generator) {
            split.bound.push(id);
            split.members.push(member);
            split.dependent.insert(id);
        }
    }
    split.extras.sort_unstable();
    split.extras.dedup();
    split
}

fn reads_another_level(graph: &Graph, f: &[Id], cells: &Cells) -> bool {
    let levels = RegionGenerator::known_levels(&cells.root);
    let nodes = graph.reachable(f, |_, node| node.operands());
    nodes.into_iter().any(|id| member_of(graph, id, |source| levels.contains(source)).is_some())
}

#[derive(Debug)]
struct Blend {
    generator: Shared<RegionGenerator>,
    width: f64,
    program: Program,
    /// The place in [`BOUND`] of each of the program's first inputs.
    members: Vec<usize>,
    ranges: Vec<Interval>,
    nesting: usize,
}

thread_local! {
    /// One for each blend that is running inside another.
    static IDLE_LAYERS: RefCell<Vec<BlendLayers>> = const { RefCell::new(Vec::new()) };
}

impl Source for Blend {
    fn fill(&self, at: Samples<'_>, extras: &[Values<'_>], mut out: Outputs<'_>) {
        let mut layers = IDLE_LAYERS.with_borrow_mut(Vec::pop).unwrap_or_default();
        self.generator.kernel().blend(at, self.width, &mut layers);
        Machine::with(&self.program, |machine| {
            for (index, extra) in extras.iter().enumerate() {
                machine.set_input(self.members.len() + index, Shape::FULL, *extra);
            }
            for (depth, layer) in layers.layers().iter().enumerate() {
                machine.start(Block::row(layer.weight.len()));
                let members = [&layer.id_number, &layer.random, &layer.site_x, &layer.site_y, &layer.site_z];
                for (index, &member) in self.members.iter().enumerate() {
                    machine.set_input(index, Shape::FULL, Values::Each(members[member]));
                }
                for (sums, values) in out.iter_mut().zip(machine.run(&self.program)) {
                    for ((sum, value), &weight) in
                        sums.as_deref_mut().unwrap_or_default().iter_mut().zip(values).zip(&layer.weight)
                    {
                        // How many layers there are depends on the block, so an empty one must change no bit.
                        let more = if weight > 0.0 { *sum + weight * value } else { *sum };
                        *sum = if depth == 0 { weight * value } else { more };
                    }
                }
            }
        });
        IDLE_LAYERS.with_borrow_mut(|idle| idle.push(layers));
    }

    fn range(&self, slot: usize) -> Interval {
        self.ranges[slot]
    }

    fn reads(&self, input: Input) -> bool {
        self.generator.reads(input)
    }

    fn nesting(&self) -> usize {
        self.nesting
    }

    fn twin(&self) -> Twin {
        Twin::Missing(".blend")
    }
}

/// Classes have no sites, so the points that are weighed are the 4 by 4 nearest of a square
/// lattice, under a cubic B-spline. The farthest of them is `width` away.
fn over_classes<'g>(id: Term<'g>, f: &[Id], width: f64) -> Vec<Id> {
    let (graph, spacing) = (id.builder, width / (2.0 * SQRT_2));
    let [columns, rows] = [Input::X, Input::Y].map(|axis| {
        let along = graph.input(axis) / spacing;
        let (cell, near) = (along.floor(), along - along.floor());
        let outer = |t: Term<'g>| t * t * t / 6.0;
        let inner = |t: Term<'g>| 2.0 / 3.0 - t * t * (1.0 - 0.5 * t);
        let weights =
            [(-1.0, outer(1.0 - near)), (0.0, inner(near)), (1.0, inner(1.0 - near)), (2.0, outer(near))];
        weights.map(|(offset, weight)| ((axis, (cell + offset) * spacing), weight))
    });
    let mut sums: Vec<Term<'_>> = f.iter().map(|&node| graph.term(node)).collect();
    for ((x, across), (y, down)) in rows.into_iter().flat_map(|row| columns.map(|column| (column, row))) {
        let there = id.at(&[x, y]);
        let rebound = graph.edit(|graph| graph.substitute(f, &[(id.id, there.id)]));
        // Summing differences leaves plain f wherever all the points agree.
        let adds_nothing = there.equals(id).max(there.less(0.0));
        for ((sum, &own), other) in
            sums.iter_mut().zip(f).zip(rebound).filter(|((_, own), other)| *own != other)
        {
            *sum = adds_nothing.choose(*sum, *sum + across * down * (graph.term(other) - graph.term(own)));
        }
    }
    sums.iter().zip(f).map(|(sum, &own)| sum.within(graph.term(own).range()).id).collect()
}
