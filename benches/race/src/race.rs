//! Prints how fractile compares with other libraries, and with itself. Run it as `cargo xtask bench`,
//! which builds `benches/peers` and gives its path in `PEERS`.

mod jobs;
mod peers;
mod scaling;

use anyhow::Result;
use timing::workload::{WORKLOADS, Workload};
use timing::{ROUNDS, is_wanted, take_turn};

use crate::peers::Peers;

fn main() -> Result<()> {
    let wanted = WORKLOADS.iter().filter(|workload| is_wanted(&format!("peers: {}", workload.name)));
    let mut rows: Vec<_> = wanted.map(|workload| (workload, f64::MAX, (f64::MAX, String::new()))).collect();
    let mut peers = Peers::start()?;
    // Each round visits every row, so that a busy minute on the machine spoils none of them.
    for _ in 0..ROUNDS {
        for (workload, ours, theirs) in &mut rows {
            let job = jobs::on_domain(workload.recipe, workload.domain)?;
            *ours = ours.min(take_turn(workload.domain.samples(), job));
            let turn = peers.take_turn(workload)?;
            if turn.0 < theirs.0 {
                *theirs = turn;
            }
        }
    }
    if !rows.is_empty() {
        println!("| Workload | fractile | Fastest peer | Ratio | Goal |\n|---|---|---|---|---|");
    }
    for (&Workload { name, goal, .. }, ours, (theirs, peer)) in rows {
        let verdict = if ours / theirs > goal { ", **missed**" } else { "" };
        let [ours, theirs, ratio] = [ours, theirs, ours / theirs].map(rounded);
        println!("| {name} | {ours} | {peer} {theirs} | {ratio} | {goal}{verdict} |");
    }
    scaling::run()
}

fn rounded(number: f64) -> String {
    let decimals = match number {
        ..0.2 => 3,
        ..10.0 => 2,
        _ => 1,
    };
    format!("{number:.decimals$}")
}
