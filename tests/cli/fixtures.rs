//! Tests that this version still opens the files that earlier releases wrote.
//!
//! The samples are in `tests/fixtures`, and those of later formats in `v2` and `v3`. Never regenerate
//! them: they would then no longer stand for the old releases.

use crate::interrupting::{manifest, restore, snapshot, tree};
use crate::sandbox::Sandbox;

const FIXTURES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures");

const FORMATS: [&str; 2] = [".", "v2"];

fn with_fixtures(format: &str, folders: &[&str]) -> Sandbox {
    let sandbox = Sandbox::new();
    for folder in folders {
        restore(&sandbox, folder, &snapshot(&sandbox, &format!("{FIXTURES}/{format}/{folder}")));
    }
    sandbox
}

/// Returns the cells of one column of a CSV file.
fn column(sandbox: &Sandbox, file: &str, name: &str) -> Vec<String> {
    sandbox.records(file).into_iter().map(|row| row[name].clone()).collect()
}

#[test]
fn a_stored_run_is_reported_and_its_dataset_proven() {
    for format in FORMATS {
        let sandbox = with_fixtures(format, &["run"]);
        sandbox.ok("report run");
        let sum =
            |file, name| column(&sandbox, file, name).iter().flat_map(|n| n.parse::<u64>()).sum();
        let nodes: [u64; 2] =
            [sum("run/summary.csv", "nodes_total"), sum("run/results.csv", "nodes")];
        assert_eq!(2 * nodes[0], nodes[1], "two repeats");
        assert!(nodes[0] > 0);
        assert!(sandbox.ok("verify run/dataset.csv").ends_with("6 labels proven, 0 false\n"));
    }
}

#[test]
fn stored_shards_merge_into_the_stored_run() {
    for format in FORMATS {
        let sandbox = with_fixtures(format, &["run", "run-shard-1", "run-shard-2"]);
        sandbox.ok("merge run-shard-1 run-shard-2 -o out");
        for name in ["id", "config", "repeat", "nodes", "solution"] {
            let [merged, stored] = ["out/results.csv", "run/results.csv"];
            assert_eq!(column(&sandbox, merged, name), column(&sandbox, stored, name));
        }
        assert_eq!(sandbox.read("out/cuts.csv"), sandbox.read("run/cuts.csv"));
        assert_eq!(manifest(&sandbox, "out")["machines"].as_array().unwrap().len(), 2);
    }
}

#[test]
fn a_stored_export_is_replaced_using_its_list_of_written_files() {
    let sandbox = with_fixtures("v2", &["export", "run"]);
    assert!(sandbox.ok("verify export/train.csv").ends_with("5 labels proven, 0 false\n"));
    sandbox.ok("export run/dataset.csv -o export --format jsonl --force");
    assert_eq!(tree(&sandbox, "export"), [".written-by-prunelab", "README.md", "data.jsonl"]);
}

#[test]
fn a_stored_record_of_origin_names_the_command_of_its_own_rows_only() {
    let sandbox = with_fixtures("v2", &["origin"]);
    let command = "prunelab generate tiles8 --depth 4-5 --count 3 --seed 9";
    sandbox.ok("export origin/tiles.csv -o whole --format csv");
    assert!(sandbox.read("whole/README.md").contains(command));
    let fewer: String = sandbox.read("origin/tiles.csv").split_inclusive('\n').take(4).collect();
    sandbox.write("origin/tiles.csv", fewer);
    sandbox.ok("export origin/tiles.csv -o part --format csv");
    assert!(!sandbox.read("part/README.md").contains(command));
}

fn fixture(name: &str) -> String {
    std::fs::read_to_string(format!("{FIXTURES}/{name}")).unwrap()
}

#[test]
fn stored_shards_of_generate_merge_and_resume() {
    let sandbox = Sandbox::new();
    sandbox.ok(&format!("merge '{FIXTURES}/generate-shard.jsonl' -o merged.csv"));
    sandbox.ok("generate mayan --depth 2 --count 2 --hardest-of 4 -o fresh.csv");
    assert_eq!(sandbox.read("merged.csv"), sandbox.read("fresh.csv"));

    for format in FORMATS {
        let sandbox = Sandbox::new();
        let first = format!("{format}/cube-shard-1.jsonl");
        let second = format!("'{FIXTURES}/{format}/cube-shard-2.jsonl'");
        sandbox.ok(&format!("merge '{FIXTURES}/{first}' {second} -o cubes.csv"));
        assert_eq!(sandbox.read("cubes.csv"), fixture("cube-shards.csv"));
        let unfinished: String = fixture(&first).split_inclusive('\n').take(2).collect();
        sandbox.write("first.checkpoint", unfinished);
        let resumed = sandbox.run("generate cube --depth 6 --count 4 --shard 1/2 -o first");
        assert!(resumed.stderr.contains("Resuming with 1 step"), "{resumed:?}");
        sandbox.ok(&format!("merge first {second} -o mixed.csv"));
        assert_eq!(sandbox.read("mixed.csv"), fixture("cube-shards.csv"));
    }
}

