//! `.blend`: a field averaged over the regions near each point.

mod recent_weights;
mod source;

use std::sync::Arc;

use fractile_fields::engine::{Binary, ClassBlend};
use rustc_hash::FxHashSet;

use self::source::{Blend, Weigher};
use super::classes::class_of;
use super::{Base, Cells, Classes, Member};
use crate::eval::{Program, SubField};
use crate::functions::{Accepts, Call, Function, Parameter, Problem, Receiver, Value};
use crate::graph::{Builder, Graph, Id, Input, Op, Shared, Source, Term};
use crate::limits;

pub(in crate::functions) const FUNCTIONS: &[Function] = &[Function::new(
    ".blend",
    "Averages `f` over the regions nearby, so that it has no cliff or crease at a border, nor where three regions meet. \
     `f` is worked out once for each, with `.id`, `.random`, `.site_x`, `.site_y` and `.column` of these regions standing for \
     that region's, also where `.at` or shading reads them elsewhere. For `classes`, `f` may also `select` by their number, \
     but a warp, or a slope with `over`, must go outside the blend. The weights sum to 1.",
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
        Base::Classes(classes) => over_classes(graph, classes, &f, width)?,
    };
    let masked: Vec<Id> =
        blended.into_iter().map(|node| regions.masked(Member::Random, graph.term(node)).id).collect();
    Ok(masked[..].try_into().map_or(Value::Number(masked[0]), Value::Colour))
}

fn over_cells(builder: &Builder, cells: &Cells, f: &[Id], width: f64) -> Result<Vec<Id>, Problem> {
    if cells.source.generator.is_spherical() {
        let help = "blend `classes(r.id)` of them, or off a planet give `sites` `place: \"metres\"` in place of the metric".to_owned();
        return Err(Problem::new("regions on a sphere cannot be blended").help(help));
    }
    cells.source.kernel().check_blend_width(width)?;
    let (f, own) =
        (unshifted(builder, f), Member::IDENTIFYING.map(|member| cells.member(builder, member).id));
    let generator = Shared::<dyn Source>(cells.source.0.clone());
    let member_of = |graph: &Graph, id: Id| {
        let (source, slot) = graph.sampled(id)?;
        (*source == generator && source.names_regions(slot)).then_some(slot)
    };
    let split = builder.edit(|graph| Split::new(graph, &f, &own, member_of));
    let weigher = Weigher::Cells { generator: cells.source.clone(), width };
    let help = "call `.blend` on the regions, and the level, whose `.id`, `.random` or site `f` uses";
    average(builder, &f, split, weigher, &cells.position, help)
}

fn over_classes(builder: &Builder, classes: &Classes, f: &[Id], width: f64) -> Result<Vec<Id>, Problem> {
    if builder.term(classes.number).constant().is_some() {
        return Ok(f.to_vec());
    }
    let mut f = unshifted(builder, f);
    let [number, unmoved] =
        [classes.number, classes.unmoved].map(|node| builder.term(unshifted(builder, &[node])[0]));
    let (is_whole, mut own) = (builder.graph().is_whole(number.id), Vec::new());
    for reading in readings(builder, classes) {
        own.push(reading.floor().id);
        if is_whole {
            own.push(reading.id);
        } else {
            f = testing_floors(reading, &f)?;
        }
    }
    let split = builder.edit(|graph| Split::new(graph, &f, &own, |_, id| own.contains(&id).then_some(0)));

    let class = class_of(number);
    let classify = SubField::new(builder, class_of(unmoved).id);
    let [is_solid, moves] = [Input::Z, Input::T].map(|input| classify.reads(input));
    let blend = ClassBlend { seed: classes.seed, period: classes.period(), is_solid, moves, width };
    blend.check()?;
    let weigher = Weigher::Classes { blend, class: Box::new(classify) };
    let help = "choose by the classes' `.id`, as in `select(biomes.id, hills, dunes)`, \
                and put a warp or a slope with `over` outside the blend";
    let blended = average(builder, &f, split, weigher, &[&classes.position[..], &[class.id]].concat(), help)?;
    Ok(blended.into_iter().map(|node| class.equals(class).choose(builder.term(node), f64::NAN).id).collect())
}

/// The number at the sample, and a pixel away on each side, where shading reads it, after an `.at` or before it.
fn readings<'g>(builder: &'g Builder, classes: &Classes) -> Vec<Term<'g>> {
    let [number, unmoved] = [classes.number, classes.unmoved].map(|node| builder.term(node));
    let moves: Vec<_> = (Input::ALL.into_iter().zip(classes.position.map(|node| builder.term(node))))
        .filter(|&(input, _)| builder.graph().reads(unmoved.id, input))
        .collect();
    let mut nodes = vec![number.id];
    for (axis, sign) in [(Input::X, 1), (Input::X, -1), (Input::Y, 1), (Input::Y, -1)] {
        let beside = |field: Term<'g>| field.beside(axis, sign, builder.input(Input::Pixel));
        nodes.extend([beside(number).id, beside(unmoved).at(&moves).id]);
    }
    nodes.sort_unstable();
    nodes.dedup();
    unshifted(builder, &nodes).into_iter().map(|node| builder.term(node)).collect()
}

