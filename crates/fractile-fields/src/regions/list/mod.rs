//! Sites that the user gives, which stand still or bounce in a box.
//!
//! A list is searched through a k-d tree, one point at a time and in f64. Each row here uses only those
//! below it.
//!
//! | File | Job |
//! |---|---|
//! | [`site_list`] | Holds the public [`SiteList`], and keeps a tree for each of the last few times. |
//! | [`nearest`] | Finds the nearest site to a point, and the nearest border. This is the batch path. |
//! | [`sweep`] | Visits the sites in an area. The grid paths use it to list the sites around a block. |
//! | [`tree`] | Builds the k-d tree, and walks it for a [`TreeVisitor`]. |
//! | [`buckets`] | Answers most searches from a uniform grid, without the tree. |
//! | [`listed_site`] | Holds one site. |

mod buckets;
mod listed_site;
mod nearest;
mod site_list;
mod sweep;
mod tree;

pub(super) use listed_site::ListedSite;
pub(super) use nearest::{NearestFinder, bisector_distance_squared, is_searchable};
pub use site_list::SiteList;
pub(super) use tree::{Node, SiteTree, TreeVisitor};
