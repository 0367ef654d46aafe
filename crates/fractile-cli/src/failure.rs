//! How a command ends when it cannot do its job.

use std::io;
use std::process::ExitCode;

use crate::console;

pub(crate) type Result<T> = std::result::Result<T, Failure>;

#[derive(Debug)]
pub(crate) enum Failure {
    /// The user can mend it by changing a recipe, file or flag. Exit code 2.
    BadInput(String),
    /// Something else went wrong, such as a full disk. Exit code 1.
    Failed(String),
    /// Whatever reads our standard output, such as `head`, has had enough. Exit code 0.
    ReaderLeft,
}

impl Failure {
    pub(crate) fn printing(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::BrokenPipe => Self::ReaderLeft,
            _ => Self::Failed(format!("cannot write to standard output: {error}")),
        }
    }

    pub(crate) fn report(self) -> ExitCode {
        let (message, code) = match self {
            Self::BadInput(message) => (message, 2),
            Self::Failed(message) => (message, 1),
            Self::ReaderLeft => return ExitCode::SUCCESS,
        };
        console::error(&message);
        ExitCode::from(code)
    }
}

impl From<fractile::Error> for Failure {
    fn from(error: fractile::Error) -> Self {
        match error {
            fractile::Error::NeedsPixel(_) => Self::BadInput(format!("{error}: add `--step S`")),
            fractile::Error::Device(_) => Self::Failed(error.to_string()),
            _ => Self::BadInput(error.to_string()),
        }
    }
}

impl From<fractile_jobs::Error> for Failure {
    fn from(error: fractile_jobs::Error) -> Self {
        match error {
            fractile_jobs::Error::Request(error) => error.into(),
            _ => Self::Failed(error.to_string()),
        }
    }
}

/// Returns early with [`Failure::BadInput`] and a formatted message.
macro_rules! refuse {
    ($($message:tt)*) => {
        return Err($crate::failure::Failure::BadInput(format!($($message)*)))
    };
}

pub(crate) use refuse;
