//! Any bytes are refused, or are a table with a finite position and a cell of every column in each row.

#![no_main]

use fractile::CoordinateColumns;
use fractile_formats::{read_points, read_sites};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    // One reading of each input, chosen by its length: under a fuzzer, setting up a CSV reader is slow.
    let names = [[None, None], [None, None], [None, None], [Some("2"), Some("1")], [Some("a"), None]]
        [bytes.len() % 5];
    let mut columns = CoordinateColumns::default();
    [columns.x, columns.y] = names.map(|name| name.map(str::to_owned));
    if bytes.len().is_multiple_of(3) {
        if let Ok(points) = read_points(bytes, &columns).map(|read| read.table) {
            check([&points.x, &points.y].into_iter().chain(&points.z).collect());
        }
    } else if let Ok(sites) = read_sites(bytes, &columns).map(|read| read.table) {
        check([&sites.x, &sites.y].into_iter().chain(sites.velocity.iter().flatten()).collect());
        for column in &sites.columns {
            assert_eq!(column.cells().count(), sites.x.len());
            assert!(column.numbers().is_none_or(|numbers| numbers.len() == sites.x.len()));
        }
    }
});

fn check(axes: Vec<&Vec<f64>>) {
    for axis in &axes {
        assert!(!axis.is_empty() && axis.len() == axes[0].len() && axis.iter().all(|at| at.is_finite()));
    }
}
