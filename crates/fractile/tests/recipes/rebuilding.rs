//! Changing the seed or a param of a recipe that has been built.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use fractile::{CoordinateColumns, Grid, InputError, Inputs, Raster, RawLayout, Recipe, SiteTable};

use crate::support::*;

#[derive(Debug, Default)]
struct CountedFiles(AtomicUsize);

impl Inputs for CountedFiles {
    fn sites(&self, name: &str, columns: &CoordinateColumns) -> Result<SiteTable, InputError> {
        self.0.fetch_add(1, Ordering::Relaxed);
        Files.sites(name, columns)
    }

    fn raster(&self, name: &str, layout: RawLayout) -> Result<Raster, InputError> {
        self.0.fetch_add(1, Ordering::Relaxed);
        Files.raster(name, layout)
    }
}

const WORLD: &str = "param tall = 2
param half = tall / 2
tall * raster(\"bowl.npy\") + half * partition(sites: sites(\"capitals.csv\")).random + perlin(9)";

#[test]
fn a_rebuilt_recipe_is_a_fresh_one_that_reads_no_file() {
    let files = Arc::new(CountedFiles::default());
    let first = Recipe::builder(WORLD).inputs(files.clone()).param("tall", 4.0).build().unwrap();
    let reseeded = first.to_builder().seed(9).build().unwrap();
    let taller = reseeded.to_builder().param("tall", 10.0).build().unwrap();
    assert_eq!(files.0.load(Ordering::Relaxed), 2);

    let grid = Grid::new(20, 20).with_origin([-5.0, 15.0]);
    for (rebuilt, tall) in [(&reseeded, 4.0), (&taller, 10.0)] {
        let fresh =
            Recipe::builder(WORLD).inputs(Arc::new(Files)).seed(9).param("tall", tall).build().unwrap();
        assert_eq!(rebuilt.params(), fresh.params());
        assert_eq!(rebuilt.params()[1].value, tall / 2.0);
        let [rebuilt, fresh] =
            [rebuilt, &fresh].map(|world| bits(&world.output().unwrap(), Ask::Grid(&grid)));
        assert_same(&rebuilt, &fresh, WORLD);
    }

    taller.to_builder().inputs(files.clone()).build().unwrap();
    assert_eq!(files.0.load(Ordering::Relaxed), 4);
}

#[test]
fn a_rebuilt_recipe_keeps_its_name_and_checks_its_params() {
    let world = Recipe::builder("param a = 1 in 0 .. 2; a").name("hills.frac").build().unwrap();
    let error = world.to_builder().param("a", 3.0).build().unwrap_err().to_string();
    assert!(error.contains("hills.frac") && error.contains("from 0 to 2"), "{error}");
}
