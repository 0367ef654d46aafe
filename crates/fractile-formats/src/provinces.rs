//! A picture in which each province has a colour of its own, and the table that numbers them, as strategy games use.

use fractile::{NO_REGION, Region, RegionMap};

use crate::{Cells, csv_header, csv_rows};

/// The colour of the province of this number. No two numbers below 2^24 share one, and 0 is black.
pub fn province_colour(number: u32) -> [u8; 3] {
    // Each step can be undone, and together they give neighbouring numbers very different colours.
    let spread = number.wrapping_mul(0x9e_3779) & 0xff_ffff;
    let [_, red, green, blue] = (spread ^ (spread >> 12)).to_be_bytes();
    [red, green, blue]
}

/// A CSV file with a row for each region of `map`, numbered from 1. `numbers` are those of the picture's pixels, and its
/// first pixel is the map's north-west corner.
pub fn province_table(map: &RegionMap, numbers: &[u32]) -> String {
    let regions = &map.regions;
    let mut pixels = vec![0; regions.len() + 1];
    numbers.iter().for_each(|&number| pixels[number as usize] += 1);
    let numbered = |whole: &dyn Fn(u32) -> i64| Cells::Ids((1..=regions.len() as u32).map(whole).collect());
    let of_regions = |whole: &dyn Fn(&Region) -> i64| Cells::IdsOrBlanks(regions.iter().map(whole).collect());
    let channel = |index: usize| numbered(&|number| province_colour(number)[index].into());
    let in_pixels = |distance: f64| (distance / map.step).round() as i64;
    let neighbours = |region: &Region| {
        let indices = region
            .neighbours
            .iter()
            .filter_map(|other| regions.binary_search_by_key(&other.id, |own| own.id).ok());
        indices.map(|index| (index + 1).to_string()).collect::<Vec<_>>().join(" ")
    };
    let mut columns = vec![
        ("province", numbered(&i64::from)),
        ("red", channel(0)),
        ("green", channel(1)),
        ("blue", channel(2)),
        ("id", of_regions(&|region| region.id)),
        ("country", of_regions(&|region| region.root.unwrap_or(NO_REGION))),
        ("column", of_regions(&|region| in_pixels(region.label_point[0] - map.bounds[0]))),
        ("row", of_regions(&|region| in_pixels(map.bounds[3] - region.label_point[1]))),
        ("pixels", numbered(&|number| pixels[number as usize])),
        ("neighbours", Cells::Texts(regions.iter().map(neighbours).collect())),
    ];
    let mut names: Vec<String> = columns.iter().map(|(name, _)| (*name).to_owned()).collect();
    for column in map.root_columns() {
        let cell = |region: &Region| column.text(region.root.unwrap_or(region.id) as usize).to_owned();
        columns.push(("", Cells::Texts(regions.iter().map(cell).collect())));
        let is_taken = names.iter().any(|name| name.eq_ignore_ascii_case(column.name()));
        names.push(format!("{}{}", if is_taken { "site_" } else { "" }, column.name()));
    }
    let cells: Vec<Cells> = columns.into_iter().map(|(_, cells)| cells).collect();
    csv_header(&names.iter().map(String::as_str).collect::<Vec<_>>()) + &csv_rows(&cells, regions.len())
}
