//! Builds and tests the npm package and the playground.

use std::path::PathBuf;

use anyhow::{Context, Result};
use wasm_bindgen_cli_support::Bindgen;
use xshell::{Cmd, Shell, cmd};

use crate::tools::{self, NPM};

const TARGET: &str = "wasm32-unknown-unknown";
const PACKAGE: &str = "crates/fractile-wasm/package";

pub(crate) fn wasm(shell: &Shell) -> Result<()> {
    let (folder, _path) =
        (tools::cross_folder(shell), shell.push_env("PATH", tools::path_with_rust_for(shell, TARGET)?));
    cmd!(
        shell,
        "cargo build --locked -p fractile-wasm --profile wasm --target {TARGET} --target-dir {folder}"
    )
    .run()?;
    let mut bindgen = Bindgen::new();
    bindgen.input_path(folder.join(TARGET).join("wasm/fractile_wasm.wasm")).out_name("fractile");
    bindgen.web(true)?.typescript(true).omit_default_module_path(false).remove_name_section(true);
    bindgen.generate(shell.current_dir().join(PACKAGE).join("build"))?;
    tools::LICENCES.iter().try_for_each(|file| shell.copy_file(file, format!("{PACKAGE}/build")))?;
    Ok(())
}

pub(crate) fn site(shell: &Shell) -> Result<()> {
    wasm(shell)?;
    let _folder = shell.push_dir("web");
    let (wanted, stamp) = (shell.read_file("package-lock.json")?, "node_modules/installed-lock.json");
    if shell.read_file(stamp).ok().as_ref() != Some(&wanted) {
        cmd!(shell, "{NPM} ci --no-audit --no-fund")
            .run()
            .context("the playground needs Node.js 20.19 or later")?;
        shell.write_file(stamp, wanted)?;
    }
    Ok(cmd!(shell, "{NPM} run build").run()?)
}

pub(crate) fn serve(shell: &Shell, words: &[String]) -> Result<()> {
    site(shell)?;
    Ok(cmd!(shell, "{NPM} --prefix web run serve -- {words...}").run()?)
}

pub(crate) fn test(shell: &Shell, words: &[String]) -> Result<()> {
    site(shell)?;
    cmd!(shell, "{NPM} --prefix web run lint").run()?;
    Ok(playwright(shell, "test")?.args(words).env("FRACTILE", tools::fractile(shell)?).run()?)
}

pub(crate) fn bench(shell: &Shell) -> Result<()> {
    site(shell)?;
    Ok(playwright(shell, "bench")?.run()?)
}

fn playwright<'s>(shell: &'s Shell, script: &str) -> Result<Cmd<'s>> {
    let browser = chromium(shell)?.map(|browser| ("CHROMIUM", browser));
    Ok(cmd!(shell, "{NPM} --prefix web run {script} --").envs(browser))
}

/// The user's Chromium, else Debian's, else none, once Playwright has fetched its own.
fn chromium(shell: &Shell) -> Result<Option<PathBuf>> {
    let installed = || {
        let on_path = ["chromium", "chromium-browser", "google-chrome"]
            .into_iter()
            .find_map(|name| which::which(name).ok());
        shell.var_os("CHROMIUM").map(PathBuf::from).or(on_path)
    };
    if installed().is_none() && !tools::apt_install(shell, &["chromium"])? {
        let _folder = shell.push_dir("web");
        cmd!(shell, "{NPM} exec -- playwright install chromium").run()?;
    }
    Ok(installed())
}
