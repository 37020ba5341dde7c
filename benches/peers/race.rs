//! Runs contenders in turn, and prints their best times as a row of a Markdown table.

use std::time::Duration;

/// One pass over the work, which times itself. None for a peer that is not installed.
pub type Pass<'a> = Option<Box<dyn FnMut() -> Duration + 'a>>;

pub fn pass<'a>(run: impl FnMut() -> Duration + 'a) -> Pass<'a> {
    Some(Box::new(run))
}

/// What the time of one pass is shown as.
#[derive(Clone, Copy)]
pub enum Unit {
    /// The time for each of so many items.
    Each(usize),
    /// The rate at which so many bytes went through.
    #[cfg(feature = "cli")]
    Throughput(usize),
}

impl Unit {
    fn show(self, time: Duration) -> String {
        match self {
            Self::Each(count) => match time.as_secs_f64() / count as f64 {
                seconds @ ..1e-4 => format!("{:.2} µs", seconds * 1e6),
                seconds => format!("{:.2} ms", seconds * 1e3),
            },
            #[cfg(feature = "cli")]
            Self::Throughput(bytes) => {
                format!("{:.2} GB/s", bytes as f64 / time.as_secs_f64() / 1e9)
            }
        }
    }
}

/// What to run, and how often.
pub struct Race {
    pub rounds: usize,
    /// Only the rows whose label holds this.
    pub only: String,
}

impl Race {
    pub fn print_header() {
        println!(
            "| Work | kmangle | Peers, and how many times as fast kmangle is |\n| --- | --- | --- |"
        );
    }

    pub fn wants(&self, label: &str) -> bool {
        label.contains(&self.only)
    }

    /// Each round runs every contender once, so that a slow spell of the machine hits them all.
    /// There is a row for each of `ours`. The peers after the first stand in the first row only.
    pub fn run<'a>(
        &self,
        unit: Unit,
        mut ours: Vec<(String, Pass<'a>)>,
        mut peers: Vec<(&str, Pass<'a>)>,
    ) {
        ours.retain(|(label, _)| self.wants(label));
        if ours.is_empty() {
            return;
        }
        let mut best = vec![None::<Duration>; ours.len() + peers.len()];
        for _ in 0..self.rounds {
            let passes = ours
                .iter_mut()
                .map(|our| &mut our.1)
                .chain(peers.iter_mut().map(|peer| &mut peer.1));
            for (pass, best) in passes.zip(&mut best) {
                *best = pass.as_mut().map(|pass| pass().min(best.unwrap_or(Duration::MAX)));
            }
        }
        let (our_times, their_times) = best.split_at(ours.len());
        for (row, ((label, _), time)) in ours.iter().zip(our_times).enumerate() {
            let time = time.expect("kmangle is built with the benchmark");
            let cells = peers.iter().zip(their_times).map(|((name, _), theirs)| match *theirs {
                Some(theirs) => format!(
                    "{name} {}: **{:.1}×**",
                    unit.show(theirs),
                    theirs.div_duration_f64(time)
                ),
                None => format!("{name}: absent"),
            });
            let cells: Vec<_> = cells.take(if row == 0 { peers.len() } else { 1 }).collect();
            println!("| {label} | {} | {} |", unit.show(time), cells.join("; "));
        }
    }
}
