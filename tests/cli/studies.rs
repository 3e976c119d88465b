//! Tests of estimated trees, rankings of rules, parameter sweeps, and reports on several runs.

use std::collections::HashSet;
use std::fs;

use crate::interrupting::{manifest, restore, snapshot};
use crate::report::unwrapped;
use crate::sandbox::{Record, Sandbox};

fn number(row: &Record, column: &str) -> f64 {
    row[column].parse().unwrap()
}

fn configs(sandbox: &Sandbox, file: &str) -> HashSet<String> {
    sandbox.records(file).into_iter().map(|row| row["config"].clone()).collect()
}

fn with_dataset(request: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.ok(&format!("generate {request} -o d.csv"));
    sandbox
}

#[test]
fn a_tree_beyond_any_search_is_estimated_and_marked() {
    let sandbox = with_dataset("cube --depth 18 --count 1 --unproven");
    sandbox.refuses(
        "run d.csv -o out --estimate",
        "d.csv, line 2: `qtm-scramble18-seed1-0001` has no proven depth",
    );
    sandbox.write("d.csv", sandbox.read("d.csv").replace("upper-bound", "exact"));
    let text = sandbox.ok("run d.csv -o out --estimate --rules none");
    let row = &sandbox.records("out/estimates.csv")[0];
    let truth = 12_f64.powi(20) / 121.0;
    assert!(
        number(row, "low") < truth
            && truth < number(row, "high")
            && number(row, "high") < 1.01 * truth
    );
    assert!(
        sandbox.records("out/results.csv").is_empty()
            && text.contains("an estimated 3.17e19 nodes"),
        "{text}"
    );
    assert_eq!(
        sandbox.records("out/tables/cube-qtm-estimated-sets.csv")[0]["nodes_bound"],
        "estimate"
    );
}

#[test]
fn a_stateful_rule_is_ranked_by_searches_and_never_estimated() {
    let sandbox = with_dataset("mayan --depth 4 --count 6");
    let text = unwrapped(&sandbox.ok("run d.csv -o out --plan shapley --estimate --repeats 1"));
    assert!(text.contains("transposition is stateful, and is never estimated"), "{text}");
    assert_eq!(
        configs(&sandbox, "out/results.csv"),
        ["all", "all-transposition"].map(String::from).into()
    );
    let sets = manifest(&sandbox, "out")["puzzles"][0]["estimated"].clone();
    assert!(
        sets.as_array()
            .unwrap()
            .iter()
            .all(|set| !set["rules"].to_string().contains("transposition"))
    );
    let ranking = sandbox.records("out/tables/mayan-ranking.csv");
    assert!(ranking.len() == 9 && ranking.is_sorted_by_key(|row| -number(row, "factor")));
    assert!(ranking.iter().all(|row| row["kind"] == "estimate" && row["basis"] == "shapley"));

    // These boards can be searched under every set, so the second ranking is that of a plain run.
    sandbox.ok("run d.csv -o plain --plan shapley --repeats 1");
    let searched = sandbox.records("out/tables/mayan-searched-ranking.csv");
    assert!(searched.len() == 10 && searched == sandbox.records("plain/tables/mayan-ranking.csv"));
    assert!(text.contains("Real searches: They ") && !text.contains("shortened"), "{text}");
}

#[test]
fn instances_too_deep_to_search_are_shortened_for_the_second_ranking() {
    let sandbox = with_dataset("tiles8 --depth 24 --count 6");
    let text =
        unwrapped(&sandbox.ok("run d.csv -o out --plan shapley --estimate --node-limit 20000"));
    assert!(text.contains("from real searches of 6 instances of depth 8, shortened"), "{text}");
    sandbox.ok("verify out/searched/dataset.csv");
    let searched = sandbox.records("out/tables/tiles8-searched-ranking.csv");
    assert!(searched.iter().all(|row| row["kind"] == "measured" && row["basis"] == "shapley"));
    assert!(searched.iter().any(|row| row["rule"] == "transposition"));

    // `linear_conflict` makes every cut of `manhattan`. With the same random numbers, the two trees
    // get the same estimate.
    for row in sandbox.records("out/tables/tiles8-estimated-worth.csv") {
        let loss = number(&row, "removed_nodes");
        assert!(if row["rule"] == "manhattan" { loss == 1.0 } else { loss >= 1.0 }, "{row:?}");
    }
}

