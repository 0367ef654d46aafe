//! The colour of ground that the recipe gives no colour: meadow, forest, rock and snow, by height and slope.

use super::mixing::{mix, smoothstep};
use super::spot::Spot;
use super::survey::Survey;
use crate::data::vector::Vector;

// These are colours as an image stores them.
const SAND: Vector = Vector([0.78, 0.72, 0.56]);
const MEADOW: Vector = Vector([0.47, 0.54, 0.28]);
const FOREST: Vector = Vector([0.23, 0.36, 0.2]);
const HEATH: Vector = Vector([0.56, 0.52, 0.35]);
const DARK_ROCK: Vector = Vector([0.4, 0.39, 0.39]);
const PALE_ROCK: Vector = Vector([0.57, 0.55, 0.52]);
const SNOW: Vector = Vector([0.95, 0.96, 0.98]);

/// The colour at a spot that is `altitude` of the way from the lowest dry land of the view to the highest.
pub(super) fn colour(spot: &Spot, altitude: f64, survey: &Survey, has_sea: bool) -> Vector {
    let steepness = 1.0 - spot.normal.0[2];
    // Plants climb higher in gullies than on ridges, which makes the edge of each band follow the land.
    let exposure = altitude - 0.14 * spot.hollowness;
    let lowland = mix(MEADOW, FOREST, smoothstep(0.0, 0.05, steepness + 0.02 * spot.hollowness));
    let plants = mix(lowland, HEATH, smoothstep(0.25, 0.6, exposure));
    let rock = mix(PALE_ROCK, DARK_ROCK, smoothstep(-0.6, 0.6, spot.hollowness));
    let bareness = smoothstep(0.15, 0.29, steepness + 0.22 * smoothstep(0.4, 0.8, exposure));
    let ground = mix(plants, rock, bareness);

    // Gentle hills get no snow, however high they are in their view.
    let is_alpine = smoothstep(0.01, 0.03, survey.relief() / survey.view.span);
    let coldness = altitude + 0.06 * spot.hollowness + 0.12 * spot.normal.0[1];
    let snow = is_alpine * smoothstep(0.68, 0.75, coldness) * (1.0 - smoothstep(0.25, 0.42, steepness));
    let beach = if has_sea { 1.0 - smoothstep(0.001, 0.006, altitude + 0.05 * steepness) } else { 0.0 };
    mix(mix(ground, SNOW, snow), SAND, beach.max(spot.wetness))
}
