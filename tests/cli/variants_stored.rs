//! Tests that datasets, shards, runs and exports keep their definition, moves and target.

use std::fs;

use crate::interrupting::{manifest, tree};
use crate::sandbox::Sandbox;
use crate::variants::{RING, with_ring};

const GENERATE: &str = "generate ring.tws --metric qtm --depth 3-4 --count 4";

fn definition_in(sandbox: &Sandbox, folder: &str) -> String {
    let is_copy = |name: &String| name.starts_with("ring.") && name.matches('.').count() == 2;
    tree(sandbox, folder).into_iter().find(is_copy).expect("a copy of the definition")
}

#[test]
fn a_moved_dataset_opens_unless_its_definition_is_missing_or_changed() {
    let sandbox = with_ring();
    sandbox.ok(&format!("{GENERATE} -o old/d.csv"));
    fs::remove_file(sandbox.path("ring.tws")).unwrap();
    fs::rename(sandbox.path("old"), sandbox.path("new")).unwrap();
    let copy = format!("new/{}", definition_in(&sandbox, "new"));
    sandbox.write(&copy, format!("\u{feff}{}", RING.replace('\n', "\r\n")));
    std::os::unix::fs::symlink(sandbox.path("new/d.csv"), sandbox.path("link.csv")).unwrap();
    assert_eq!(sandbox.ok("verify link.csv"), "8 labels proven, 0 false\n");

    sandbox.write(&copy, RING.replace("2 1 3 4 5", "1 3 2 4 5"));
    sandbox.refuses("verify new/d.csv", "has been changed");
    sandbox.write("ring.tws", RING);
    sandbox.refuses(&format!("{GENERATE} -o new/e.csv"), "has been changed");
    fs::remove_file(sandbox.path(&copy)).unwrap();
    sandbox.refuses("run new/d.csv -o study", &format!("{copy} is missing"));
}

#[test]
fn a_dataset_names_no_file_outside_its_folder() {
    let sandbox = with_ring();
    for (row, cause) in [
        ("ring.tws,P 1 2 3 4 5,", "unknown puzzle"),
        ("ring,P 1 2 3 4 5,definition=../ring.0123456789abcdef.tws", "not the name of a stored"),
        ("tiles8,0 1 2 3 4 5 6 7 8,speed=3", "cannot hold `speed=3`"),
    ] {
        sandbox.write("d.csv", format!("puzzle,state,puzzle_variant\n{row}\n"));
        sandbox.refuses("verify d.csv", cause);
    }
}

#[test]
fn two_variants_of_one_puzzle_are_refused() {
    let sandbox = Sandbox::new();
    let board = "tiles8,1 2 3 4 5 6 0 7 8";
    sandbox.write(
        "d.csv",
        format!("puzzle,state,puzzle_variant\n{board},\n{board},target=blank-last\n"),
    );
    for command in ["verify d.csv", "label d.csv -o e.csv"] {
        sandbox.refuses(command, "line 3: a dataset holds one variant of tiles8");
    }
    assert_eq!(sandbox.ok("label d.csv -o e.csv --target blank-last"), "2 exact\n");
}

#[test]
fn shards_of_a_dataset_merge_only_with_their_own_variant() {
    let sandbox = with_ring();
    sandbox.ok(&format!("{GENERATE} -o whole.csv"));
    sandbox.ok(&format!("{GENERATE} --shard 1/2 -o a/1.jsonl"));
    sandbox.ok(&format!("{GENERATE} --shard 2/2 -o b/2.jsonl"));
    sandbox.write("ring.tws", RING.replace("2 1 3 4 5", "1 3 2 4 5"));
    sandbox.ok(&format!("{GENERATE} --shard 2/2 -o b/other.jsonl"));
    sandbox.refuses("merge a/1.jsonl b/other.jsonl -o c/d.csv", "puzzle-variant");
    sandbox.ok("merge a/1.jsonl b/2.jsonl -o c/d.csv");
    assert_eq!(sandbox.read("c/d.csv"), sandbox.read("whole.csv"));
    sandbox.ok("verify c/d.csv");
}

