use std::path::PathBuf;

use anyhow::Result;
use clap::Args;

use super::status::Status;
use super::terminal::print;
use crate::dataset::{self, verify};
use crate::domain::Registry;
use crate::records::dataset::Claim;
use crate::wording::counted;

#[derive(Args)]
pub struct Verify {
    /// The dataset's CSV file
    dataset: PathBuf,
}

impl Verify {
    pub fn execute(self, registry: &'static Registry, memory: u64) -> Result<Status> {
        let instances = dataset::read(registry, &self.dataset)?;
        let faults = verify::false_labels(&instances, memory);
        for (instance, reason) in &faults {
            let depth = instance
                .claim
                .depth()
                .map(|depth| format!(" at depth {depth}"))
                .unwrap_or_default();
            let (file, line, id, label) =
                (self.dataset.display(), instance.line, &instance.id, instance.claim.label());
            print(format_args!(
                "{file}, line {line}: {id} is labeled {label}{depth}, but {reason}\n"
            ))?;
        }
        let unlabeled = instances
            .iter()
            .filter(|instance| matches!(instance.claim, Claim::Unlabeled(_)))
            .count();
        let proven = counted(instances.len() - unlabeled - faults.len(), "label");
        let rest = if unlabeled > 0 {
            format!("; {} without a label", counted(unlabeled, "row"))
        } else {
            String::new()
        };
        print(format_args!("{proven} proven, {} false{rest}\n", faults.len()))?;
        Ok(if faults.is_empty() { Status::Done } else { Status::CheckFailed })
    }
}
