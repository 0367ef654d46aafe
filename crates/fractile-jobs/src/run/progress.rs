//! Counting the work of one stage of a job.

use std::sync::atomic::{AtomicU64, Ordering};

use super::context::{Context, Event};

/// A stage that has started. It is reported as finished when this is dropped.
pub(crate) struct Progress<'c> {
    context: &'c Context,
    done: AtomicU64,
    total: u64,
}

impl<'c> Progress<'c> {
    pub(super) fn start(context: &'c Context, stage: &str, total: u64) -> Self {
        context.report(Event::Started(stage));
        Self { context, done: AtomicU64::new(0), total }
    }

    /// Counts this many more of the stage's steps as done.
    pub(crate) fn advance(&self, steps: usize) {
        let done = self.done.fetch_add(steps as u64, Ordering::Relaxed) + steps as u64;
        self.set(done as f64);
    }

    /// Says how many steps are done in all, for work that knows its own progress. A part of a step counts.
    pub(crate) fn set(&self, steps: f64) {
        self.context.report(Event::Progress(steps / self.total as f64));
    }
}

impl Drop for Progress<'_> {
    fn drop(&mut self) {
        self.context.report(Event::Finished);
    }
}
