//! Files that version 0.1.0 wrote, and that every later version must open. Never make them again.

use crate::interrupting::{manifest, restore, snapshot};
use crate::sandbox::Sandbox;

const FIXTURES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures");

fn with_fixtures(folders: &[&str]) -> Sandbox {
    let sandbox = Sandbox::new();
    for folder in folders {
        restore(&sandbox, folder, &snapshot(&sandbox, &format!("{FIXTURES}/{folder}")));
    }
    sandbox
}

/// The cells of one column of a CSV file.
fn column(sandbox: &Sandbox, file: &str, name: &str) -> Vec<String> {
    sandbox.records(file).into_iter().map(|row| row[name].clone()).collect()
}

#[test]
fn a_stored_run_is_reported_and_its_dataset_proven() {
    let sandbox = with_fixtures(&["run"]);
    sandbox.ok("report run");
    let sum = |file, name| column(&sandbox, file, name).iter().flat_map(|n| n.parse::<u64>()).sum();
    let nodes: [u64; 2] = [sum("run/summary.csv", "nodes_total"), sum("run/results.csv", "nodes")];
    assert_eq!(2 * nodes[0], nodes[1], "two repeats");
    assert!(nodes[0] > 0);
    assert!(sandbox.ok("verify run/dataset.csv").ends_with("6 labels proven, 0 false\n"));
}

#[test]
fn stored_shards_merge_into_the_stored_run() {
    let sandbox = with_fixtures(&["run", "run-shard-1", "run-shard-2"]);
    sandbox.ok("merge run-shard-1 run-shard-2 -o out");
    for name in ["id", "config", "repeat", "nodes", "solution"] {
        let [merged, stored] = ["out/results.csv", "run/results.csv"];
        assert_eq!(column(&sandbox, merged, name), column(&sandbox, stored, name));
    }
    assert_eq!(sandbox.read("out/cuts.csv"), sandbox.read("run/cuts.csv"));
    assert_eq!(manifest(&sandbox, "out")["machines"].as_array().unwrap().len(), 2);
}

#[test]
fn a_stored_shard_of_generate_is_read_and_told_from_those_of_this_program() {
    let sandbox = Sandbox::new();
    let shard = sandbox.read(&format!("{FIXTURES}/generate-shard.jsonl"));
    sandbox.write("old", shard.replace("\"search_signature\":\"", "\"search_signature\":\"old "));
    sandbox.refuses("merge old -o d.csv", "the search behavior: old ");
}
