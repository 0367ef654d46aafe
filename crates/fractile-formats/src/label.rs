//! The column that names regions in a file of polygons.

use fractile::{Error, Field, Region, RegionMap};

/// Checks that `label` is `id`, or a column that names the regions of one of `layers`. The writers pass over one
/// that is neither.
///
/// # Errors
/// If it is not, with the names that would do.
pub fn check_label(label: &str, layers: &[Field]) -> Result<(), Error> {
    let with_column = || layers.iter().filter(|layer| layer.root_column(label).is_ok());
    if is_id(label) || with_column().any(|layer| !layer.has_root()) {
        return Ok(());
    }
    let Some(finer) = with_column().next() else {
        return Field::check_root_column(layers.iter(), label);
    };
    Err(Error::Invalid(format!(
        "`{finer}` has no column `{label}` to label by; that column names the regions of level 0, so add those as another field"
    )))
}

/// What `label` calls a region, unless it is for another layer.
pub(crate) fn name_of(label: &str, layer: &RegionMap, region: &Region) -> Option<String> {
    let cell = layer.column(label).map(|column| column.text(region.id as usize).to_owned());
    cell.or_else(|| is_id(label).then(|| region.id.to_string()))
}

fn is_id(label: &str) -> bool {
    label.eq_ignore_ascii_case("id")
}
