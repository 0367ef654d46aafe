//! Times other libraries for `benches/race`, which is built without this program's compiler flags.
//!
//! Each line of input names a [`Workload`]. Every peer that offers it takes one turn, and a line of
//! output gives the fastest one's nanoseconds a sample and its name.

#[cfg(feature = "fastnoise2")]
mod fast_noise_2;
mod fast_noise_lite;
mod implicit;
mod quick;

use std::error::Error;
use std::hint::black_box;

use timing::workload::{WORKLOADS, Workload};

/// Writes a workload's samples.
type Job = Box<dyn FnMut(&mut [f32])>;

/// A name, and the job for a workload that it offers.
type Peer = (&'static str, fn(Workload) -> Option<Job>);

const PEERS: &[Peer] = &[
    ("quick-noise", quick::on_lattice),
    ("quick-noise", quick::by_point),
    #[cfg(feature = "fastnoise2")]
    ("FastNoise2", fast_noise_2::job),
    ("fastnoise-lite", fast_noise_lite::job),
    ("fidget", implicit::job),
];

fn main() -> Result<(), Box<dyn Error>> {
    let mut storage = Vec::new();
    for line in std::io::stdin().lines() {
        let line = line?;
        let workload = *WORKLOADS.iter().find(|workload| workload.name == line).ok_or("no such workload")?;
        let out = timing::aligned(&mut storage, workload.domain.samples());
        let mut times = Vec::new();
        for (name, offer) in PEERS {
            if let Some(mut job) = offer(workload) {
                out.fill(0.0);
                times.push((timing::take_turn(out.len(), || job(black_box(out))), name));
                assert!(out.iter().any(|&sample| sample != out[0]), "{name} made nothing of {workload:?}");
            }
        }
        let (time, name) = times.into_iter().min_by(|a, b| a.0.total_cmp(&b.0)).ok_or("no peer offers it")?;
        println!("{time} {name}");
    }
    Ok(())
}
