//! One definition of a recipe, compiled and ready to sample.

use std::fmt;
use std::ops::ControlFlow;
use std::sync::Arc;

use fractile_fields::engine::Binary;
use fractile_fields::{Grid, Point, Points, SetMember, Site};

use crate::eval::{Interrupt, Program, Sampler};
use crate::functions::{self, Member, Regions, Value};
use crate::graph::{Builder, Graph, Id, Input, Interval, Kernels, Node, Op};
use crate::offload::{self, TileSampler};
use crate::suggest::brief;
use crate::{Error, FieldKind, Sample, limits};

/// A function of position from a [`Recipe`](crate::Recipe). It is cheap to clone, and `Send + Sync`.
///
/// A point, a batch and a grid give the same bits for the same position. The type of the buffer
/// chooses the form of the samples: see [`Sample`]. Large requests are shared among the threads
/// of the current rayon pool, unless the field is [`single_threaded`](Self::single_threaded).
#[derive(Clone, Debug)]
pub struct Field {
    name: Arc<str>,
    /// What messages call it.
    shown: Arc<str>,
    kind: FieldKind,
    value: Value,
    graph: Arc<Graph>,
    outputs: Arc<[Id]>,
    uses_pixel: bool,
    sampler: Sampler,
    /// Takes over grids.
    device: Option<Arc<dyn TileSampler>>,
    interrupt: Interrupt,
}

/// Shows the field as a message names it: by its name or its expression, cut short if that is long.
impl fmt::Display for Field {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.shown)
    }
}

impl Field {
    pub(crate) fn new(name: &str, value: &Value, graph: Graph) -> Result<Self, Error> {
        let kind = value.kind().ok_or_else(|| {
            let advice = value.advice().map(|advice| format!("; {advice}")).unwrap_or_default();
            Error::Invalid(format!(
                "`{}` is {}, which cannot be sampled{advice}",
                brief(name),
                value.describe()
            ))
        })?;
        let builder = Builder::new(graph);
        let outputs: Vec<Id> = match value {
            Value::Colour(channels) => channels.to_vec(),
            Value::Regions(regions) => vec![regions.identity(&builder, Member::Id).id],
            Value::Set(set) => vec![set.member(&builder, SetMember::Distance).id],
            _ => value.number(&builder).iter().map(|number| number.id).collect(),
        };
        let lone = lone_kernels(&builder, &outputs).unwrap_or_default();
        let graph = builder.finish();
        if graph.is_exhausted() {
            return Err(Error::Invalid(format!(
                "the recipe is past the limit of {} operations",
                limits::OPERATIONS
            )));
        }
        let program = Arc::new(Program::compile(&graph, &Input::ALL.map(Input::id), &outputs));
        let sampler = Sampler { program, lone, parallel: true, supersampling: 1 };
        Ok(Self {
            name: name.into(),
            shown: brief(name).into(),
            kind,
            value: value.clone(),
            uses_pixel: outputs.iter().any(|&output| graph.reads(output, Input::Pixel)),
            graph: graph.into(),
            outputs: outputs.into(),
            sampler,
            device: None,
            interrupt: Interrupt::default(),
        })
    }

    /// The same field under another name, which messages do not use.
    pub(crate) fn named(self, name: &str) -> Self {
        Self { name: name.into(), ..self }
    }

    /// Another field, made from this one's regions, and sampled in the same way.
    pub(crate) fn derive(
        &self,
        make: impl FnOnce(&Builder, &Regions) -> Result<Value, Error>,
    ) -> Result<Self, Error> {
        self.extended(|graph| make(graph, self.regions()?))
    }

    fn extended(&self, make: impl FnOnce(&Builder) -> Result<Value, Error>) -> Result<Self, Error> {
        let graph = Builder::new(Graph::clone(&self.graph));
        let value = make(&graph)?;
        let mut derived = Self::new(&self.shown, &value, graph.finish())?.named(&self.name);
        derived.sampler.parallel = self.sampler.parallel;
        derived.interrupt = self.interrupt.clone();
        Ok(derived)
    }

