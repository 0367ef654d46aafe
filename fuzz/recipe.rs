//! Any text is refused with a diagnostic, or is a recipe whose grids equal its points and keep their range.

#![no_main]

use std::sync::Arc;

use fractile::{
    CoordinateColumns, Error, Field, FieldKind, Grid, InputError, Inputs, Language, Raster, RawLayout,
    Recipe, Sample, SiteTable,
};

/// The recipes that can be used. The length of a name chooses among them.
#[derive(Debug)]
struct Files(Vec<String>);

impl Inputs for Files {
    fn sites(&self, _: &str, columns: &CoordinateColumns) -> Result<SiteTable, InputError> {
        Ok(fractile_formats::read_sites(b"x,y,population,flag\n0,0,5,#f00\n9,2,,\n3,-7,1,#0f0\n", columns)?
            .table)
    }

    fn raster(&self, _: &str, _: RawLayout) -> Result<Raster, InputError> {
        let mut raster = Raster::builder(3, 2)?;
        raster.extend([0.0, 1.0, 4.0, f64::NAN, -2.0, 0.5]);
        Ok(raster.build()?)
    }

    fn recipe(&self, name: &str) -> Result<String, InputError> {
        Ok(self.0.get(name.len() % 4).ok_or("no such file")?.clone())
    }
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    // Each `@` starts another file.
    let files = Files(text.split('@').map(str::to_owned).collect());
    let text = text.split('@').next().unwrap_or_default();
    let recipe = match Recipe::builder(text).inputs(Arc::new(files)).build() {
        Ok(recipe) => recipe,
        Err(Error::Recipe(diagnostic)) => return assert!(text.get(diagnostic.span()).is_some()),
        Err(other) => panic!("no place in the text: {other}"),
    };
    // These may refuse, but not panic.
    let _ = (recipe.view(0.5), recipe.field(text.lines().last().unwrap_or_default()));
    if let Err(error) = recipe.shader().language(Language::Glsl).source() {
        assert!(!error.to_string().contains("cannot be translated"), "{error}");
    }
    let Ok(field) = recipe.output().map(Field::single_threaded) else { return };
    if field.kind() == FieldKind::Colour {
        samples(&field, |colour: [f32; 4]| colour.map(f32::to_bits));
    } else {
        let (low, high) = field.range().unwrap_or((f64::NEG_INFINITY, f64::INFINITY));
        let rounding = 1e-6 * low.abs().max(high.abs());
        for value in samples(&field, f64::to_bits) {
            assert!(!(value < low - rounding || value > high + rounding), "{value} is outside {low}..{high}");
        }
    }
});

/// A small grid, once it has been compared with its points.
fn samples<T: Sample, B: PartialEq + std::fmt::Debug>(field: &Field, bits: impl Fn(T) -> B) -> [T; 6] {
    let (grid, mut samples) = (Grid::new(3, 2).with_origin([-0.75, 0.25]).with_step(0.5), [T::default(); 6]);
    field.grid(&grid, &mut samples).unwrap();
    for index in [0, 4] {
        assert_eq!(bits(field.point(grid.point(index % 3, index / 3, 0)).unwrap()), bits(samples[index]));
    }
    samples
}
