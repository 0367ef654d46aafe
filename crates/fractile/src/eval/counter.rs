//! Telling a job how far a long request has come.

use std::fmt;
use std::sync::Arc;

/// A piece of work that has been done with a field.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Work {
    /// This many samples of a grid.
    Samples(usize),
    /// This many pixels of a picture in 3D.
    Pixels(usize),
}

/// Whoever wants to hear of [`Work`], if anyone does.
#[derive(Clone, Default)]
pub(crate) struct Counter(pub(crate) Option<Arc<dyn Fn(Work) + Send + Sync>>);

impl Counter {
    #[inline]
    pub(crate) fn count(&self, work: Work) {
        if let Some(listener) = &self.0 {
            listener(work);
        }
    }
}

impl fmt::Debug for Counter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Counter").finish_non_exhaustive()
    }
}
