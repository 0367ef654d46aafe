//! The other libraries run in a process of their own, so that only they get native compiler flags.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};

use anyhow::{Context, Result};
use timing::workload::Workload;

/// It ends when its input is closed.
pub(crate) struct Peers(Child);

impl Peers {
    pub(crate) fn start() -> Result<Self> {
        let program = std::env::var_os("PEERS").context("run this as `cargo xtask bench`")?;
        Ok(Self(Command::new(program).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?))
    }

    /// The nanoseconds a sample of the fastest peer, and its name.
    pub(crate) fn take_turn(&mut self, workload: &Workload) -> Result<(f64, String)> {
        writeln!(self.0.stdin.as_mut().context("no pipe")?, "{}", workload.name)?;
        let mut answer = String::new();
        BufReader::new(self.0.stdout.as_mut().context("no pipe")?).read_line(&mut answer)?;
        let (time, name) = answer.trim().split_once(' ').context("the peers gave no answer")?;
        Ok((time.parse()?, name.into()))
    }
}
