//! Times rival ways of doing one job, so that their ratio comes from one run.
//!
//! Rivals take turns, and each is charged its least thread CPU time, which other work on the machine
//! disturbs far less than a mean of wall time. Words on the command line pick races by name.

use std::time::Duration;

use cpu_time::ThreadTime;

const ROUNDS: usize = 5;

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
    best: Duration,
}

impl<'a> Race<'a> {
    /// A race with no rivals yet.
    pub fn new(name: impl Into<String>) -> Self {
        Self { name: name.into(), rivals: Vec::new() }
    }

    /// Enters a job that computes `samples` samples on the calling thread. A slow rival may do fewer.
    pub fn rival(mut self, name: impl Into<String>, samples: usize, job: impl FnMut() + 'a) -> Self {
        self.rivals.push(Rival { name: name.into(), samples, job: Box::new(job), best: Duration::MAX });
        self
    }

    /// Prints each rival's nanoseconds a sample, and its time over the first rival's.
    pub fn run(mut self) {
        let wanted: Vec<String> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
        if !wanted.is_empty() && !wanted.iter().any(|word| self.name.contains(word)) {
            return;
        }
        for _ in 0..ROUNDS {
            self.rivals.iter_mut().for_each(Rival::take_turn);
        }
        println!("{}", self.name);
        for rival in &self.rivals {
            let ratio = rival.nanoseconds() / self.rivals[0].nanoseconds();
            println!("  {:<44}{:>12.3} ns{ratio:>10.2}x", rival.name, rival.nanoseconds());
        }
    }
}

impl Rival<'_> {
    fn take_turn(&mut self) {
        let turn = ThreadTime::now();
        while turn.elapsed() < TURN {
            let start = ThreadTime::now();
            (self.job)();
            self.best = self.best.min(start.elapsed());
        }
    }

    fn nanoseconds(&self) -> f64 {
        self.best.as_secs_f64() * 1e9 / self.samples as f64
    }
}

impl std::fmt::Debug for Race<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Race").field("name", &self.name).finish_non_exhaustive()
    }
}