    pub(crate) fn regions(&self) -> Result<&Regions, Error> {
        match &self.value {
            Value::Regions(regions) => Ok(regions),
            other => Err(Error::Invalid(format!("`{self}` is {}, not regions", other.describe()))),
        }
    }

    /// The name or expression that the field was asked for by.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// What it gives.
    pub fn kind(&self) -> FieldKind {
        self.kind
    }

    /// The least and greatest value of a number, if the recipe bounds it.
    ///
    /// This follows from the recipe alone, by interval arithmetic, so it is the same for every tile.
    /// Samples stay inside it but for rounding, and need not come near its ends.
    pub fn range(&self) -> Option<(f64, f64)> {
        let range @ Interval { low, high } = self.graph.range(self.outputs[0]);
        (self.kind != FieldKind::Colour && range.is_finite()).then_some((low, high))
    }

    /// Whether it depends on `pixel`, the step between samples. If not, it does not depend on the
    /// grid at all; if so, points need [`Point::pixel`].
    pub fn uses_pixel(&self) -> bool {
        self.uses_pixel
    }

    /// Whether it depends on `t`.
    pub fn uses_time(&self) -> bool {
        self.reads(Input::T)
    }

    /// Whether it depends on `z`.
    pub fn uses_z(&self) -> bool {
        self.reads(Input::Z)
    }

    /// Whether 64-bit arithmetic tells neighbouring samples apart in the middle of `grid`. If not, a
    /// Julia or Mandelbrot set is magnified so far that its picture is blocks.
    pub fn resolves(&self, grid: &Grid) -> bool {
        let middle = grid.point(grid.size[0] / 2, grid.size[1] / 2, 0);
        let builder = Builder::new(Graph::clone(&self.graph));
        let position = |call: &Node, east: f64| {
            let at = [middle.x + east, middle.y, middle.z, middle.t, middle.pixel];
            let moves: Vec<_> = Input::ALL.into_iter().zip(at.map(|at| builder.number(at))).collect();
            let part = |&id: &Id| builder.term(id).at(&moves).constant();
            call.inputs[..3].iter().map(part).collect::<Option<Vec<f64>>>()
        };
        self.nodes().all(|call| {
            let Op::Sample(source) = &call.op else { return true };
            // Most generators resolve everything, and a position that is warped by one is not followed.
            let ends =
                (!source.resolves(0.0, 0.0)).then(|| position(call, 0.0).zip(position(call, grid.step)));
            ends.flatten().is_none_or(|(here, beside)| {
                let radius = here.iter().map(|part| part * part).sum::<f64>().sqrt();
                source.resolves(
                    radius,
                    here.iter().zip(beside).map(|(here, beside)| (here - beside).abs()).sum(),
                )
            })
        })
    }

    /// Whether it is made with `implicit`, whose distance can overstate without limit.
    pub(crate) fn is_estimate(&self) -> bool {
        self.nodes().any(|node| node.op == Op::Estimate)
    }

    /// A number like this one, without the small jumps that a set's distance has.
    pub(crate) fn smoothed(&self) -> Result<Self, Error> {
        let mut graph = Graph::clone(&self.graph);
        Self::new(&self.shown, &Value::Number(graph.smoothed(self.outputs[0])), graph)
    }

    /// Whether the recipe shows that it is never negative, or that a part joined to it by `min` stops at 0.
    pub(crate) fn is_unsigned(&self) -> bool {
        let is_joint = |node: &Node| matches!(node.op, Op::Binary(Binary::Min | Binary::Max));
        let parts =
            self.graph.reachable(&self.outputs, |_, node| if is_joint(node) { node.operands() } else { &[] });
        let stops = |part: Id| self.graph.range(part).low == 0.0 && self.graph.constant(part).is_none();
        self.graph.range(self.outputs[0]).low >= 0.0 || parts.into_iter().any(stops)
    }

