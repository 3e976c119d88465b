//! Tests of `run`, which solves a dataset under several rule sets, and of `bench`.

use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use crate::sandbox::{Record, Sandbox};

const MIXED: &str = "id,puzzle,metric,state,limit,depth,label,solution\n\
    =turn,cube,qtm,UUUUUUUUUFFFRRRRRRLLLFFFFFFDDDDDDDDDBBBLLLLLLRRRBBBBBB,,1,exact,U\n\
    sample,mayan,,a/ba/bcd/ca/bdcd,3,3,exact,21R 31R 30R\n\
    spare,mayan,,a/aa///,2,1,exact,11R\n";

fn with_dataset() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("d.csv", MIXED);
    sandbox
}

fn row<'a>(rows: &'a [Record], id: &str, config: &str) -> &'a Record {
    rows.iter().find(|row| row["id"] == id && row["config"] == config).unwrap()
}

fn without_times(mut rows: Vec<Record>) -> Vec<Record> {
    rows.iter_mut().for_each(|row| row.retain(|column, _| !column.ends_with("_ns")));
    rows
}

#[test]
fn an_ablation_counts_nodes_and_the_mistakes_of_unsound_sets() {
    let sandbox = with_dataset();
    let table = sandbox.ok("run d.csv -o out");
    let finding = "Unsound rule: same_color, a rule of the published solution, misses the right answer on 1 of";
    assert!(table.contains(finding) && !table.contains("WRONG"), "{table}");
    let page = sandbox.read("out/report.html");
    let (open_part, _) = page.split_once("<details").unwrap();
    assert!(open_part.contains("The position") && open_part.contains("<code>00R 10R</code>"));
    let rows = sandbox.records("out/results.csv");
    assert_eq!(row(&rows, "sample", "none")["nodes"], "2842");
    assert_eq!(row(&rows, "'=turn", "none")["nodes"], "9");
    assert_eq!(row(&rows, "spare", "all-spread")["solution"], "00R 10R");
    let wrong = rows.iter().filter(|row| row["wrong"] == "1" && row["repeat"] == "3");
    assert_eq!(wrong.map(|row| &row["config"]).collect::<Vec<_>>(), ["classic", "same_color"]);
    assert_eq!(row(&sandbox.records("out/cuts.csv"), "'=turn", "parity")["cuts"], "1");

    let summary = sandbox.read("out/summary.csv");
    std::fs::remove_file(sandbox.path("out/summary.csv")).unwrap();
    assert_eq!(sandbox.ok("report out"), table);
    assert_eq!(sandbox.read("out/summary.csv"), summary);
}

#[test]
fn an_unsound_set_is_checked_even_when_it_runs_alone() {
    let sandbox = Sandbox::new();
    sandbox.write("d.csv", "puzzle,state,limit\nmayan,a/aa///,2\n");
    sandbox.ok("run d.csv -o out --rules classic --repeats 1");
    assert_eq!(sandbox.records("out/results.csv")[0]["wrong"], "1");
}

#[test]
fn a_false_label_fails_the_run_and_verify() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "d.csv",
        MIXED
            .replace("3,3,exact,21R 31R 30R", "3,,unsolvable,")
            .replace("2,1,exact,11R", "2,2,exact,00R 10R"),
    );
    assert_eq!(sandbox.run("run d.csv -o out --rules all").status, 1);
    assert_eq!(row(&sandbox.records("out/results.csv"), "sample", "all")["wrong"], "1");
    let verified = sandbox.run("verify d.csv");
    assert_eq!(verified.status, 1);
    assert!(
        verified
            .stdout
            .contains("line 3: sample is labeled unsolvable, but `21R 31R 30R` solves it")
    );
    assert!(
        verified.stdout.contains("line 4: spare")
            && verified.stdout.ends_with("1 label proven, 2 false\n")
    );
}

#[test]
fn limits_cut_solves_off_and_turn_ratios_into_bounds() {
    let sandbox = with_dataset();
    let table = sandbox.ok("run d.csv -o nodes --rules none --rules all --node-limit 1000");
    let stopped = row(&sandbox.records("nodes/results.csv"), "sample", "none").clone();
    assert_eq!(
        (&*stopped["outcome"], &*stopped["nodes"], &*stopped["wrong"]),
        ("node-limit", "1000", "0")
    );
    let summary = sandbox.records("nodes/summary.csv");
    let at_depth_3 =
        |config| summary.iter().find(|row| row["depth"] == "3" && row["config"] == config).unwrap();
    assert_eq!(
        (&*at_depth_3("all")["ratio_bound"], &*at_depth_3("none")["node_ratio"]),
        ("at-least", "")
    );
    assert!(table.contains('≥'));

    sandbox.write(
        "hard.csv",
        "puzzle,state,limit\nmayan,abcdefg/cdefgab/efgabcd/gabcdef/bcdefga,12\n",
    );
    sandbox.ok("run hard.csv -o time --rules none --node-limit none --time-limit 0.01 --repeats 1");
    assert_eq!(sandbox.records("time/results.csv")[0]["outcome"], "time-limit");
}

