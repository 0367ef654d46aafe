//! How a job reports to its caller, and how the caller stops it.

use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;

use fractile::{Diagnostic, Field, Scene};

use super::outputs::Outputs;

/// What a job reports while it runs.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Event<'e> {
    /// The job made a choice that its user may want to know of, such as which field is the heights.
    Note(&'e str),
    /// The result may not be what was meant, such as when samples were clipped.
    Warning(&'e str),
    /// A function warns of an expression that was given as an option. The warnings about the recipe's own text are
    /// not repeated here; they are in [`Recipe::warnings`](fractile::Recipe::warnings).
    ExpressionWarning(&'e Diagnostic),
    /// A long stage of the work began. The text says what it does, such as "exporting".
    Started(&'e str),
    /// This share of the current stage is done, from 0 to 1.
    Progress(f64),
    /// The current stage is over, whether or not it succeeded.
    Finished,
}

/// A GPU. This crate reaches one only through this trait, so that it does not depend on wgpu.
pub trait Device: Send + Sync {
    /// The same field, whose grids are filled on the GPU.
    ///
    /// # Errors
    /// If there is no GPU, or the field has no shader.
    fn field(&self, field: &Field) -> Result<Field, fractile::Error>;

    /// The same scene, whose pictures are drawn on the GPU.
    ///
    /// # Errors
    /// As [`field`](Self::field).
    fn scene(&self, scene: &Scene) -> Result<Scene, fractile::Error>;

    /// What the driver calls the GPU, if there is one.
    fn name(&self) -> Option<String>;
}

type Listener = dyn Fn(Event<'_>) + Send + Sync;

/// What a job runs in. The default reports to no one, and never interrupts.
///
/// It holds no state of a job, so any number of jobs may share one, also at the same time.
#[derive(Clone, Default)]
#[must_use]
pub struct Context {
    listener: Option<Arc<Listener>>,
    pub(super) should_stop: Option<Arc<dyn Fn() -> bool + Send + Sync>>,
    pub(super) protected: Vec<PathBuf>,
    pub(super) names_flags: bool,
    pub(super) outputs: Option<&'static Outputs>,
    pub(super) device: Option<&'static dyn Device>,
}

impl Context {
    /// The default context.
    pub fn new() -> Self {
        Self::default()
    }

    /// Calls `listener` with each [`Event`], on whichever thread does that part of the work.
    pub fn on_event(self, listener: impl Fn(Event<'_>) + Send + Sync + 'static) -> Self {
        Self { listener: Some(Arc::new(listener)), ..self }
    }

    /// Has jobs call `should_stop` before each block of samples, on any thread. Once it returns true, the job fails
    /// with [`fractile::Error::Interrupted`], and leaves every file as it was.
    pub fn interruptible(self, should_stop: impl Fn() -> bool + Send + Sync + 'static) -> Self {
        Self { should_stop: Some(Arc::new(should_stop)), ..self }
    }

    /// Has jobs refuse to replace this file. Give it each file that the recipe was made from.
    pub fn protect(mut self, input: impl Into<PathBuf>) -> Self {
        self.protected.push(input.into());
        self
    }

    /// Has messages name options as the command line's flags, and leaves it to the caller to commit `outputs`.
    #[doc(hidden)]
    pub fn for_command_line(self, outputs: &'static Outputs) -> Self {
        Self { names_flags: true, outputs: Some(outputs), ..self }
    }

    /// Has the jobs that can do so compute on this GPU.
    #[doc(hidden)]
    pub fn on_device(self, device: &'static dyn Device) -> Self {
        Self { device: Some(device), ..self }
    }

    pub(super) fn report(&self, event: Event<'_>) {
        if let Some(listener) = &self.listener {
            listener(event);
        }
    }
}

impl fmt::Debug for Context {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Context").field("protected", &self.protected).finish_non_exhaustive()
    }
}