    /// For callers that have checked the field's kind, and give a pixel.
    pub(crate) fn sampler(&self) -> &Sampler {
        &self.sampler
    }

    /// The graph, and the nodes of the field's channels.
    pub(crate) fn graph(&self) -> (&Graph, &[Id]) {
        (&self.graph, &self.outputs)
    }

    /// The same field, whose [grids](Self::grid) are filled by `device`.
    pub(crate) fn offloaded(&self, device: Arc<dyn TileSampler>) -> Self {
        Self { device: Some(device), ..self.clone() }
    }

    /// All that the field is computed from.
    fn nodes(&self) -> impl Iterator<Item = &Node> {
        self.graph
            .reachable(&self.outputs, |_, node| node.operands())
            .into_iter()
            .map(|id| self.graph.node(id))
    }

    fn reads(&self, input: Input) -> bool {
        self.outputs.iter().any(|&output| self.graph.reads(output, input))
    }

    pub(crate) fn is_parallel(&self) -> bool {
        self.sampler.parallel
    }

    /// The same field, sampled on the calling thread alone: for callers with a job system of their own.
    #[must_use]
    pub fn single_threaded(mut self) -> Self {
        self.sampler.parallel = false;
        self
    }

    /// The same field, but grids, batches and polygons call `should_stop` before each block of samples, on the
    /// thread that is to compute it. Once it returns true, that request and all later ones of this field fail with
    /// [`Error::Interrupted`], and leave their buffers partly written.
    #[must_use]
    pub fn interruptible(mut self, should_stop: impl Fn() -> bool + Send + Sync + 'static) -> Self {
        self.interrupt = Interrupt::new(should_stop);
        self
    }

    /// The same field, but each sample of a [grid](Self::grid) is the mean of `count` by `count`
    /// samples spread evenly over the pixel around it. `pixel` stays the grid's step, so lines keep
    /// their width. Points and batches are not affected.
    ///
    /// # Errors
    /// If `count` is not from 1 to [`limits::SUPERSAMPLING`], or the field gives ids, which have no mean.
    pub fn supersampled(mut self, count: u32) -> Result<Self, Error> {
        check_supersampling(count)?;
        if count > 1 && matches!(self.kind, FieldKind::Id | FieldKind::Regions) {
            return Err(Error::Invalid(format!("`{self}` gives ids, which cannot be averaged")));
        }
        self.sampler.supersampling = count;
        Ok(self)
    }

    /// The colours that `palette` gives these regions.
    pub(crate) fn palette(&self) -> Result<Self, Error> {
        self.derive(|graph, regions| Ok(functions::palette(graph, regions)))
    }

    /// The colours that `normal` gives these heights, with `green: "up"` or else `"down"`.
    ///
    /// # Errors
    /// If the field is not a number.
    pub fn normal_map(&self, green_up: bool) -> Result<Self, Error> {
        self.check_number()?;
        self.extended(|graph| {
            Ok(functions::normal_map(graph, graph.term(self.outputs[0]), graph.number(1.0), green_up))
        })
    }

    pub(crate) fn check_number(&self) -> Result<(), Error> {
        match self.kind {
            FieldKind::Number => Ok(()),
            _ => Err(Error::Invalid(format!("`{self}` is not a number, so it cannot be a height"))),
        }
    }

    /// What a picture shows of this field: regions in their `palette`, and any other as it is.
    ///
    /// # Errors
    /// If the palette takes the recipe past its limit of operations.
    pub fn pictured(self) -> Result<Self, Error> {
        if self.kind == FieldKind::Regions { self.palette() } else { Ok(self) }
    }

    /// The regions of another level of the same partition, as `.level(n)` gives them.
    ///
    /// # Errors
    /// If the field is not a partition, or is not that deep.
    pub fn level(&self, level: u32) -> Result<Self, Error> {
        self.derive(|_, regions| {
            regions.at_level(level).map(Value::Regions).map_err(|problem| Error::Invalid(problem.message))
        })
    }

