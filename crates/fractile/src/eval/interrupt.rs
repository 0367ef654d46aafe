//! Giving up a request between two of its blocks.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::Error;

/// Says whether to give up. The default never does.
#[derive(Clone, Default)]
pub(crate) struct Interrupt(Option<Arc<Latch<dyn Fn() -> bool + Send + Sync>>>);

struct Latch<F: ?Sized> {
    stopped: AtomicBool,
    should_stop: F,
}

impl Interrupt {
    pub(crate) fn new(should_stop: impl Fn() -> bool + Send + Sync + 'static) -> Self {
        Self(Some(Arc::new(Latch { stopped: AtomicBool::new(false), should_stop })))
    }

    #[inline]
    pub(crate) fn is_never(&self) -> bool {
        self.0.is_none()
    }

    /// Whether the next block is to be skipped. Once one is, all are.
    pub(crate) fn skips(&self) -> bool {
        self.0.as_ref().is_some_and(|latch| {
            if !latch.stopped.load(Ordering::Relaxed) && (latch.should_stop)() {
                latch.stopped.store(true, Ordering::Relaxed);
            }
            latch.stopped.load(Ordering::Relaxed)
        })
    }

    /// Fails if any block has been skipped.
    pub(crate) fn check(&self) -> Result<(), Error> {
        match &self.0 {
            Some(latch) if latch.stopped.load(Ordering::Relaxed) => Err(Error::Interrupted),
            _ => Ok(()),
        }
    }
}

impl fmt::Debug for Interrupt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Interrupt").finish_non_exhaustive()
    }
}