#[test]
fn a_factorial_plan_runs_every_subset() {
    let sandbox = Sandbox::new();
    sandbox.write("d.csv", "puzzle,state,limit\nmayan,a/a//a/,1\n");
    sandbox.ok("run d.csv -o out --plan factorial --vary spread+left_swap --repeats 1 --no-report");
    let configs: Vec<_> =
        sandbox.records("out/results.csv").into_iter().map(|row| row["config"].clone()).collect();
    assert_eq!(configs, ["none", "left_swap", "spread", "left_swap+spread"]);
    assert!(!sandbox.path("out/summary.csv").exists());
}

#[test]
fn rows_do_not_depend_on_the_threads_or_the_processor_path() {
    let sandbox = Sandbox::new();
    sandbox.ok("generate mayan --depth 2-3 --count 30 --slack 1 -o d.csv");
    sandbox.ok("run d.csv -o one --threads 1 --repeats 1 --plan removal");
    let mut other = sandbox.command("run d.csv -o many --threads 5 --repeats 1 --plan removal");
    assert!(other.env("PRUNELAB_PORTABLE", "1").output().unwrap().status.success());
    assert!(sandbox.read("many/run.json").contains("\"portable\""));
    for file in ["results.csv", "cuts.csv"] {
        let [one, many] = ["one", "many"]
            .map(|folder| without_times(sandbox.records(&format!("{folder}/{file}"))));
        assert_eq!(one, many);
    }
}

#[test]
fn an_interrupted_run_leaves_whole_rows() {
    let sandbox = with_dataset();
    sandbox.write(
        "d.csv",
        format!("{MIXED}endless,mayan,,abcdefg/cdefgab/efgabcd/gabcdef/bcdefga,12,,,\n"),
    );
    let mut command =
        sandbox.command("run d.csv -o out --rules none --repeats 1 --node-limit none --threads 2");
    let mut child = command.stderr(Stdio::null()).spawn().unwrap();
    let lines = || {
        std::fs::read_to_string(sandbox.path("out/results.csv"))
            .map_or(0, |text| text.lines().count())
    };
    let deadline = Instant::now() + Duration::from_secs(60);
    while lines() < 4 && Instant::now() < deadline {
        std::thread::sleep(Duration::from_millis(20));
    }
    Command::new("kill").args(["-INT", &child.id().to_string()]).status().unwrap();
    assert_eq!(child.wait().unwrap().code(), Some(130));
    assert_eq!(sandbox.records("out/results.csv").len(), 3);
    assert!(sandbox.ok("report out").contains("3 of 4"));
}

#[test]
fn bad_requests_are_refused_before_any_work() {
    let sandbox = with_dataset();
    sandbox.refuses("run d.csv -o out --rules all-sprad", "did you mean `spread`?");
    sandbox.refuses("run d.csv -o out --rules spread", "no set is made of cube rules");
    sandbox.refuses("run d.csv -o d.csv", "is a file");
    for (text, cause) in [
        ("puzzle,stat\ncube,U\n", "bad.csv, line 1: the header has no column `state`; is `stat`"),
        ("puzzle,state,limit\nmayan,a/a//a/,1\nmayan,a/a", "line 3: the row has 2 of"),
        ("puzzle,state,limit\nmayan,a/a/a//,1\n", "line 2: the board already holds a run"),
        ("puzzle,state\nmayan,a/a//a/\n", "line 2: a Mayan board needs a limit"),
        ("puzzle,state\nmaya,a/a//a/\n", "did you mean `mayan`?"),
        ("puzzle,state,limit\nmayan,a/a//a/,two\n", "`two` in the column `limit`"),
        (
            "id,puzzle,state,limit\nx,mayan,a/a//a/,1\nx,mayan,a/a//a/,2\n",
            "line 3: the id `x` is already on line 2",
        ),
        ("", "bad.csv is empty"),
    ] {
        sandbox.write("bad.csv", text);
        sandbox.refuses("run bad.csv -o out", cause);
    }
    assert!(!sandbox.path("out").exists());

    sandbox.ok("run d.csv -o out --rules all");
    let results = sandbox.read("out/results.csv");
    sandbox.refuses("run d.csv -o out --rules none", "the rule sets");
    assert_eq!(sandbox.read("out/results.csv"), results);
}

#[test]
fn bench_runs_in_any_folder() {
    let sandbox = Sandbox::new();
    let table = sandbox.ok("bench --count 1 --memory 5M --seed 3");
    assert!(
        table.contains("cube qtm")
            && table.contains("mayan, goal exact")
            && table.contains("perimeter")
    );
    assert!(
        sandbox
            .ok("verify reports/bench-1/dataset.csv --memory 5M")
            .ends_with(" proven, 0 false\n")
    );
}
