//! What each generator and table fills its WGSL in with.

use fractile_fields::engine::{Form, LayerPlan, ListPlan, Plan};
use fractile_fields::{Metric, Style};

use super::Template;
use super::origin::{Far, Origin};
use super::text::{float, vector, words};
use crate::graph::Twin;
use crate::limits;

/// The most points of an orbit that a shader keeps at once.
const ORBIT_STRETCH: u32 = 64;

/// What the twin is called, and its template. An error names what has no shader.
pub(super) fn template(twin: &Twin) -> Result<(&'static str, Template), String> {
    match twin {
        Twin::Missing(name) => Err(format!("`{name}`")),
        Twin::Lattice(plan) => lattice(plan),
        &Twin::Set { name, power, iterations } => {
            let mut set = Template::new(Template::SETS);
            set.flag(name, true).flag("squares", power == 2);
            set.set("power", power)
                .set("iterations", iterations)
                .set("stretch", iterations.min(ORBIT_STRETCH));
            // Past this squared size, times the radius's, c is lost in 32 bits beside `z ^ power`.
            set.set("bailout", float(fractile_fields::engine::Unary::Exp2.apply(48.0 / f64::from(power))));
            Ok((name, set))
        }
        Twin::Hash(key) => {
            let (mut hash, [low, high]) = (Template::new(Template::IDS), key_words(*key));
            hash.set("low", low).set("high", high);
            Ok(("hash", hash))
        }
        Twin::Ramp { stops, colours, .. } => {
            let mut ramp = rows(colours.iter().map(|&colour| vector(colour)).collect());
            ramp.flag("even", stops.is_none()).table(
                "stops",
                "f32",
                stops.iter().flatten().map(|&stop| float(stop)),
            );
            Ok(("colours", ramp))
        }
        Twin::Column(cells) => {
            check_sites(cells.len() - 1)?;
            // NaN is no constant, so a blank stands in for it.
            let row = |row: &[f64; 4]| vector(row.map(|cell| if cell.is_nan() { f64::MIN } else { cell }));
            Ok(("sites", rows(cells.iter().map(row).collect())))
        }
    }
}

fn rows(rows: Vec<String>) -> Template {
    let mut table = Template::new(Template::TABLES);
    table.set("last", rows.len() - 1).table("rows", "vec4<f32>", rows);
    table
}

fn key_words(key: [[u32; 2]; 3]) -> [String; 2] {
    [0, 1].map(|word| words(key.map(|axis| axis[word])))
}

fn check_sites(count: usize) -> Result<(), String> {
    if count > limits::SHADER_SITES {
        return Err(format!("a list of more than {} sites", limits::SHADER_SITES));
    }
    Ok(())
}

