//! Proving every instance on all threads.

use rayon::prelude::*;

use super::{Label, Prover};
use crate::dataset::Instance;
use crate::terminal::progress_bar;

/// Gives each instance its label, in place.
pub fn label_all(instances: &mut [Instance], prover: &Prover) {
    let bar = progress_bar("labeling".to_owned(), instances.len() as u64);
    instances.par_iter_mut().with_max_len(1).for_each(|instance| {
        Label { claim: instance.claim, solution: instance.solution } = prover.label(instance);
        bar.inc(1);
    });
}
