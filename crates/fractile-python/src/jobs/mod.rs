//! The jobs of `fractile-jobs`. Each takes its options as a dict, which `_recipe.py` has filled and type-checked.

pub(crate) mod export;
pub(crate) mod march;
pub(crate) mod mesh;
mod options;
pub(crate) mod shader;

use std::path::PathBuf;
use std::sync::mpsc;

use fractile::Diagnostic;
use fractile_jobs::{Context, Error, Event};
use pyo3::exceptions::PyOSError;
use pyo3::prelude::*;

use crate::error::{raise, report, warn_of};
use crate::files::Files;
use crate::threads;

/// How a job is to run: `fractile._arguments.Running`.
#[derive(FromPyObject)]
pub(crate) struct Running {
    threads: Option<i64>,
    /// The files that the recipe has read, which no job may replace.
    inputs: Vec<PathBuf>,
}

/// An [`Event`] that is kept until the job is done.
enum Message {
    Note(String),
    Warning(String),
    ExpressionWarning(Diagnostic),
}

impl Running {
    /// Runs a job without the GIL, and then passes on its notes and warnings. `files` are those of its recipe, if
    /// it has one.
    fn run<T: Send>(
        self,
        py: Python<'_>,
        files: Option<&Files>,
        work: impl FnOnce(&Context) -> Result<T, Error> + Send,
    ) -> PyResult<T> {
        // Python shows a warning at the caller's line, so it must be issued on the caller's thread.
        let (sender, reported) = mpsc::channel();
        let context = Context::new().on_event(move |event| {
            let message = match event {
                Event::Note(text) => Message::Note(text.to_owned()),
                Event::Warning(text) => Message::Warning(text.to_owned()),
                Event::ExpressionWarning(warning) => Message::ExpressionWarning(warning.clone()),
                _ => return,
            };
            // The receiver outlives the job, so this cannot fail.
            let _ = sender.send(message);
        });
        let context = self.inputs.into_iter().fold(context, Context::protect);
        let outcome = threads::job(py, context, self.threads, work)?;
        let done = outcome.map_err(|error| explain(py, error, files))?;
        for message in reported.try_iter() {
            match message {
                Message::Note(text) => report(py, "note", text),
                Message::Warning(text) => report(py, "warn", text),
                Message::ExpressionWarning(warning) => warn_of(py, &warning),
            }?;
        }
        Ok(done)
    }
}

fn explain(py: Python<'_>, error: Error, files: Option<&Files>) -> PyErr {
    match (error, files) {
        (Error::Request(error), Some(files)) => files.explain(py, error),
        (Error::Request(error), None) => raise(error),
        (error, _) => match &error {
            // With the system's code, Python chooses the subclass, such as `PermissionError`.
            Error::Writing { cause, .. } if cfg!(unix) && cause.raw_os_error().is_some() => {
                PyOSError::new_err((cause.raw_os_error(), error.to_string()))
            }
            _ => PyOSError::new_err(error.to_string()),
        },
    }
}