/// Makes the tests that step just where the class does, as those of `select`, read `floor(number)`. That changes none
/// of their answers. Any other step of the number would stay a cliff.
fn testing_floors(number: Term<'_>, f: &[Id]) -> Result<Vec<Id>, Problem> {
    let (builder, floor) = (number.builder, number.floor().id);
    let is_whole = |id: Id| builder.term(id).constant().is_some_and(|bound| bound == bound.floor());
    let nodes = builder.graph().reachable(f, |id, node| if id == floor { &[] } else { node.operands() });
    let mut replacements = Vec::new();
    for id in nodes.into_iter().filter(|&id| id != floor) {
        let node = builder.graph().node(id).clone();
        let operands = match (&node.op, &node.inputs[..]) {
            (Op::Binary(Binary::Less), &[left, bound]) if left == number.id && is_whole(bound) => {
                [floor, bound]
            }
            (Op::Binary(Binary::LessEqual), &[bound, right]) if right == number.id && is_whole(bound) => {
                [bound, floor]
            }
            (_, inputs) if node.is_step() && inputs.contains(&number.id) => {
                let why =
                    "`f` tests or rounds the number of these classes in a way that would not be blended";
                let help = "use the classes' `.id`, or compare the number with a whole one by `<` or `>=`";
                return Err(Problem::with("f", why).help(help.to_owned()));
            }
            _ => continue,
        };
        replacements.push((id, builder.add(node.op, &operands).id));
    }
    Ok(builder.edit(|graph| graph.substitute(f, &replacements)))
}

/// A neighbouring sample is bound to other regions, so nothing may be copied from it.
fn unshifted(builder: &Builder, nodes: &[Id]) -> Vec<Id> {
    let no_shifts = [(Input::Regular.id(), builder.number(0.0).id)];
    builder.edit(|graph| graph.substitute(nodes, &no_shifts))
}

/// What depends on the region becomes a program that runs once for each region nearby. What does not is
/// computed once and handed in. `weighed` are the inputs of the weigher.
fn average(
    builder: &Builder,
    f: &[Id],
    Split { bound, members, dependent, extras }: Split,
    weigher: Weigher,
    weighed: &[Id],
    help: &str,
) -> Result<Vec<Id>, Problem> {
    let averaged: Vec<Id> = f.iter().copied().filter(|node| dependent.contains(node)).collect();
    // A smooth `f` that reads no member may be one that a param has switched off.
    if averaged.is_empty() && has_steps(&builder.graph(), f) {
        let problem =
            Problem::with("f", "`f` reads nothing of these regions, so its steps would not be blended");
        return Err(problem.help(help.to_owned()));
    }
    if averaged.is_empty() || builder.graph().is_exhausted() {
        return Ok(f.to_vec());
    }
    let program = Program::compile(&builder.graph(), &[&bound[..], &extras].concat(), &averaged);
    let nesting = program.nesting().max(weigher.nesting()) + 1;
    if nesting > limits::BLEND_NESTING {
        return Err(Problem::limit(format!("blends are nested more than {} deep", limits::BLEND_NESTING)));
    }
    let ranges = averaged.iter().map(|&node| builder.graph().range(node)).collect();
    let source = Shared::<dyn Source>(Arc::new(Blend { weigher, program, members, ranges, nesting }));
    let inputs = [weighed, &extras].concat();
    let result = |&node: &Id| {
        let slot = averaged.iter().position(|&other| other == node);
        slot.map_or(node, |slot| builder.sample(&source, &inputs, slot).id)
    };
    Ok(f.iter().map(result).collect())
}

fn has_steps(graph: &Graph, f: &[Id]) -> bool {
    let names_regions = |id: Id| graph.sampled(id).is_some_and(|(source, slot)| source.names_regions(slot));
    graph
        .reachable(f, |_, node| node.operands())
        .into_iter()
        .any(|id| graph.node(id).is_step() || names_regions(id))
}

#[derive(Default)]
struct Split {
    /// The nodes that stand for a nearby region's members, and the place of each in [`Member::IDENTIFYING`].
    bound: Vec<Id>,
    members: Vec<usize>,
    /// Those, and the nodes that depend on them.
    dependent: FxHashSet<Id>,
    /// The other values that those use.
    extras: Vec<Id>,
}

impl Split {
    /// `own` are the members at the sample itself. `member_of` finds them, and any that are read elsewhere.
    fn new(graph: &mut Graph, f: &[Id], own: &[Id], member_of: impl Fn(&Graph, Id) -> Option<usize>) -> Self {
        let order = graph.reachable(f, |id, node| if own.contains(&id) { &[] } else { node.operands() });
        graph.charge(4 * order.len());
        let mut split = Self::default();
        for id in order {
            let operands = graph.node(id).operands();
            // A member that is read at a place which the region chooses, such as its site, is looked up there.
            if !own.contains(&id) && operands.iter().any(|operand| split.dependent.contains(operand)) {
                let is_extra =
                    |operand: &&Id| !split.dependent.contains(operand) && graph.constant(**operand).is_none();
                split.extras.extend(operands.iter().filter(is_extra));
                split.dependent.insert(id);
            } else if let Some(member) = member_of(graph, id) {
                split.bound.push(id);
                split.members.push(member);
                split.dependent.insert(id);
            }
        }
        split.extras.sort_unstable();
        split.extras.dedup();
        split
    }
}