#[test]
fn estimated_losses_are_charted_beside_searched_losses() {
    let sandbox = with_dataset("tiles8 --depth 8 --count 4");
    let text = unwrapped(&sandbox.ok("run d.csv -o out --plan removal --estimate --repeats 1"));
    assert!(text.contains("manhattan ▕ ≈1.00× ±0% ▕ 1.00× ±0%"), "{text}");
    let searched = sandbox.records("out/tables/tiles8-searched-ranking.csv");
    let manhattan = searched.iter().find(|row| row["rule"] == "manhattan").unwrap();
    assert!(manhattan["basis"] == "shapley" && number(manhattan, "factor") > 1.1);
    let worth = sandbox.records("out/tables/tiles8-estimated-worth.csv");
    assert!(worth.iter().all(|row| row["verdict"].is_empty()));
}

#[test]
fn random_orders_agree_with_every_subset_while_other_rules_stay_on() {
    let sandbox = with_dataset("tiles8 --depth 14 --count 20");
    let plan = "--vary manhattan+linear_conflict+sequences+undo+perimeter+transposition --keep parity --repeats 1";
    let [exact, sampled] = ["factorial", "shapley"].map(|name| {
        sandbox.ok(&format!("run d.csv -o {name} --plan {name} {plan} --node-limit none"));
        sandbox.records(&format!("{name}/tables/tiles8-ranking.csv"))
    });
    assert!(configs(&sandbox, "factorial/results.csv").contains("parity") && sampled.len() == 6);
    let measures = sandbox.records("factorial/tables/tiles8-measures.csv");
    let manhattan = measures.iter().find(|row| row["rule"] == "manhattan").unwrap();
    assert_eq!(manhattan["removed_searched"], "1");
    for row in &sampled {
        let truth =
            number(exact.iter().find(|other| other["rule"] == row["rule"]).unwrap(), "factor");
        assert!(number(row, "low") < truth && truth < number(row, "high"), "{row:?} {truth}");
    }
}

#[test]
fn estimates_and_orders_resume_and_merge() {
    let sandbox = with_dataset("mayan --depth 3 --count 5");
    for (plan, file) in [("--estimate", "estimates.csv"), ("--plan shapley", "cuts.csv")] {
        let run = |more: &str| sandbox.ok(&format!("run d.csv {plan} --repeats 1 {more}"));
        let folders = ["whole", "1", "2", "merged"].map(|name| format!("{name}-{file}"));
        let [whole, first, second, merged] = &folders;
        run(&format!("-o {whole}"));
        run(&format!("-o {first} --shard 1/2"));
        run(&format!("-o {second} --shard 2/2"));
        sandbox.ok(&format!("merge {first} {second} -o {merged}"));
        let rows = sandbox.read(&format!("{whole}/{file}"));
        restore(&sandbox, "cut", &snapshot(&sandbox, whole));
        sandbox.write(&format!("cut/{file}"), &rows[..rows.len() / 2]);
        run("-o cut");
        for folder in [merged, "cut"] {
            assert_eq!(sandbox.read(&format!("{folder}/{file}")), rows);
            if plan == "--estimate" {
                let table = |run| sandbox.read(&format!("{run}/tables/mayan-searched-ranking.csv"));
                assert_eq!(table(folder), table(whole));
            }
            assert_eq!(
                sandbox.read(&format!("{folder}/probes.json")),
                sandbox.read(&format!("{whole}/probes.json"))
            );
        }
    }
}

#[test]
fn sweeps_change_the_nodes_and_bad_ones_leave_nothing() {
    for (request, set, sweep) in [
        ("cube --depth 12 --count 3", "all", "memory=5M,10M"),
        ("cube --depth 6 --count 3", "perimeter", "perimeter=2,4"),
        ("tiles8 --depth 20 --count 3", "undo+perimeter", "perimeter=4,12"),
        ("tiles8 --depth 14 --count 3", "transposition", "transposition=1K,1M"),
        ("mayan --depth 5 --count 3", "spread+transposition", "transposition=1K,1M"),
    ] {
        let sandbox = with_dataset(request);
        let (name, values) = sweep.split_once('=').unwrap();
        sandbox.ok(&format!("run d.csv -o out --rules {set} --sweep {sweep} --repeats 1"));
        let names = values.split(',').map(|value| format!("{set}@{name}={value}"));
        assert_eq!(configs(&sandbox, "out/results.csv"), names.collect());
        let rows = sandbox.records("out/summary.csv");
        assert!(number(&rows[0], "nodes_total") > number(&rows[1], "nodes_total"), "{rows:?}");
        assert!(sandbox.read("out/report.html").contains(&format!("nodes by {name}")));
    }
    let sandbox = with_dataset("cube --depth 3 --count 1");
    for (sweep, cause) in [
        ("memroy=5M", "did you mean `memory`?"),
        ("memory=5M,1M", "need 5M"),
        ("memory=5M,5m", "repeated"),
        ("perimeter=9", "at most 7 moves deep"),
        ("transposition=1M", "needs a set with the rule"),
        ("perimeter=3 --sweep perimeter=4", "set twice"),
    ] {
        sandbox.refuses(&format!("run d.csv -o out --rules all --sweep {sweep}"), cause);
        assert!(!sandbox.path("out").exists());
    }
}

