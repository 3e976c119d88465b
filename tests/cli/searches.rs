//! Tests of the settings `search`, `weight`, `batch` and `width`, from the command line to the report.

use crate::sandbox::{Record, Sandbox};

const RUN: &str = "run d.csv --repeats 1 --memory 5M -o";

fn with_boards() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.ok("generate tiles15 --depth 30 --count 8 --memory 5M -o d.csv");
    sandbox
}

fn number(row: &Record, column: &str) -> f64 {
    row[column].parse().unwrap()
}

fn configs(sandbox: &Sandbox, folder: &str) -> Vec<String> {
    let rows = sandbox.records(&format!("{folder}/results.csv"));
    rows.iter().filter(|row| row["id"] == rows[0]["id"]).map(|row| row["config"].clone()).collect()
}

#[test]
fn searches_are_compared_by_time_nodes_positions_and_length() {
    let sandbox = with_boards();
    let sweeps = "--sweep width=2,500 --sweep search=IDA,astar,beam";
    let summary = sandbox.ok(&format!("{RUN} out --rules undo+manhattan {sweeps}"));
    let sets = ["@search=ida", "@search=astar", "@width=2@search=beam", "@width=500@search=beam"];
    assert_eq!(configs(&sandbox, "out"), sets.map(|set| format!("undo+manhattan{set}")));
    assert!(
        summary.contains("stored") && !summary.contains("Wrong") && !summary.contains("Crashed")
    );
    for row in sandbox.records("out/results.csv") {
        let [nodes, expanded, stored] = ["nodes", "expanded", "stored"].map(|it| number(&row, it));
        assert!(0.0 < expanded && expanded < nodes, "{row:?}");
        assert_eq!(stored == 31.0, row["config"].ends_with("ida"), "{row:?}");
        assert!(row["config"].ends_with("beam") || row["length"] == "30" && row["wrong"] == "0");
    }
    let table = sandbox.records("out/tables/tiles15-searches.csv");
    let ratios = Vec::from_iter(table.iter().map(|row| number(row, "length_ratio")));
    assert!(ratios[..2] == [1.0, 1.0] && ratios[2] > ratios[3], "{ratios:?}");
    assert!(number(&table[1], "stored") > 10.0 * number(&table[0], "stored"));
    assert!(
        sandbox.read("out/plots/tiles15-quality-by-width.svg").contains("mean length over optimal")
    );
}

#[test]
fn a_weight_trades_length_for_nodes_and_fails_no_check() {
    let sandbox = with_boards();
    let summary =
        sandbox.ok(&format!("{RUN} out --rules manhattan@search=astar --sweep weight=1,1.5,4"));
    assert!(
        summary.contains("times the optimal length") && !summary.contains("nsound"),
        "{summary}"
    );
    let table = sandbox.records("out/tables/tiles15-searches.csv");
    assert!(number(&table[1], "nodes") < number(&table[0], "nodes"));
    assert!((1.01..4.0).contains(&number(&table[2], "length_ratio")));
    assert!(sandbox.read("out/plots/tiles15-sweep.svg").contains("length against CPU time"));
    assert!(sandbox.ok("compare out out").contains("weight=1.5"));
}

#[test]
fn a_search_that_would_pass_its_memory_is_cut_off_and_resumes_as_done() {
    let sandbox = with_boards();
    let command = format!("{RUN} out --rules undo@search=astar --rules manhattan");
    let summary = sandbox.ok(&command);
    assert!(summary.contains("--memory") && !summary.contains("Crashed"), "{summary}");
    assert_eq!(sandbox.records("out/results.csv")[0]["outcome"], "memory-limit");
    assert!(sandbox.run(&command).stderr.contains("already finished"));
    let state = &sandbox.records("d.csv")[0]["state"];
    let solve = format!("solve tiles15 --state '{state}' --memory 5M --rules undo@search=astar");
    sandbox.refuses(&solve, "raise --memory");
}

