//! The capitals and names of a finished map, placed so that they keep out of each other's way.

use std::io::{self, Write};

use fractile::{Region, RegionMap};

use super::{INK, Page, text};
use crate::label::name_of;

const PAPER: &str = "#fffdf6";

/// About how wide a letter is, over its size: in a spaced name in capitals, and in a town's name.
const LETTER_WIDTHS: [f64; 2] = [0.88, 0.55];

/// A box on the page, by its middle and half its sides.
#[derive(Clone, Copy)]
struct Rect {
    middle: [f64; 2],
    half: [f64; 2],
}

impl Rect {
    fn of_text(middle: [f64; 2], name: &str, size: f64, letter_width: f64) -> Self {
        Self { middle, half: [0.5 * letter_width * size * name.chars().count() as f64, 0.55 * size] }
    }

    fn overlaps(self, other: Self) -> bool {
        (0..2).all(|axis| (self.middle[axis] - other.middle[axis]).abs() < self.half[axis] + other.half[axis])
    }
}

/// Whether a position lies in one of a region's polygons.
fn holds(region: &Region, [x, y]: [f64; 2]) -> bool {
    let rings =
        region.polygons.iter().flat_map(|polygon| [&polygon.outline].into_iter().chain(&polygon.holes));
    let crosses = |side: &&[[f64; 2]]| {
        let ([x0, y0], [x1, y1]) = (side[0], side[1]);
        (y0 > y) != (y1 > y) && x < x0 + (y - y0) / (y1 - y0) * (x1 - x0)
    };
    rings.flat_map(|ring| ring.windows(2)).filter(crosses).count() % 2 == 1
}

impl Page {
    /// Writes a layer of capitals, and one of the regions' names. `capitals` holds the column that names them, if any.
    /// `line` is the width of a thin line.
    pub(super) fn write_lettering(
        &self,
        out: &mut dyn Write,
        layers: &[RegionMap],
        label: Option<&str>,
        capitals: Option<Option<&str>>,
        line: f64,
    ) -> io::Result<()> {
        let style = format!(
            r#"fill="{INK}" stroke="{PAPER}" stroke-width="{:.2}" stroke-opacity="0.75" stroke-linejoin="round" paint-order="stroke" font-family="Georgia, 'Times New Roman', serif" text-anchor="middle""#,
            2.5 * line
        );
        let (mut towns, mut names) = (String::new(), String::new());
        for (index, layer) in layers.iter().enumerate() {
            for region in &layer.regions {
                let dot = region.site.filter(|&site| capitals.is_some() && index == 0 && holds(region, site));
                let dot = dot.map(|site| Rect { middle: self.place(site), half: [4.0 * line; 2] });
                let name =
                    label.and_then(|label| name_of(label, layer, region)).filter(|name| !name.is_empty());
                let mut taken = None;
                if let Some(name) = name {
                    let (rect, size) =
                        self.place_name(region, &name, dot, line * if index == 0 { 21.0 } else { 11.0 });
                    names += &write_text(
                        rect,
                        size,
                        &format!(r#" letter-spacing="{:.2}""#, 0.12 * size),
                        &name.to_uppercase(),
                    );
                    taken = Some(rect);
                }
                let Some(dot @ Rect { middle: [x, y], .. }) = dot else { continue };
                towns += &format!(
                    "<circle data-id=\"{}\" cx=\"{x}\" cy=\"{y}\" r=\"{:.2}\"/>\n",
                    region.id,
                    3.2 * line
                );
                if let Some(town) = capitals.flatten().and_then(|column| name_of(column, layer, region)) {
                    towns += &write_text(beside(dot, &town, 12.0 * line, taken), 12.0 * line, "", &town);
                }
            }
        }
        for (layer, extra, marks) in [("capitals", r#" font-style="italic""#, towns), ("labels", "", names)] {
            if !marks.is_empty() {
                writeln!(
                    out,
                    "<g inkscape:groupmode=\"layer\" inkscape:label=\"{layer}\" {style}{extra}>\n{marks}</g>"
                )?;
            }
        }
        Ok(())
    }

    /// The box and the size of a region's name. It is the largest that lies inside the region and clear of its capital.
    fn place_name(&self, region: &Region, name: &str, dot: Option<Rect>, largest: f64) -> (Rect, f64) {
        let ([x, y], room) = (self.place(region.label_point), region.clearance / self.step);
        let in_world = |[x, y]: [f64; 2]| [self.west + x * self.step, self.north - y * self.step];
        let fits = |&(rect, _): &(Rect, f64)| {
            let corners =
                [-1.0, -0.5, 0.0, 0.5, 1.0].into_iter().flat_map(|across| [[across, -1.0], [across, 1.0]]);
            let mut corners =
                corners.map(|shares| [0, 1].map(|axis| rect.middle[axis] + shares[axis] * rect.half[axis]));
            dot.is_none_or(|dot| !dot.overlaps(rect)) && corners.all(|corner| holds(region, in_world(corner)))
        };
        let sized = |size: f64, shift: f64| {
            (Rect::of_text([x, y + shift * room], name, size, LETTER_WIDTHS[0]), size)
        };
        // No name is much longer than the region's clear circle, so the search starts there.
        let first = largest.min(5.0 * room / (LETTER_WIDTHS[0] * name.chars().count().max(3) as f64));
        let sizes = std::iter::successors(Some(first), |size| Some(0.85 * size)).take(10);
        let mut choices =
            sizes.flat_map(|size| [0.0, -0.25, 0.25, -0.5, 0.5].map(|shift| sized(size, shift)));
        choices.find(fits).unwrap_or(sized(0.25 * first, 0.0))
    }
}

/// The box of a town's name: under its dot, or else on a side where the `taken` box leaves room.
fn beside(dot: Rect, name: &str, size: f64, taken: Option<Rect>) -> Rect {
    let rect = Rect::of_text(dot.middle, name, size, LETTER_WIDTHS[1]);
    let towards = |way: [f64; 2]| Rect {
        middle: [0, 1].map(|axis| dot.middle[axis] + way[axis] * (dot.half[axis] + rect.half[axis])),
        ..rect
    };
    let sides = [[0.0, 1.0], [0.0, -1.0], [1.0, 0.0], [-1.0, 0.0]].map(towards);
    sides.into_iter().find(|side| taken.is_none_or(|taken| !taken.overlaps(*side))).unwrap_or(sides[0])
}

fn write_text(Rect { middle: [x, y], .. }: Rect, size: f64, extra: &str, words: &str) -> String {
    // Not every viewer can centre text on its height, so the baseline is placed here.
    format!(
        "<text x=\"{x:.2}\" y=\"{:.2}\" font-size=\"{size:.2}\"{extra}>{}</text>\n",
        y + 0.35 * size,
        text(words)
    )
}
