//! Files that appear whole or not at all.
//!
//! Each is written under a temporary name beside its place, and renamed when all of a command's
//! files are complete. An error or a signal removes the temporary files and leaves the old ones be.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, Once, PoisonError};

use tempfile::TempPath;

use crate::console;
use crate::failure::{Failure, Result, refuse};

/// What shells report for a program that Ctrl-C ended.
const INTERRUPTED: i32 = 130;

/// What a command has made so far. Dropping it removes all that is not yet in place.
#[derive(Default)]
struct Staged {
    /// Each temporary file, and the place that it is for.
    files: Vec<(TempPath, PathBuf)>,
    /// The folders that were not there before, innermost first.
    folders: Vec<PathBuf>,
}

impl Drop for Staged {
    fn drop(&mut self) {
        self.files.clear();
        for folder in &self.folders {
            // This fails, as it should, for a folder that now has files.
            let _ = fs::remove_dir(folder);
        }
    }
}

static STAGED: Mutex<Staged> = Mutex::new(Staged { files: Vec::new(), folders: Vec::new() });

fn staged() -> MutexGuard<'static, Staged> {
    STAGED.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The files that the command has read, by their real paths.
static INPUTS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

fn inputs() -> MutexGuard<'static, Vec<PathBuf>> {
    INPUTS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Opens a file to read, which [`create`] will then refuse to replace.
pub(crate) fn open_input(path: &Path) -> io::Result<File> {
    inputs().extend(fs::canonicalize(path).ok().filter(|place| place.is_file()));
    File::open(path)
}

/// Runs a command that [creates](create) files, and puts them in place if it succeeds.
pub(crate) fn all_or_nothing(command: impl FnOnce() -> Result<()>) -> Result<()> {
    let outcome = command();
    // Holding the lock keeps a signal from ending the program between two renames.
    let mut staged = staged();
    let mut made = std::mem::take(&mut *staged);
    outcome?;
    for (temporary, place) in &made.files {
        // A disk may only now report that it is full, and an old file must not be lost to that.
        if place.exists() {
            let synced = File::options().write(true).open(temporary).and_then(|file| file.sync_data());
            synced.map_err(|error| Failure::writing(place, &error))?;
        }
    }
    made.files.drain(..).try_for_each(|(temporary, place)| {
        temporary.persist(&place).map_err(|failed| Failure::writing(&place, &failed.error))
    })
}

/// Opens a file that will be at `path` when the command has succeeded. Flush it before dropping it.
pub(crate) fn create(path: &Path) -> Result<BufWriter<File>> {
    // Through a link, the file that it leads to is the one to replace.
    let place = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    let folder = place.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    if place.is_dir() {
        refuse!("cannot write {}: it is a folder", path.display());
    }
    if inputs().contains(&place) {
        refuse!("cannot write {}: this command reads it; choose another name", path.display());
    }
    if !folder.is_dir() {
        refuse!("cannot write {}: there is no folder {}", path.display(), folder.display());
    }
    let open = || -> io::Result<File> {
        let old = fs::metadata(&place).ok();
        if old.as_ref().is_some_and(|old| !old.is_file()) {
            // A pipe or a device cannot be replaced, only written to.
            return File::options().write(true).open(&place);
        }
        watch_signals();
        let mut staged = staged();
        let (file, temporary) = tempfile::Builder::new()
            .prefix(".fractile-")
            .make_in(folder, |name| File::create_new(name))?
            .into_parts();
        old.map_or(Ok(()), |old| file.set_permissions(old.permissions()))?;
        staged.files.push((temporary, place.clone()));
        Ok(file)
    };
    open().map(BufWriter::new).map_err(|error| Failure::writing(path, &error))
}

/// [Creates](create) a file that is small enough to be made in memory.
pub(crate) fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    let mut file = create(path)?;
    file.write_all(bytes).and_then(|()| file.flush()).map_err(|error| Failure::writing(path, &error))
}

/// Makes a folder and those above it. They stay only if files are put in place in them.
pub(crate) fn create_folder(path: &Path) -> Result<()> {
    if path == Path::new("-") {
        refuse!("a folder cannot go to standard output; give `-o` its name");
    }
    if path.exists() && !path.is_dir() {
        refuse!("cannot write into {}: it is not a folder", path.display());
    }
    let missing: Vec<&Path> = path.ancestors().take_while(|folder| !folder.exists()).collect();
    if !missing.is_empty() {
        watch_signals();
    }
    let mut staged = staged();
    staged.folders.extend(missing.into_iter().map(Path::to_owned));
    fs::create_dir_all(path).map_err(|error| Failure::writing(path, &error))
}

fn watch_signals() {
    static ONCE: Once = Once::new();
    ONCE.call_once(|| {
        // Where a handler cannot be set, a signal leaves a temporary file, but still harms no output.
        let _ = ctrlc::set_handler(|| {
            let mut staged = staged();
            if !(staged.files.is_empty() && staged.folders.is_empty()) {
                *staged = Staged::default();
                console::error("interrupted; no output was written or changed");
                std::process::exit(INTERRUPTED);
            }
        });
        // Caught, a limit on file size is an error of the write, like a full disk.
        #[cfg(unix)]
        let _ = signal_hook::flag::register(signal_hook::consts::SIGXFSZ, std::sync::Arc::default());
    });
}

/// The extension of `path` in lower case.
pub(crate) fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}