#[test]
fn stored_steps_without_a_checksum_yield_no_false_label() {
    let sandbox = Sandbox::new();
    let shard = fixture("generate-shard.jsonl");
    let board = r#""a/baabb/ac/acb/cb",2,{"exact":2},"00R 10R""#;
    for (edited, cause) in [
        (r#""a/baabb/ac/acb/cb",2,{"exact":1},"00R""#, "no such instance"),
        (r#""a/baabb/ac/acb/cb",2,{"exact":2},"00R 00R""#, "does not solve it"),
        (r#""///aa/a",2,{"exact":2},"30R 31L""#, "solves it in 1 move"),
    ] {
        sandbox.write("old", shard.replace(board, edited));
        let finished = sandbox.run("merge old -o d.csv");
        assert!(
            finished.status == 2 && finished.stderr.contains("old, line 9 is damaged or edited"),
            "{finished:?}"
        );
        assert!(finished.stderr.contains(cause), "{finished:?}");
    }
    let other = fixture("cube-shard-2.jsonl");
    let found =
        |shard: &str| shard.split("found").nth(1).unwrap().lines().next().unwrap().to_owned();
    sandbox.write("cubes", other.replace(&found(&other), &found(&fixture("cube-shard-1.jsonl"))));
    let swapped = sandbox.run(&format!("merge '{FIXTURES}/cube-shard-1.jsonl' cubes -o e.csv"));
    assert!(swapped.status == 2 && swapped.stderr.contains("cubes, line 2"), "{swapped:?}");
}

#[test]
fn a_stored_checkpoint_of_label_resumes_and_is_checked() {
    let sandbox = Sandbox::new();
    let label =
        format!("label '{FIXTURES}/label-input.txt' --time-limit 1000.14 --memory 5M -o out.csv");
    // Proving the last cube would take hours, so add a step that records a stopped search for it.
    let deep = ["B' L' D' F' U' R'"; 4].join(" ");
    let whole = format!(
        "{}[\"label\",2,[{{\"upper-bound\":24}},\"{deep}\"]]\n",
        fixture("label.checkpoint")
    );
    sandbox.write(
        "out.csv.checkpoint",
        whole.replace(r#"{"exact":1},"R""#, r#"{"exact":3},"R' R' R'""#),
    );
    sandbox.refuses(&label, "line 3 is damaged or edited");
    sandbox.write("out.csv.checkpoint", whole);
    sandbox.ok(&label);
    assert_eq!(column(&sandbox, "out.csv", "depth"), ["3", "1", "24"]);
}

#[test]
fn an_upper_bound_is_no_depth_in_a_report_of_either_format() {
    let sandbox = with_fixtures(".", &["run-unproven"]);
    sandbox.ok("run run-unproven/dataset.csv -o new --rules undo --node-limit 10 --repeats 1");
    assert_eq!(column(&sandbox, "new/results.csv", "label"), ["upper-bound"]);
    for folder in ["run-unproven", "new"] {
        assert!(!sandbox.ok(&format!("report {folder}")).contains("30 moves"));
        let summary = &sandbox.records(&format!("{folder}/summary.csv"))[0];
        assert_eq!((&*summary["depth"], &*summary["upper_bound"]), ("", "30"));
        assert!(!sandbox.read(&format!("{folder}/report.html")).contains("depth 30"));
    }
}

#[test]
fn stored_variants_are_proven_merged_and_reported() {
    let sandbox = with_fixtures("v3", &["data", "run", "tests"]);
    assert_eq!(sandbox.ok("verify data/mixed.csv --memory 5M"), "8 labels proven, 0 false\n");
    sandbox.ok("merge data/shard-1.jsonl data/shard-2.jsonl -o merged.csv");
    assert_eq!(sandbox.read("merged.csv"), sandbox.read("run/dataset.csv"));
    assert!(sandbox.ok("report run").contains("has the target"));
    // A program that says that there is no solution is wrong on each test.
    assert_eq!(sandbox.run("judge tests -o judged --no-report -- echo -1").status, 1);
    assert_eq!(column(&sandbox, "judged/results.csv", "puzzle"), ["ring"; 2]);
}
