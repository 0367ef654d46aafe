//! `raster`: a height file or a painted mask as a field.

mod interpolation;
pub(super) mod mosaic;
mod placement;
mod source;

use std::any::Any;
use std::sync::Arc;

use self::placement::Placement;
use self::source::{ABSENT, Placed, VALUE};
use super::operators::channelwise;
use super::{Accepts, Call, Function, Parameter, Problem, Value, earth};
use crate::graph::{Shared, Source, Term};
use crate::{ErrorKind, PixelEncoding, Raster, RawLayout, limits};

const FILES: Accepts = Accepts::Other("a string, or a tuple of strings");

pub(super) const FUNCTIONS: &[Function] = &[Function::new(
    "raster",
    "A height file or a painted mask, interpolated. GeoTIFF, `.hgt`, `.asc`, `.npy` and `.exr` give their own numbers. \
     `.png` and `.r16` give 0 for black and 1 for white.",
    raster,
)
.takes(&[
    Parameter::new("file", FILES, "Its path, relative to the recipe. Several are tiles, which are joined where they lie."),
    Parameter::new(
        "bounds",
        Accepts::Constants(&["x0", "y0", "x1", "y1"]),
        "Where its south-west and north-east samples lie. An upright GeoTIFF or an `.asc` has its own. Other files \
         start at (0, 0), with samples 1 apart.",
    )
    .or_else("the file's"),
    Parameter::new("outside", Accepts::NumberOrColour, "The value beyond `bounds`, and where the file has no data or is transparent.")
        .or_else("0"),
    Parameter::new(
        "interpolation",
        Accepts::Choice(&["linear", "cubic", "nearest"]),
        "`\"cubic\"` shades without facets when enlarged. `\"nearest\"` keeps the classes of a map apart.",
    )
    .or_text("linear")
    .by_name(),
    Parameter::new(
        "edges",
        Accepts::Choice(&["outside", "clamp"]),
        "`\"clamp\"` carries the edges on beyond `bounds`, so that normals and shading see no cliff there.",
    )
    .or_text("outside")
    .by_name(),
    Parameter::new(
        "place",
        Accepts::Choice(&["file", "metres", "meters"]),
        "`\"file\"` puts it where GDAL does, also by an `.hgt`'s name, a world file or a rotation. `\"metres\"` does \
         that too, and projects degrees into UTM.",
    )
    .or_else("none")
    .by_name(),
    earth::ZONE,
    Parameter::new(
        "voids",
        Accepts::Choice(&["outside", "fill"]),
        "`\"fill\"` spans the samples that have no data smoothly, from those around them.",
    )
    .or_else("\"outside\"")
    .by_name(),
    Parameter::new(
        "encoding",
        Accepts::Choice(&["grey", "gray", "terrarium", "terrain-rgb", "colour", "color"]),
        "What the pixels of a colour file mean: shades, heights as web maps store them, or a colour.",
    )
    .or_else("\"grey\"")
    .by_name(),
    Parameter::new("columns", Accepts::Whole(1, limits::RASTER_SAMPLES as u32), "The width of an `.r16`.")
        .or_else("square")
        .by_name(),
    Parameter::new("byte_order", Accepts::Choice(&["little", "big"]), "That of an `.r16`.").or_text("little").by_name(),
])
.giving("a number, or a colour if its `encoding` says so")
.as_in("300 * raster(\"island.png\", bounds: (-500, -500, 500, 500))")];

fn raster(call: &Call<'_>) -> Result<Value, Problem> {
    let names = file_names(call)?;
    let encodings = match call.text("encoding") {
        Some("terrarium") => vec![PixelEncoding::Terrarium],
        Some("terrain-rgb") => vec![PixelEncoding::TerrainRgb],
        Some("colour" | "color") => (0..4).map(PixelEncoding::Channel).collect(),
        _ => vec![PixelEncoding::Plain],
    };
    if encodings.len() == 1 && matches!(call.get("outside"), Some(Value::Colour(_))) {
        let help = "`encoding: \"colour\"` reads the file as colours".to_owned();
        return Err(Problem::with("outside", "`outside` must be a number, not a colour").help(help));
    }
    let rasters: Vec<Raster> =
        encodings.into_iter().map(|encoding| load(call, &names, encoding)).collect::<Result<_, _>>()?;
    let placement = Placement::new(call, &rasters[0], names.len() > 1)?;
    warn_of_contents(call, &rasters[0]);

    let channels: Vec<[Term<'_>; 2]> =
        rasters.into_iter().map(|raster| sample(call, raster, &placement)).collect();
    let [first, absent] = channels[0];
    if call.planet().is_none() {
        placement.record(call, first);
    }
    let zero = call.graph.number(0.0);
    let (inside, nothing): (Value, Value) = match channels[..] {
        [[red, _], [green, _], [blue, _], [alpha, _]] => ([red, green, blue, alpha].into(), [zero; 4].into()),
        _ => (first.into(), zero.into()),
    };
    let sides = [call.get("outside").unwrap_or(&nothing), &inside];
    Ok(channelwise(call.graph, &sides, |sides| absent.choose(sides[0], sides[1])))
}

fn file_names<'c>(call: &Call<'c>) -> Result<Vec<&'c str>, Problem> {
    let text = |value: &'c Value| if let Value::Text(text) = value { Some(&**text) } else { None };
    let names = match call.value("file") {
        Value::Tuple(tuple) => tuple.items().iter().map(text).collect(),
        value => text(value).map(|name| vec![name]),
    };
    names.ok_or_else(|| Problem::with("file", format!("`file` must be {}", FILES.describe())))
}

