//! The workspace's chores, run as `cargo xtask CHORE`.

use anyhow::{Result, bail};
use xshell::{Shell, cmd};

fn main() -> Result<()> {
    let shell = Shell::new()?;
    shell.change_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/.."));
    match std::env::args().nth(1).as_deref() {
        Some("test") => test(&shell),
        _ => bail!("usage: cargo xtask test"),
    }
}

fn test(shell: &Shell) -> Result<()> {
    cmd!(shell, "cargo fmt --all --check").run()?;
    cmd!(shell, "cargo clippy --locked --workspace --all-targets -- -D warnings").run()?;
    cmd!(shell, "cargo doc --locked --no-deps --lib").env("RUSTDOCFLAGS", "-D warnings").run()?;
    cmd!(shell, "cargo test --locked").run()?;
    Ok(())
}