#[test]
fn a_run_holds_its_definition_through_shards_and_reports() {
    let sandbox = with_ring();
    sandbox.ok(&format!("{GENERATE} -o data/d.csv"));
    for shard in 1..=2 {
        sandbox.ok(&format!("run data/d.csv --repeats 1 --shard {shard}/2 -o {shard} --no-report"));
    }
    fs::remove_dir_all(sandbox.path("data")).unwrap();
    sandbox.ok("merge 1 2 -o study --no-report");
    let copy = definition_in(&sandbox, "study");
    let run = manifest(&sandbox, "study");
    assert_eq!(run["puzzles"][0]["puzzle_variant"], format!("definition={copy}"));
    assert_eq!(run["format_version"], 3);
    sandbox.ok("report study");
    assert!(sandbox.read("study/report.html").contains(&format!("solve</span> <span>{copy}<")));
    assert!(sandbox.read("study/summary.md").contains("is defined by"));
    sandbox.ok("verify study/dataset.csv");
}

#[test]
fn runs_toward_different_targets_are_neither_resumed_nor_compared() {
    let sandbox = Sandbox::new();
    sandbox.write("list.txt", "1 2 3 4 5 6 0 7 8\n");
    let run = "run list.txt --rules classic --repeats 1 --no-report --target";
    sandbox.ok(&format!("{run} blank-first -o first"));
    sandbox.ok(&format!("{run} blank-last -o last"));
    sandbox.refuses(&format!("{run} blank-last -o first"), "the variant of tiles8");
    sandbox.refuses("compare first last", "different datasets");
}

#[test]
fn exports_open_again_and_their_card_rebuilds_them() {
    let sandbox = with_ring();
    sandbox.ok(&format!("{GENERATE} --target 'P: 2 1 3 5 4' -o data/d.csv"));
    for format in ["csv", "jsonl", "parquet"] {
        sandbox.ok(&format!("export data/d.csv --format {format} -o {format} --prompts"));
        assert_eq!(
            sandbox.ok(&format!("verify {format}/data.{format}")),
            "8 labels proven, 0 false\n"
        );
    }
    let card = sandbox.read("csv/README.md");
    let command = card.lines().find_map(|line| line.strip_prefix("prunelab generate ")).unwrap();
    sandbox.ok(&format!("generate csv/{command}"));
    assert_eq!(sandbox.read("dataset.csv"), sandbox.read("data/d.csv"));
    sandbox.refuses("export data/d.csv --format kattis -o package", "no problem package");
}

#[test]
fn judge_keeps_the_variant_of_a_dataset_and_of_its_exported_tests() {
    let sandbox = with_ring();
    let program = sandbox.program.display();
    for (variant, other) in [
        ("ring.tws --metric qtm", "ring.tws --metric qtm --target 'P: 2 1 3 4 5'"),
        ("tiles8 --target blank-last", "tiles8 --target blank-first"),
    ] {
        let name = &variant[..4];
        sandbox.ok(&format!("generate {variant} --depth 4 --count 3 -o {name}.csv"));
        sandbox.ok(&format!("export {name}.csv --format judge -o {name}"));
        for input in [format!("{name}.csv"), name.to_owned()] {
            let judge = |folder: &str, variant: &str| {
                let output = format!("-o {input}-{folder} --no-report");
                sandbox
                    .run(&format!(
                        "judge {input} {output} -- {program} solve {variant} --rules classic"
                    ))
                    .status
            };
            assert_eq!([judge("right", variant), judge("wrong", other)], [0, 1], "{input}");
        }
        let rows = sandbox.records(&format!("{name}.csv"));
        let answers = rows.iter().map(|row| format!("{},{}\n", row["id"], row["solution"]));
        sandbox.write("mine.csv", format!("id,solution\n{}", String::from_iter(answers)));
        sandbox.ok(&format!("judge {name}.csv --answers mine.csv -o {name}-scores"));
    }
}
