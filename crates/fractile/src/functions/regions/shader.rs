//! What the shaders of Voronoi cells and of partitions share. It fills in the holes of `regions.wgsl`.

use fractile_fields::engine::{ListPlan, Plan};
use fractile_fields::{Metric, SiteList};

use super::Member;
use crate::limits;
use crate::wgsl::{Arguments, Lattice, NoShader, Shader, ShaderOutput, Template, Type, vector};

/// The shader of the regions that `name` makes, with an output for each [`Member`].
pub(super) fn regions(
    name: &'static str,
    plan: Plan,
    metric: Metric,
    list: Option<&SiteList>,
) -> Result<Shader, NoShader> {
    check_sites(list.map_or(0, SiteList::len))?;
    let list = list.map(SiteList::plan);
    let lattice = Lattice { landmark: list.as_ref().map(middle), ..Lattice::new(plan) };
    let mut template =
        lattice.template(concat!(include_str!("region.wgsl"), "\n", include_str!("regions.wgsl")));
    template.flag(name, true).flag("listed", list.is_some()).flag("unlisted", list.is_none());
    template.flag("euclidean", metric == Metric::Euclidean);
    template.flag("manhattan", metric == Metric::Manhattan);
    template.flag("chebyshev", metric == Metric::Chebyshev);
    if let Some(list) = &list {
        add_sites(&mut template, list);
    }
    let outputs = Member::ALL.map(|member| output(member, metric));
    Ok(Shader::new(name, template, Arguments::Lattice(lattice)).with_outputs("Region", outputs))
}

/// The id of a listed site. It is the site's row, which is small enough to compute with as an `f32`.
pub(super) fn row_id() -> ShaderOutput {
    ShaderOutput {
        conversion: Some("id_to_number"),
        of: Type::Whole,
        ..output(Member::Id, Metric::Euclidean)
    }
}

/// A shader holds its sites in a table, and looks at every one of them for each sample.
pub(super) fn check_sites(count: usize) -> Result<(), NoShader> {
    if count > limits::SHADER_SITES {
        return Err(NoShader(format!("a list of more than {} sites", limits::SHADER_SITES)));
    }
    Ok(())
}

pub(super) fn output(member: Member, metric: Metric) -> ShaderOutput {
    let coordinate = |member, axis| ShaderOutput { coordinate: Some(axis), ..ShaderOutput::member(member) };
    let needing = |member, flags| ShaderOutput { flags, ..ShaderOutput::member(member) };
    match member {
        Member::Id => ShaderOutput { of: Type::Id, may_be_nan: Some(false), ..ShaderOutput::member("id") },
        Member::Random => ShaderOutput::member("random"),
        Member::SiteX => coordinate("site.x", 0),
        Member::SiteY => coordinate("site.y", 1),
        Member::SiteZ => coordinate("site.z", 2),
        Member::F1 => ShaderOutput::member("to_first"),
        Member::F2 => needing("to_second", &["second"]),
        Member::Edge if metric == Metric::Euclidean => needing("to_edge", &["bisected"]),
        Member::Edge => needing("to_edge", &["second"]),
    }
}

/// Sites are written relative to the middle of their box, so that 32 bits place them well wherever that is.
fn add_sites(template: &mut Template, list: &ListPlan) {
    let ListPlan { positions, velocities, bounds } = list;
    let [middle_x, middle_y, _] = middle(list);
    let site = |(row, [x, y]): (usize, &[f64; 2])| {
        let [east, north] = velocities.get(row).copied().unwrap_or_default();
        vector([x - middle_x, y - middle_y, east, north])
    };
    template.flag("moving", !velocities.is_empty());
    template.set("count", positions.len()).set("middle", vector(middle(list)));
    template.set("half", vector([0, 1].map(|axis| (bounds[axis + 2] - bounds[axis]) / 2.0)));
    template.table("sites", "vec4<f32>", positions.iter().enumerate().map(site));
}

fn middle(ListPlan { bounds: [x0, y0, x1, y1], .. }: &ListPlan) -> [f64; 3] {
    [x0.midpoint(*x1), y0.midpoint(*y1), 0.0]
}
