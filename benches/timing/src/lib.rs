//! Times rival ways of doing one job, so that their ratio comes from one run.
//!
//! Rivals take turns, and each is charged its least thread CPU time, which other work on the machine
//! disturbs far less than a mean of wall time. Words on the command line pick races by name.

pub mod workload;

use std::time::Duration;

use cpu_time::ThreadTime;

/// How many turns each rival takes.
pub const ROUNDS: usize = 11;

/// A turn repeats its job for this long, so that quick jobs are timed with warm caches.
const TURN: Duration = Duration::from_millis(25);

/// One job and the ways of doing it.
#[must_use = "a race does nothing until it is run"]
pub struct Race<'a> {
    name: String,
    rivals: Vec<Rival<'a>>,
}

struct Rival<'a> {
    name: String,
    samples: usize,
    job: Box<dyn FnMut() + 'a>,
    nanoseconds: f64,
}

impl<'a> Race<'a> {
    /// A race with no rivals yet.
    pub fn new(name: impl Into<String>) -> Self {
        Self { name: name.into(), rivals: Vec::new() }
    }

    /// Enters a job that computes `samples` samples on the calling thread. A slow rival may do fewer.
    pub fn rival(mut self, name: impl Into<String>, samples: usize, job: impl FnMut() + 'a) -> Self {
        self.rivals.push(Rival { name: name.into(), samples, job: Box::new(job), nanoseconds: f64::MAX });
        self
    }

    /// Prints each rival's nanoseconds a sample, and its time over the first rival's.
    pub fn run(mut self) {
        if !is_wanted(&self.name) {
            return;
        }
        for _ in 0..ROUNDS {
            for rival in &mut self.rivals {
                rival.nanoseconds = rival.nanoseconds.min(take_turn(rival.samples, &mut rival.job));
            }
        }
        println!("{}", self.name);
        for rival in &self.rivals {
            let ratio = rival.nanoseconds / self.rivals[0].nanoseconds;
            println!("  {:<44}{:>12.3} ns{ratio:>10.2}x", rival.name, rival.nanoseconds);
        }
    }
}

/// Whether the words on the command line pick the race of this name.
pub fn is_wanted(name: &str) -> bool {
    let words: Vec<String> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    words.is_empty() || words.iter().any(|word| name.contains(word))
}

/// One turn of a job: its least time, in nanoseconds for each of its `samples`.
pub fn take_turn(samples: usize, mut job: impl FnMut()) -> f64 {
    let (turn, mut best, mut runs) = (ThreadTime::now(), Duration::MAX, 0);
    // The first run may have to wait for its memory to be mapped.
    while runs < 2 || turn.elapsed() < TURN {
        runs += 1;
        let start = ThreadTime::now();
        job();
        best = best.min(start.elapsed());
    }
    best.as_secs_f64() * 1e9 / samples as f64
}

/// `len` items that start on a cache line, so that no rival is lucky with its buffer.
pub fn aligned<T: Clone + Default>(storage: &mut Vec<T>, len: usize) -> &mut [T] {
    storage.resize(len + 64, T::default());
    let start = storage.as_ptr().align_offset(64);
    &mut storage[start..][..len]
}

impl std::fmt::Debug for Race<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Race").field("name", &self.name).finish_non_exhaustive()
    }
}
