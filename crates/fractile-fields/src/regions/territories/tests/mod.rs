//! Tiles against a plain reference, and the rules that every layer keeps.

mod reference;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use self::reference::{Node, Owners, piece};
use super::cascade::Cascade;
use super::model::{Model, TerritorySettings};
use crate::context::Context;
use crate::regions::site::{Cell, NOWHERE};
use crate::tiles::area::Area;
use crate::tiles::input::FieldInput;
use crate::{Detail, Period, Points, Seed, SiteList, TileCache};

/// A formula of x and y.
#[derive(Debug)]
struct Formula(fn(f64, f64) -> f64);

impl FieldInput for Formula {
    fn batch(&self, points: Points<'_>, out: &mut [f64], _: &Context) {
        out.iter_mut().zip(points.x.iter().zip(points.y)).for_each(|(out, (&x, &y))| *out = self.0(x, y));
    }

    fn reads_time(&self) -> bool {
        false
    }
}

fn formula(formula: fn(f64, f64) -> f64) -> Option<Arc<dyn FieldInput>> {
    Some(Arc::new(Formula(formula)))
}

/// Even ground, walls with weights and gaps between capitals, a crowded list, and a period.
fn settings(kind: u64, seed: u64) -> TerritorySettings {
    let plain = TerritorySettings {
        size: Some(16.0),
        list: None,
        cost: None,
        habitable: None,
        weight: None,
        heaviest: 4.0,
        depth: Detail::Auto,
        range: Some(19.0),
        reach: None,
        seed: Seed::from(seed),
        period: Period::default(),
    };
    let cost =
        formula(
            |x, y| if (x + 0.5 * y).rem_euclid(13.0) < 1.5 { 40.0 } else { 1.0 + (y / 7.0).rem_euclid(3.0) },
        );
    let weight = formula(|x, y| 0.5 + (0.37 * x + 0.61 * y).rem_euclid(1.5));
    let twins = (0..12).flat_map(|pair| {
        let [x, y] = [(pair * 37 + seed) % 41, (pair * 23 + 3 * seed) % 43].map(|at| at as f64 - 20.3);
        [[x, y], [x + 0.09 + 0.2 * pair as f64, y + 0.05]]
    });
    match kind {
        0 => plain,
        1 => TerritorySettings {
            cost,
            weight,
            habitable: formula(|x, y| f64::from((x - y).rem_euclid(50.0) < 35.0)),
            ..plain
        },
        2 => TerritorySettings {
            cost,
            weight,
            size: Some(4.0),
            list: Some(SiteList::new(twins).unwrap()),
            ..plain
        },
        _ => TerritorySettings { cost, period: [48.0, 32.0].into(), ..plain },
    }
}

fn model(kind: u64, seed: u64, tile_side: usize) -> Model {
    // A list keeps its usual top layer here, so that its twins share nodes.
    Model { tile_side, top: 4, ..Model::new(settings(kind, seed)).unwrap() }
}

fn owners(cascade: &Cascade<'_>, level: u32, layer: u32, area: Area) -> Owners {
    let patch = cascade.patch(level, layer, area);
    let node = |index: usize| area.node([(index % area.width) as i32, (index / area.width) as i32]);
    patch
        .labels
        .iter()
        .enumerate()
        .map(|(index, &label)| (node(index), patch.capitals[usize::from(label)].site.cell))
        .collect()
}

fn assert_agree(tiled: &Owners, plain: &Owners, case: &str) {
    let wrong = tiled.iter().find(|(node, owner)| plain[*node] != **owner);
    assert!(
        wrong.is_none(),
        "{case}: {wrong:?} is {:?} in the reference",
        wrong.map(|(node, _)| plain[node])
    );
    assert!(tiled.values().collect::<BTreeSet<_>>().len() > 1, "{case} has no border");
}

#[test]
fn tiles_equal_the_reference() {
    // With no cache, this also shows that no tile is computed over and over.
    let context = Context::default().with_cache(TileCache::new(0));
    for (kind, far) in [(0, 0), (1, 0), (2, 0), (3, 0), (0, 1 << 40)] {
        let model = model(kind, 7 + kind, 32);
        let cascade = Cascade::new(&model, 0.0, &context);
        for level in 0..2_u32 {
            let (top, case) = (4 + level, format!("kind {kind} at {far}, level {level}"));
            let countries = |layer: u32, area: Area| {
                level.checked_sub(1).map(|above| owners(&cascade, above, layer, area))
            };
            let middle =
                |layer: u32, side: usize| Area::square([(far << (layer - 4)) - side as i64 / 2; 2], side);
            let (seen, whole) = (middle(top, 72), middle(top, if kind == 2 { 380 } else { 200 }));
            let plain = reference::grow(&cascade, level, whole, countries(top, whole).as_ref());
            assert_agree(&owners(&cascade, level, top, seen), &plain, &case);

            // Each finer layer starts from the tiles of the one above, which have just been checked.
            for layer in top + 1..top + 3 {
                let (seen, whole) = (middle(layer, 120), middle(layer, 184));
                let above = whole.parents().grown(4);
                let mut capitals = cascade.patch(level, layer - 1, above).capitals;
                capitals.extend(model.listed_capitals(layer, whole).into_iter().filter(|_| level == 0));
                let capitals = capitals[1..].iter().map(|capital| (capital.site.cell, *capital)).collect();
                let coarse = owners(&cascade, level, layer - 1, above);
                let plain = reference::refine(
                    &cascade,
                    layer,
                    whole,
                    &coarse,
                    &capitals,
                    countries(layer, whole).as_ref(),
                );
                assert_agree(
                    &owners(&cascade, level, layer, seen),
                    &plain,
                    &format!("{case}, layer {layer}"),
                );
            }
        }
    }
}

#[test]
fn each_territory_is_in_one_piece_and_holds_its_capital() {
    let (context, mut checked) = (Context::default(), 0);
    for seed in 0..20 {
        let model = model(seed % 3, seed, 128);
        let cascade = Cascade::new(&model, 0.0, &context);
        for (layer, side) in [(4, 96), (6, 256)] {
            let area = Area::square([-side / 2; 2], side as usize);
            let (patch, owners) = (cascade.patch(0, layer, area), owners(&cascade, 0, layer, area));
            let mut lands: BTreeMap<Cell, BTreeSet<Node>> = BTreeMap::new();
            for (&node, &owner) in &owners {
                lands.entry(owner).or_default().insert(node);
            }
            let is_cut = |land: &BTreeSet<Node>| {
                land.iter().flatten().any(|&at| at == -side / 2 || at == side / 2 - 1)
            };
            for (&owner, land) in lands.iter().filter(|(owner, land)| **owner != NOWHERE && !is_cut(land)) {
                let capital = patch.capitals[usize::from(patch.label_of(owner).unwrap())].node(layer);
                assert!(land.contains(&capital), "seed {seed}, layer {layer}: {owner:?} lacks its capital");
                assert_eq!(
                    piece(capital, |node| land.contains(&node)).len(),
                    land.len(),
                    "seed {seed}, layer {layer}: {owner:?}"
                );
                checked += 1;
            }
        }
    }
    assert!(checked > 200, "only {checked} territories lay in the view");
}
