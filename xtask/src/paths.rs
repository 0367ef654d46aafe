//! Installs what the chores need, under `target/tools` where it can.

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use anyhow::{Context, Result, ensure};
use xshell::{Shell, cmd};

pub(crate) const NPM: &str = if cfg!(windows) { "npm.cmd" } else { "npm" };

pub(crate) const LICENCES: [&str; 2] = ["LICENSE-APACHE", "LICENSE-MIT"];

/// The Rust that conda-forge has with matching libraries for other targets.
const CONDA_RUST: &str = "1.94.0";

pub(crate) fn target_folder(shell: &Shell) -> PathBuf {
    shell.current_dir().join(shell.var_os("CARGO_TARGET_DIR").unwrap_or("target".into()))
}

/// Where builds for other targets go. It is their own, since they may be made by another Rust than the rest.
pub(crate) fn cross_folder(shell: &Shell) -> PathBuf {
    target_folder(shell).join("cross")
}

/// A `PATH` whose `cargo` builds for `target`: rustup's, or where that cannot download, conda-forge's.
pub(crate) fn path_with_rust_for(shell: &Shell, target: &str) -> Result<OsString> {
    let (path, home) =
        (shell.var_os("PATH").unwrap_or_default(), target_folder(shell).join("tools").join(target));
    let library = cmd!(shell, "rustc --print target-libdir --target {target}").quiet().read()?;
    if !shell.path_exists(home.join("lib/rustlib").join(target)) {
        if shell.path_exists(library) || cmd!(shell, "rustup target add {target}").run().is_ok() {
            return Ok(path);
        }
        cmd!(shell, "micromamba create -q -y -p {home} -c conda-forge rust={CONDA_RUST} rust-std-{target}={CONDA_RUST}")
            .run()
            .with_context(|| format!("building for {target} needs rustup or micromamba, to fetch Rust's library for it"))?;
    }
    Ok(env::join_paths([home.join("bin")].into_iter().chain(env::split_paths(&path)))?)
}

/// The user's `cargo-deny`, else conda-forge's, else one that is compiled here, which takes minutes.
pub(crate) fn cargo_deny(shell: &Shell) -> Result<PathBuf> {
    const VERSION: &str = "0.19.0";
    let home = target_folder(shell).join("tools").join("cargo-deny");
    let installed =
        || which::which("cargo-deny").or_else(|_| which::which(home.join("bin").join("cargo-deny")));
    if installed().is_err() {
        let install = if are_on_path(&["micromamba"]) {
            cmd!(shell, "micromamba create -q -y -p {home} -c conda-forge cargo-deny={VERSION}")
        } else {
            cmd!(shell, "cargo install --locked --debug --root {home} cargo-deny@{VERSION}")
        };
        install.run()?;
    }
    Ok(installed()?)
}

/// The command line, built for tests.
pub(crate) fn fractile(shell: &Shell) -> Result<PathBuf> {
    cmd!(shell, "cargo build --locked").run()?;
    Ok(target_folder(shell).join("debug").join("fractile"))
}

/// The command line, built as users have it.
pub(crate) fn release(shell: &Shell) -> Result<PathBuf> {
    cmd!(shell, "cargo build --locked --release").run()?;
    Ok(target_folder(shell).join("release").join("fractile"))
}

pub(crate) fn rust_components(shell: &Shell) -> Result<()> {
    for (command, component) in [("fmt", "rustfmt"), ("clippy", "clippy")] {
        if cmd!(shell, "cargo {command} --version").quiet().ignore_stderr().read().is_err() {
            cmd!(shell, "rustup component add {component}").run()?;
        }
    }
    Ok(())
}

/// Installs Debian packages, and says whether it could: that takes apt, and root.
pub(crate) fn apt_install(shell: &Shell, packages: &[&str]) -> Result<bool> {
    if which::which("apt-get").is_err() || !cmd!(shell, "id -u").read().is_ok_and(|user| user == "0") {
        return Ok(false);
    }
    // A second apt fails rather than wait for the first.
    static APT: Mutex<()> = Mutex::new(());
    let _turn = APT.lock();
    cmd!(shell, "apt-get update -qq").run()?;
    cmd!(shell, "apt-get install -y -qq --no-install-recommends {packages...}")
        .env("DEBIAN_FRONTEND", "noninteractive")
        .run()?;
    Ok(true)
}

/// Makes sure of `what`, which these Debian packages give.
pub(crate) fn require(
    shell: &Shell,
    what: &str,
    packages: &[&str],
    is_ready: impl Fn() -> bool,
) -> Result<()> {
    ensure!(
        is_ready() || (apt_install(shell, packages)? && is_ready()),
        "this needs {what}; on Debian, install {}",
        packages.join(" ")
    );
    Ok(())
}

pub(crate) fn are_on_path(programs: &[&str]) -> bool {
    programs.iter().all(|program| which::which(program).is_ok())
}

/// GDAL's commands, which a tutorial runs.
pub(crate) fn gdal(shell: &Shell) -> Result<()> {
    require(shell, "GDAL's ogrinfo", &["gdal-bin"], || are_on_path(&["ogrinfo"]))
}

/// Khronos's compiler, and a GPU that `fractile` can use: a real one, or else Mesa's software driver.
pub(crate) fn shader_tools(shell: &Shell, fractile: &Path) -> Result<()> {
    const PACKAGES: [&str; 3] = ["glslang-tools", "libvulkan1", "mesa-vulkan-drivers"];
    let probe = target_folder(shell).join("gpu-probe.npy");
    let are_ready = || {
        let draws = cmd!(shell, "{fractile} render -e x --size 1 --gpu -o {probe}").quiet().ignore_stderr();
        are_on_path(&["glslangValidator"]) && draws.run().is_ok()
    };
    require(shell, "glslangValidator and a driver for a GPU", &PACKAGES, are_ready)
}

/// A Python that has `tests/requirements.txt` installed.
pub(crate) fn python(shell: &Shell) -> Result<PathBuf> {
    let home = target_folder(shell).join("tools").join("python");
    let (system, python) =
        if cfg!(windows) { ("python", "Scripts/python.exe") } else { ("python3", "bin/python") };
    let (python, stamp) = (home.join(python), home.join("requirements.txt"));
    let wanted = shell.read_file("tests/requirements.txt")?;
    if shell.read_file(&stamp).ok().as_ref() != Some(&wanted) {
        cmd!(shell, "{system} -m venv {home}")
            .run()
            .context("the tests need Python 3.10 or later, with its venv module")?;
        cmd!(shell, "{python} -m pip install --quiet --disable-pip-version-check -r tests/requirements.txt")
            .run()?;
        shell.write_file(stamp, wanted)?;
    }
    Ok(python)
}

/// A `node_modules` folder that has Khronos's glTF validator.
pub(crate) fn node_modules(shell: &Shell) -> Result<PathBuf> {
    const VALIDATOR: &str = "gltf-validator@2.0.0-dev.3.10";
    let home = target_folder(shell).join("tools").join("node");
    let stamp = home.join("installed.txt");
    if shell.read_file(&stamp).ok().as_deref() != Some(VALIDATOR) {
        shell.create_dir(&home)?;
        cmd!(shell, "{NPM} install --silent --no-audit --no-fund --prefix {home} {VALIDATOR}")
            .run()
            .context("the tests need Node.js and npm")?;
        shell.write_file(stamp, VALIDATOR)?;
    }
    Ok(home.join("node_modules"))
}
