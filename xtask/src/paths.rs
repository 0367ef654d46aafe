//! Where the chores find files and put them.

use std::path::PathBuf;

use anyhow::Result;
use xshell::{Shell, cmd};

pub(crate) const NPM: &str = if cfg!(windows) { "npm.cmd" } else { "npm" };

pub(crate) const LICENCES: [&str; 2] = ["LICENSE-APACHE", "LICENSE-MIT"];

pub(crate) fn target(shell: &Shell) -> PathBuf {
    shell.current_dir().join(shell.var_os("CARGO_TARGET_DIR").unwrap_or("target".into()))
}

/// Where the set-up installs tools.
pub(crate) fn tools(shell: &Shell) -> PathBuf {
    target(shell).join("tools")
}

/// Where builds for other targets go. They have their own folder, since another Rust may make them.
pub(crate) fn cross(shell: &Shell) -> PathBuf {
    target(shell).join("cross")
}

/// The command line, freshly built for tests.
pub(crate) fn debug_command(shell: &Shell) -> Result<PathBuf> {
    cmd!(shell, "cargo build --locked").run()?;
    Ok(target(shell).join("debug").join("fractile"))
}

/// The command line, freshly built as users have it.
pub(crate) fn release_command(shell: &Shell) -> Result<PathBuf> {
    cmd!(shell, "cargo build --locked --release").run()?;
    Ok(target(shell).join("release").join("fractile"))
}
