//! The column that names regions in a file of polygons.

use fractile::{Error, RegionMap};

/// Checks that `label` is `id` or a column of one of `layers`. The writers pass over one that is neither.
///
/// # Errors
/// If it is not, with the names that would do.
pub fn check_label(label: &str, layers: &[RegionMap]) -> Result<(), Error> {
    if label.eq_ignore_ascii_case("id") || layers.iter().any(|layer| layer.column(label).is_some()) {
        return Ok(());
    }
    let known: Vec<&str> =
        layers.iter().flat_map(RegionMap::columns).map(|column| column.name()).chain(["id"]).collect();
    let (name, known) = (layers.first().map_or("", |layer| &layer.name), known.join("`, `"));
    let mut above = layers.iter().flat_map(RegionMap::root_columns);
    let help = if above.any(|column| column.name().eq_ignore_ascii_case(label)) {
        "that column names the regions of level 0, so add those as another field".to_owned()
    } else {
        format!("there is `{known}`")
    };
    Err(Error::Invalid(format!("`{name}` has no column `{label}` to label by; {help}")))
}