#[test]
fn one_report_covers_several_runs_and_compare_suggests_it() {
    let sandbox = with_dataset("cube --depth 12 --count 4");
    for memory in ["10M", "5M"] {
        sandbox.ok(&format!("run d.csv -o {memory} --rules all --repeats 1 --memory {memory}"));
    }
    let compared = sandbox.run("compare 10M 5M");
    assert!(
        compared.status == 1 && unwrapped(&compared.stdout).contains("prunelab report 10M 5M -o"),
        "{compared:?}"
    );
    sandbox.refuses("report 10M 5M", "add -o DIR");
    sandbox.refuses("report 10M 5M -o 5M", "holds a run");
    sandbox.ok("report 10M 5M -o both");
    let rows = sandbox.records("both/tables/cube-qtm-sweep.csv");
    assert!(rows[1]["run"] == "5M" && number(&rows[1], "node_ratio") < 1.0, "{rows:?}");
    assert_eq!(sandbox.records("both/tables/runs.csv")[0]["memory"], "10M");
    sandbox.ok("generate cube --depth 3 --count 4 -o e.csv");
    sandbox.ok("run e.csv -o other --rules all --repeats 1");
    sandbox.refuses("report 10M other -o mixed", "different datasets");
}

#[test]
fn the_report_shows_why_a_rule_wins() {
    let sandbox = with_dataset("tiles8 --depth 12 --count 20");
    sandbox.ok("run d.csv -o out --repeats 1");
    let manhattan_distance = |state: &str| {
        let tiles = state
            .split(' ')
            .map(|tile| tile.parse::<i32>().unwrap())
            .zip(0..)
            .filter(|&(tile, _)| tile > 0);
        tiles
            .map(|(tile, cell): (_, i32)| (tile / 3 - cell / 3).abs() + (tile % 3 - cell % 3).abs())
            .sum::<i32>()
    };
    let manhattan: i32 =
        sandbox.records("d.csv").iter().map(|row| manhattan_distance(&row["state"])).sum();
    let bounds = sandbox.records("out/tables/tiles8-bounds.csv");
    let mean =
        |rule| bounds.iter().find(|row| row["rule"] == rule).map(|row| number(row, "mean_bound"));
    assert_eq!(
        ["manhattan", "patterns", "undo"].map(mean),
        [Some(f64::from(manhattan) / 20.0), Some(12.0), None]
    );
    let levels = sandbox.records("out/tables/tiles8-levels.csv");
    assert_eq!(levels.iter().filter(|row| row["config"] == "none").count(), 12);
    let tree = sandbox.read("out/plots/tiles8-tree.svg");
    assert!(tree.contains(" undo<") && tree.contains(">solved<"));
}

#[test]
fn forecasts_match_deeper_cubes_and_none_branches_by_the_number_of_moves() {
    let sandbox = with_dataset("cube --depth 4-7 --count 60");
    sandbox.ok("generate cube --depth 9 --count 200 -o deeper.csv");
    sandbox.ok("run d.csv -o out --rules edges --rules none --repeats 1 --node-limit 1000000");
    sandbox.ok("run deeper.csv -o truth --rules edges --repeats 1");
    let logs =
        sandbox.records("truth/results.csv").into_iter().map(|row| number(&row, "nodes").ln());
    let truth = (logs.sum::<f64>() / 200.0).exp();
    let growth = sandbox.records("out/tables/cube-qtm-growth.csv");
    let miss = number(&growth[0], "forecast_2_nodes") / truth;
    assert!((0.6..1.6).contains(&miss), "{miss}");
    assert!((number(&growth[1], "branching_factor") - 12.0).abs() < 0.02, "{growth:?}");
}

#[test]
fn a_shallow_cube_never_waits_for_the_coset_pattern_database() {
    let sandbox = Sandbox::new();
    sandbox.write("list.txt", "R U F L D B R U F\n");
    for command in [
        "generate cube --depth 4-9 --count 5 -o d.csv",
        "generate cube --depth 4-5 --count 5 -o five.csv",
        "label list.txt -o labeled.csv",
        "solve cube --scramble 'R U F L D B R U F'",
        "verify d.csv",
        "run five.csv -o out --rules all",
    ] {
        let status = sandbox
            .command(command)
            .env("PRUNELAB_CACHE", sandbox.path("cache"))
            .output()
            .unwrap()
            .status;
        let mut tables = fs::read_dir(sandbox.path("cache")).unwrap();
        assert!(
            status.success()
                && !tables.any(|table| table
                    .unwrap()
                    .file_name()
                    .to_string_lossy()
                    .contains("coset")),
            "{command}"
        );
    }
}