#[test]
fn a_plan_leaves_out_the_rules_that_its_search_cannot_ask() {
    let sandbox = Sandbox::new();
    sandbox.ok("generate tiles8 --depth 12 --count 6 -o d.csv");
    sandbox.ok(&format!("{RUN} both --sweep search=ida,astar"));
    let sets = configs(&sandbox, "both");
    let has = |set: &str| sets.iter().any(|name| name == set);
    assert!(
        has("sequences@search=ida") && !has("sequences@search=astar") && has("all@search=astar")
    );

    let summary = sandbox.ok(&format!("{RUN} ranked --plan shapley --sweep search=astar"));
    assert!(summary.contains("stored"), "{summary}");
    let ranking = sandbox.records("ranked/tables/tiles8-ranking.csv");
    assert!(
        ranking.len() == 7 && ranking.iter().all(|row| row["rule"] != "transposition"),
        "{ranking:?}"
    );

    // Only the tree of plain IDA* can be estimated, so the other set is searched.
    sandbox.ok(&format!("{RUN} mixed --estimate --rules manhattan --rules manhattan@search=astar"));
    assert_eq!(configs(&sandbox, "mixed"), ["manhattan@search=astar"]);
    assert_eq!(sandbox.records("mixed/estimates.csv")[0]["config"], "manhattan");
}

#[test]
fn settings_that_cannot_work_are_refused_before_anything_is_written() {
    let sandbox = Sandbox::new();
    sandbox.ok("generate tiles8 --depth 5 --count 2 -o d.csv");
    sandbox.ok("generate mayan --depth 2 --count 2 -o m.csv");
    sandbox.ok("generate cube --depth 2 --count 2 -o c.csv");
    for (arguments, cause) in [
        (
            "d.csv --rules manhattan+sequences@search=astar",
            "`sequences` is sound only in a depth-first",
        ),
        ("d.csv --rules transposition --sweep search=ida,beam", "`transposition` is sound only"),
        ("c.csv --rules commute@search=astar", "`commute` is sound only"),
        ("m.csv --goal shortest --rules independent@search=beam", "`independent` is sound only"),
        ("m.csv --rules all@search=astar", "need --goal shortest"),
        ("c.csv --rules all@weight=2", "takes no weight; add @search=astar"),
        ("d.csv --rules all@search=bfs", "unknown search"),
        ("d.csv --rules all@serach=astar", "search"),
        ("d.csv --rules all@weight=0.5", "expected a number from 1"),
        ("d.csv --rules all@weight=nan", "expected a number from 1"),
        ("d.csv --rules all@search=beam@width=0", "expected a whole number from 1"),
        ("d.csv --rules all@batch=5", "`batch` needs search=astar"),
        ("d.csv --rules all@search=beam@weight=2", "`weight` needs search=ida or search=astar"),
        ("d.csv --rules all --sweep width=1,2", "--sweep width needs a set with search=beam"),
        ("d.csv --rules all --sweep weight=2,2.0", "a value is repeated"),
        ("d.csv --rules all@weight=2 --sweep weight=1,3", "`weight` is set twice"),
    ] {
        sandbox.refuses(&format!("run {arguments} -o out"), cause);
        assert!(!sandbox.path("out").exists());
    }
    sandbox.refuses("solve tiles8 --scramble DR --all --rules all@weight=2", "may miss");
}

#[test]
fn the_audit_takes_settings_and_datasets() {
    let sandbox = Sandbox::new();
    let audit = "audit --seconds 0.2 --memory 5M --rules";
    assert!(
        sandbox
            .ok(&format!("{audit} undo+manhattan@search=astar@batch=3 tiles8"))
            .contains("Passed")
    );
    sandbox.ok("generate tiles8 --depth 20 --count 30 -o d.csv");
    assert!(sandbox.ok(&format!("{audit} manhattan --dataset d.csv")).contains("from the dataset"));
    let weighted = sandbox.run("audit tiles8 --state '8 0 6 5 4 7 2 3 1' --limit 60 --rules manhattan@search=astar@weight=9");
    assert!(
        weighted.status == 1 && weighted.stdout.contains("@search=astar@weight=9 --goal"),
        "{weighted:?}"
    );
    assert!(weighted.stdout.contains("@search=astar@weight=9` misses a shortest"), "{weighted:?}");
}