fn lattice(plan: &Plan) -> Result<(&'static str, Template), String> {
    let (name, mut template) = match &plan.form {
        &Form::Noise { name, style, skew } => {
            let mut noise = Template::new(Template::NOISE);
            noise.flag("sloped", name != "value").flag("cubic", name != "simplex");
            noise.flag("ridged", style == Style::Ridged).flag("billow", style == Style::Billow);
            noise.set("skew", float(skew)).set("unskew", float(skew / (1.0 + plan.dims as f64 * skew)));
            (name, noise)
        }
        Form::Terrain { name: "brownian", .. } => return Err("`brownian`".to_owned()),
        &Form::Terrain { name, is_clamped, corners } => {
            let mut terrain = Template::new(Template::TERRAIN);
            terrain.flag("clamped", is_clamped).flag("cornered", corners.is_some());
            terrain.set("corners", vector(corners.unwrap_or_default().map(f64::from)));
            (name, terrain)
        }
        Form::Voronoi { metric, jitter, drift, list } => {
            let (mut cells, jitter, drift) =
                (regions(*metric, list.as_ref())?, f64::from(*jitter), f64::from(*drift));
            cells.flag("tamed", jitter != 1.0 || drift != 0.0).flag("drifts", drift != 0.0);
            cells.set("spread", vector([jitter * (1.0 - drift), jitter * (1.0 - drift), jitter]));
            // A site stops short of its cell's wall, as on the CPU.
            cells.set("orbit", float(drift * (0.5 - 1.0 / 131072.0)));
            ("voronoi", cells)
        }
        Form::Partition { list, .. } => ("partition", regions(Metric::Euclidean, list.as_ref())?),
    };
    let (layers, last) = (&plan.layers, plan.layers.len() - 1);
    template.flag(name, true).flag("solid", plan.dims == 3).flag("periodic", plan.periods != [0.0; 3]);
    template.set("axes", vector([1.0, 1.0, f64::from(plan.dims == 3)])).set("size", float(layers[0].size));
    template
        .set("level", if let Form::Partition { level, .. } = plan.form { level } else { 0 })
        .set("last", last);
    template
        .set("depth", if plan.stops_at_pixel { "$name_depth(pixel)".to_owned() } else { last.to_string() });
    template.set("period", vector(plan.periods));
    template.set("rate", vector(plan.periods.map(|period| if period > 0.0 { 1.0 / period } else { 0.0 })));

    let periods =
        |layer: &LayerPlan| [0, 32].map(|shift| words(layer.periods.map(|cells| (cells >> shift) as u32)));
    let scales = |layer: &LayerPlan| {
        vector([1.0 / layer.size, layer.size, layer.heights[0].into(), layer.heights[1].into()])
    };
    template.table("keys", "vec3<u32>", layers.iter().flat_map(|layer| key_words(layer.key)));
    template.table("words", "vec3<u32>", layers.iter().map(|layer| words(layer.words)));
    template.table("periods", "vec3<u32>", layers.iter().flat_map(periods));
    template.table("scales", "vec4<f32>", layers.iter().map(scales));
    Ok((name, template))
}

fn regions(metric: Metric, list: Option<&ListPlan>) -> Result<Template, String> {
    let mut regions = Template::new(Template::REGIONS);
    regions.flag("euclidean", metric == Metric::Euclidean).flag("manhattan", metric == Metric::Manhattan);
    regions
        .flag("chebyshev", metric == Metric::Chebyshev)
        .flag("listed", list.is_some())
        .flag("unlisted", list.is_none());
    if let Some(list @ ListPlan { positions, velocities, bounds }) = list {
        check_sites(positions.len())?;
        let site = |(row, [x, y]): (usize, &[f64; 2])| {
            let ([east, north], [left, down, _]) =
                (velocities.get(row).copied().unwrap_or_default(), middle(list));
            vector([x - left, y - down, east, north])
        };
        regions
            .flag("moving", !velocities.is_empty())
            .set("count", positions.len())
            .set("middle", vector(middle(list)));
        regions.set("half", vector([0, 1].map(|axis| (bounds[axis + 2] - bounds[axis]) / 2.0)));
        regions.table("sites", "vec4<f32>", positions.iter().enumerate().map(site));
    }
    Ok(regions)
}

fn middle(ListPlan { bounds: [x0, y0, x1, y1], .. }: &ListPlan) -> [f64; 3] {
    [x0.midpoint(*x1), y0.midpoint(*y1), 0.0]
}

pub(super) fn list(plan: &Plan) -> Option<&ListPlan> {
    match &plan.form {
        Form::Voronoi { list, .. } | Form::Partition { list, .. } => list.as_ref(),
        Form::Noise { .. } | Form::Terrain { .. } => None,
    }
}

/// The origins that one call reads: one for each layer, and then its list's.
pub(super) fn origins(plan: &Plan, position: [Far; 3]) -> impl Iterator<Item = Origin> {
    let (root, skew) = (plan.layers[0], if let Form::Noise { skew, .. } = plan.form { skew } else { 0.0 });
    let on_lattice = move |layer: &LayerPlan| {
        // A period need only be close to a multiple of the size, but its cells fill it exactly.
        let frequency = |axis: usize| match plan.periods[axis] {
            0.0 => 1.0 / layer.size,
            period => root.periods[axis] as f64 / period * (root.size / layer.size),
        };
        Origin { position, periods: plan.periods, frequencies: Some([0, 1, 2].map(frequency)), skew }
    };
    let in_list = |list| {
        Origin::plain([0, 1, 2].map(|axis| position[axis].plus(Far::constant(middle(list)[axis]), -1.0)), 0.0)
    };
    plan.layers.iter().map(on_lattice).chain(list(plan).map(in_list))
}
