//! The `.edge` of classes.

use std::sync::Arc;

use fractile_fields::engine::{ClassEdge, Context, EdgeLattice, Samples, Values};

use super::classes::{Classes, class_of};
use crate::eval::SubField;
use crate::functions::Problem;
use crate::graph::{Builder, Input, Interval, Outputs, Shared, Source, Spacing, Term};
use crate::wgsl::{NoShader, Shader};

pub(super) fn no_edge(classes: &str) -> Problem {
    let help = "for a smooth `f`, `abs(implicit(f - n))` is about the distance to where class n begins";
    Problem::new(format!("{classes} have no `.edge`")).help(help.to_owned())
}

impl Classes {
    pub(super) fn edge<'g>(&self, graph: &'g Builder) -> Result<Term<'g>, Problem> {
        let source = self.edge.get_or_init(|| self.edge_source(graph)).clone()?;
        let mut inputs = [&self.position[..], &[class_of(graph.term(self.number)).id]].concat();
        if source.reads(Input::Pixel) {
            inputs[Input::Pixel as usize] = Input::Pixel.id();
        }
        Ok(graph.sample(&source, &inputs, 0))
    }

    fn edge_source(&self, graph: &Builder) -> Result<Shared<dyn Source>, Problem> {
        let classes = SubField::new(graph, class_of(graph.term(self.unmoved)).id);
        if classes.reads(Input::Z) {
            return Err(no_edge("classes that depend on z"));
        }
        let (nesting, moves) = (SubField::nesting_around([&classes])?, classes.reads(Input::T));
        let lattice = self.edge_lattice.map_or(EdgeLattice::ByPixel, |(reach, depth)| EdgeLattice::Fixed {
            reach: f64::from_bits(reach),
            depth,
        });
        let [x, y, _] = self.period();
        Ok(Shared(Arc::new(EdgeSource {
            edge: ClassEdge::new(Arc::new(classes), lattice, [x, y]),
            lattice,
            moves,
            nesting,
        })))
    }
}

/// Its one extra is the sample's own class.
#[derive(Debug)]
struct EdgeSource {
    edge: ClassEdge,
    lattice: EdgeLattice,
    moves: bool,
    nesting: usize,
}

impl Source for EdgeSource {
    fn fill(&self, at: Samples<'_>, extras: &[Values<'_>], [out, ..]: Outputs<'_>, context: &Context) {
        self.edge.fill(at, extras[0], out.unwrap_or_default(), context);
    }

    fn range(&self, _: usize) -> Interval {
        Interval::new(
            0.0,
            if let EdgeLattice::Fixed { reach, .. } = self.lattice { reach } else { f64::INFINITY },
        )
    }

    fn reads(&self, input: Input) -> bool {
        input == Input::T && self.moves || input == Input::Pixel && self.lattice == EdgeLattice::ByPixel
    }

    fn slowness(&self, _: usize, spacing: Spacing) -> Option<&'static str> {
        let EdgeLattice::Fixed { reach, depth } = self.lattice else { return None };
        (spacing.step > 8.0 * reach / f64::from(1 << depth)).then_some(
            "the `.edge` of classes reads them far more finely than these samples do; a longer `reach` or a lower `depth` is much faster",
        )
    }

    fn nesting(&self) -> usize {
        self.nesting
    }

    fn shader(&self) -> Result<Shader, NoShader> {
        Err(NoShader("the `.edge` of classes".to_owned()))
    }
}
