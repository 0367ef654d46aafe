//! The pinned hashes of samples: writing them, and checking them on another kind of processor.

use anyhow::Result;
use xshell::{Shell, cmd};

use crate::tools;

const ARM: &str = "aarch64-unknown-linux-gnu";

pub(crate) fn write(shell: &Shell) -> Result<()> {
    Ok(cmd!(shell, "cargo test --locked --test recipes pinned::").env("FRACTILE_PIN", "1").run()?)
}

pub(crate) fn check_on_arm(shell: &Shell) -> Result<()> {
    const PACKAGES: [&str; 3] = ["gcc-aarch64-linux-gnu", "libc6-dev-arm64-cross", "qemu-user"];
    if cfg!(target_arch = "aarch64") {
        return Ok(cmd!(shell, "cargo test --locked --test recipes pinned::").run()?);
    }
    if !cfg!(target_os = "linux") {
        eprintln!(
            "warning: the samples are NOT checked on ARM, since QEMU runs single programs only on Linux"
        );
        return Ok(());
    }
    let are_ready = || tools::are_on_path(&["aarch64-linux-gnu-gcc", "qemu-aarch64"]);
    tools::require(shell, "a linker and an emulator for 64-bit ARM", &PACKAGES, are_ready)?;
    let (folder, _path) =
        (tools::cross_folder(shell), shell.push_env("PATH", tools::path_with_rust_for(shell, ARM)?));
    cmd!(
        shell,
        "cargo test --locked -p fractile --test recipes --target {ARM} --target-dir {folder} pinned::"
    )
    .env("CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER", "aarch64-linux-gnu-gcc")
    .env("CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_RUNNER", "qemu-aarch64 -L /usr/aarch64-linux-gnu")
    .run()?;
    Ok(())
}