fn load(call: &Call<'_>, names: &[&str], encoding: PixelEncoding) -> Result<Raster, Problem> {
    let layout = RawLayout {
        columns: call.optional_constant("columns").map(|columns| columns as usize),
        big_endian: call.text("byte_order") == Some("big"),
        encoding,
    };
    let inputs = &mut call.world.borrow_mut().inputs;
    let raster = inputs.raster(names, layout).map_err(Problem::unreadable)?;
    if raster.encoding != encoding {
        return Err(Problem::with("encoding", "only a PNG, TIFF or EXR file has colours to decode"));
    }
    let limit = limits::RASTER_SAMPLES;
    if inputs.raster_samples() > limit as u64 {
        let message = format!("the recipe's rasters are past the limit of {limit} samples in all");
        return Err(Problem::with("file", message).of_kind(ErrorKind::Limit));
    }
    Ok(raster)
}

/// The raster's value, and whether it has none.
fn sample<'c>(call: &Call<'c>, raster: Raster, placement: &Placement) -> [Term<'c>; 2] {
    let margin = match call.text("edges") {
        Some("clamp") => f64::INFINITY,
        _ if placement.is_own => 0.5,
        _ => 0.0,
    };
    let source: Shared<dyn Source> = Shared(Arc::new(Placed {
        raster,
        frame: placement.frame,
        margin,
        fills_voids: call.text("voids") == Some("fill"),
        interpolate: interpolation::method(call.text("interpolation")),
    }));
    let read = |place: [Term<'c>; 2], slot: usize| {
        let mut position = call.graph.position(&*source);
        [position[0], position[1]] = place.map(|coordinate| coordinate.id);
        call.graph.sample(&source, &position, slot)
    };
    let place = placement.coordinates(call);
    let value = match call.planet().filter(|_| call.text("interpolation") != Some("nearest")) {
        Some(_) => placement.read_round_globe(place, &|place| read(place, VALUE)),
        None => read(place, VALUE),
    };
    [value, read(place, ABSENT)]
}

/// Warns of what the file holds, where the call does not say what to do with it.
fn warn_of_contents(call: &Call<'_>, raster: &Raster) {
    if raster.is_coloured && call.get("encoding").is_none() {
        let help = "for the heights of a web map, add `encoding: \"terrarium\"` or `encoding: \"terrain-rgb\"`; \
                    for its colours, `\"colour\"`; and to keep it so, `\"grey\"`";
        call.warn(
            Problem::with("file", "this file has colours, and is read as shades of grey")
                .help(help.to_owned()),
        );
    }
    if raster.range().is_none() {
        let message = "no sample of this file has data, so the field is `outside` everywhere";
        return call.warn(Problem::with("file", message));
    }
    // The clear parts of a painted mask are meant to be 0.
    if raster.voids > 0 && !raster.is_picture() && call.get("voids").is_none() && !has_own_outside(call) {
        let message =
            format!("{} samples of this file have no data, and can become pits down to 0", raster.voids);
        let help = "`voids: \"fill\"` fills them from around them, and `voids: \"outside\"` leaves them";
        call.warn(Problem::with("file", message).help(help.to_owned()));
    }
}

/// Whether `outside` is given. A neighbouring tile does not count, since it has nothing under this one's voids.
fn has_own_outside(call: &Call<'_>) -> bool {
    let Some(outside) = call.optional_number("outside") else { return call.get("outside").is_some() };
    let graph = call.graph.graph();
    let is_raster = |id| graph.sampled(id).is_some_and(|(source, _)| (&*source.0 as &dyn Any).is::<Placed>());
    !graph.reachable(&[outside.id], |_, node| node.operands()).into_iter().any(is_raster)
}
