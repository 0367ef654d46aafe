use fractile_fields::Grid;

use crate::Recipe;

#[derive(Debug, PartialEq)]
enum Copied {
    Nothing,
    Generators,
    Fields,
    /// Whole fields, with this many columns and rows of each computed again.
    RepairedFields([u32; 2]),
}

/// What a block of 64² samples copies from its neighbours.
fn copied(text: &str, grid: Grid) -> Copied {
    let field = Recipe::new(text).unwrap().output().unwrap();
    let (x, y): (Vec<f64>, Vec<f64>) = (0..64).map(|index| (grid.x(index), grid.y(index))).unzip();
    let (copying, mut repairs) = (field.sampler.copying.unwrap(), Vec::new());
    let Some(program) = copying.program_for([&x, &y], grid.step, &mut repairs) else {
        return Copied::Nothing;
    };
    let counts = repairs.first().map(|axes| axes.map(|[ahead, behind]| (ahead | behind).count_ones()));
    match counts {
        _ if !copying.is_whole(program) => Copied::Generators,
        None | Some([0, 0]) => Copied::Fields,
        Some(counts) => Copied::RepairedFields(counts),
    }
}

/// The middle of a wide view, where no sample is exactly a step from the next.
fn inexact_block() -> Grid {
    let grid = Grid::new(64, 64).with_origin([-3000.1, 3000.1]).with_step(0.3).with_offset(10_100, 9_800);
    assert!((0..63).all(|index| grid.x(index) + 0.3 != grid.x(index + 1) && grid.y(index) - 0.3 != grid.y(index + 1)));
    grid
}

const GENERATORS: [&str; 5] = [
    "perlin(90, 6)",
    "simplex(90, 6)",
    "brownian(90, depth: 6)",
    "voronoi(7.6543).f1",
    "partition(77).random",
];

#[test]
fn only_what_cannot_tell_a_rounding_error_is_copied_from_an_inexact_neighbour() {
    for generator in GENERATORS {
        let copied = |text: &str| copied(&text.replace('G', generator), inexact_block());
        assert_eq!(copied("hillshade(9 * G ^ 2) + x"), Copied::Fields, "{generator}");
        assert_eq!(copied("hillshade(G + x * y)"), Copied::Generators, "{generator}");
        assert_eq!(copied("hillshade(G.at(x + y, x - y))"), Copied::Nothing, "{generator}, turned");
    }
    assert_eq!(copied("hillshade(partition(77).edge)", inexact_block()), Copied::Nothing);
}

#[test]
fn a_few_inexact_columns_are_repaired() {
    let grid = Grid::new(64, 64).with_step(8.0 / 15.0).with_offset(256, 256);
    let is_inexact = |index: usize| grid.x(index) + grid.step != grid.x(index + 1);
    let gaps = (0..63).filter(|&index| is_inexact(index)).count() as u32;
    assert!((1..16).contains(&gaps), "{gaps}");
    // Each gap has a column on either side.
    assert_eq!(copied("hillshade(partition(77).edge)", grid), Copied::RepairedFields([2 * gaps; 2]));
    assert_eq!(
        copied("hillshade(perlin(90).at(x + perlin(9.1), y))", grid),
        Copied::RepairedFields([2 * gaps, 0])
    );
}
