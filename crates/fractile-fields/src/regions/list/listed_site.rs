//! A site as the indexes of a list store it.

/// One site. Where several share a position, only the first is stored.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ListedSite {
    pub(crate) position: [f64; 2],
    /// Its row in the list, which is also its id.
    pub(crate) row: u32,
}
