//! The pinned hashes of samples: writing them, and checking them on another kind of processor.

use anyhow::Result;
use xshell::{Shell, cmd};

use crate::paths;
use crate::setup::{self, ARM_TARGET};

/// Adds a pin for each function's example, and each example recipe, that has none. It changes no old line.
pub(crate) fn add(shell: &Shell) -> Result<()> {
    Ok(cmd!(shell, "cargo test --locked --test recipes pinned::").env("FRACTILE_PIN", "add").run()?)
}

/// As [`add`], and also replaces each wrong hash that CHANGELOG.md names.
pub(crate) fn correct(shell: &Shell) -> Result<()> {
    Ok(cmd!(shell, "cargo test --locked --test recipes pinned::").env("FRACTILE_PIN", "correct").run()?)
}

pub(crate) fn check_on_arm(shell: &Shell) -> Result<()> {
    if cfg!(target_arch = "aarch64") {
        return Ok(cmd!(shell, "cargo test --locked --test recipes pinned::").run()?);
    }
    if !cfg!(target_os = "linux") {
        eprintln!(
            "warning: the samples are NOT checked on ARM, since QEMU runs single programs only on Linux"
        );
        return Ok(());
    }
    setup::system_tools(shell, &[setup::ARM_EMULATOR])?;
    let (folder, _path) =
        (paths::cross(shell), shell.push_env("PATH", setup::path_with_rust_for(shell, ARM_TARGET)?));
    cmd!(
        shell,
        "cargo test --locked -p fractile --test recipes --target {ARM_TARGET} --target-dir {folder} pinned::"
    )
    .env("CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER", "aarch64-linux-gnu-gcc")
    .env("CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_RUNNER", "qemu-aarch64 -L /usr/aarch64-linux-gnu")
    .run()?;
    Ok(())
}