    /// Visits each site with `x0 <= x < x1` and `y0 <= y < y1` at time `t`, with the id of its parent
    /// in the layer above. `.where` removes no site, since a region may keep land away from its own.
    ///
    /// # Errors
    /// If the field is not regions with sites, has been moved by `.at`, or `bounds`, which is
    /// `[x0, y0, x1, y1]`, is no box or holds absurdly many.
    pub fn sites(
        &self,
        bounds: [f64; 4],
        t: f64,
        mut visit: impl FnMut(Site, Option<i64>) -> ControlFlow<()>,
    ) -> Result<(), Error> {
        let generator =
            self.regions()?.unmoved_generator(&Builder::new(Graph::clone(&self.graph))).ok_or_else(|| {
                Error::Invalid(format!(
                    "`{self}` has no sites to list: it is made of classes, or moved by `.at`"
                ))
            })?;
        Ok(generator.kernel().each_site(bounds, t, &mut visit)?)
    }

    /// The sample at one position. For more than a few, a batch or a grid is far faster.
    ///
    /// # Errors
    /// As [`batch`](Self::batch).
    #[inline]
    pub fn point<T: Sample>(&self, point: impl Into<Point>) -> Result<T, Error> {
        match self.sampler.kernel::<T>() {
            // Games ask like this all the time, and here nothing can be wrong.
            Some(kernel) if !self.uses_pixel && self.interrupt.is_never() => Ok(kernel.one(point.into())),
            _ => self.batch_of_one(point.into()),
        }
    }

    #[inline(never)]
    fn batch_of_one<T: Sample>(&self, point: Point) -> Result<T, Error> {
        let mut out = [T::default()];
        self.batch(Points::from(&point), &mut out)?;
        Ok(out[0])
    }

    /// Writes the sample at each of `points` to `out`.
    ///
    /// # Errors
    /// If `T` does not suit the field, the slices differ in length, or the field
    /// [uses `pixel`](Self::uses_pixel) and the points have none.
    pub fn batch<T: Sample>(&self, points: Points<'_>, out: &mut [T]) -> Result<(), Error> {
        self.check::<T>(points.pixel)?;
        points.check(out.len())?;
        self.sampler.batch(points, out, &self.interrupt);
        self.interrupt.check()
    }

    /// Writes the samples of `grid` to `out`, north row first.
    ///
    /// # Errors
    /// If `T` does not suit the field, `out` does not hold one item for each sample, or the field
    /// [uses `pixel`](Self::uses_pixel) and the step is not above 0.
    pub fn grid<T: Sample>(&self, grid: &Grid, out: &mut [T]) -> Result<(), Error> {
        self.check::<T>(grid.step)?;
        fractile_fields::Error::check_length("the output", grid.len(), out.len())?;
        match &self.device {
            Some(device) => offload::grid(&**device, grid, self.sampler.supersampling, out, &self.interrupt)?,
            None => self.sampler.grid(grid, out, &self.interrupt),
        }
        self.interrupt.check()
    }

    fn check<T: Sample>(&self, pixel: f64) -> Result<(), Error> {
        if !T::holds(self.kind) {
            let kind = if self.kind == FieldKind::Id { "an id" } else { self.value.describe() };
            return Err(Error::Invalid(format!("`{self}` is {kind}, which does not fit in {}", T::NAME)));
        }
        if self.uses_pixel() && !(pixel > 0.0 && pixel.is_finite()) {
            return Err(Error::NeedsPixel(self.to_string()));
        }
        Ok(())
    }
}

pub(crate) fn check_supersampling(count: u32) -> Result<(), Error> {
    if (1..=limits::SUPERSAMPLING).contains(&count) {
        return Ok(());
    }
    Err(Error::Invalid(format!("supersampling is from 1 to {}, not {count}", limits::SUPERSAMPLING)))
}

/// The kernels of the generator whose result, at the plain position, is all that `outputs` is.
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
