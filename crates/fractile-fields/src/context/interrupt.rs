//! Giving up a request between two pieces of its work.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

/// A caller's test of whether to stop, and whether it has ever said yes. Clones share both.
#[derive(Clone)]
pub(super) struct Interrupt(Arc<Latch<dyn Fn() -> bool + Send + Sync>>);

struct Latch<F: ?Sized> {
    has_stopped: AtomicBool,
    should_stop: F,
}

impl Interrupt {
    pub(super) fn new(should_stop: impl Fn() -> bool + Send + Sync + 'static) -> Self {
        Self(Arc::new(Latch { has_stopped: AtomicBool::new(false), should_stop }))
    }

    pub(super) fn should_stop(&self) -> bool {
        if !self.has_stopped() && (self.0.should_stop)() {
            self.0.has_stopped.store(true, Ordering::Relaxed);
        }
        self.has_stopped()
    }

    pub(super) fn has_stopped(&self) -> bool {
        self.0.has_stopped.load(Ordering::Relaxed)
    }
}

impl fmt::Debug for Interrupt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Interrupt").field("has_stopped", &self.has_stopped()).finish_non_exhaustive()
    }
}
