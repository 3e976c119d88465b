//! The run's progress bar.

use std::time::Duration;

use indicatif::{HumanDuration, ProgressBar};

use crate::terminal::bar_with_template;

pub struct Progress {
    bar: ProgressBar,
    solves: u64,
    /// Solves that earlier processes did.
    inherited: u64,
}

impl Progress {
    pub fn new(solves: u64, inherited: u64) -> Self {
        let template = "solving [{wide_bar}] {human_pos}/{human_len} {elapsed}{msg}";
        Self { bar: bar_with_template(template, String::new(), solves), solves, inherited }
    }

    /// The schedule makes the finished solves a fair sample, so their mean cost gives the estimate.
    /// There is none until the sample is large enough to mean something.
    pub fn show(&self, done: u64) {
        let (elapsed, sample) = (self.bar.elapsed(), done - self.inherited);
        if sample >= 20.max(self.solves / 200) && elapsed >= Duration::from_secs(1) {
            let left = elapsed.mul_f64((self.solves - done) as f64 / sample as f64);
            self.bar.set_message(format!(", about {} left", HumanDuration(left)));
        }
        self.bar.set_position(done);
    }
}
