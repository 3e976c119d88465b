//! Tests of `run --plan fastest`. They check what the plan records, and not how quick its choice is.

use std::collections::HashSet;

use crate::interrupting::{Running, lines, manifest, wait_until};
use crate::report::unwrapped;
use crate::sandbox::Sandbox;

fn column(sandbox: &Sandbox, file: &str, name: &str) -> HashSet<String> {
    sandbox.records(file).into_iter().map(|row| row[name].clone()).collect()
}

#[test]
fn the_gain_is_measured_on_instances_that_took_no_part_in_the_choice() {
    let sandbox = Sandbox::new();
    sandbox.ok("generate tiles8 --depth 20-24 --count 8 -o d.csv");
    let command =
        "run d.csv -o out --plan fastest --vary manhattan+linear_conflict+parity --keep undo";
    let text = unwrapped(&sandbox.ok(command));
    assert!(text.contains("Use: "), "{text}");
    let tried = column(&sandbox, "out/trials.csv", "id");
    let held_out = column(&sandbox, "out/results.csv", "id");
    assert!(tried.len() == 20 && held_out.len() == 20 && tried.is_disjoint(&held_out));
    assert!(column(&sandbox, "out/trials.csv", "config").iter().all(|set| set.contains("undo")));

    let table = sandbox.records("out/tables/tiles8-fastest.csv");
    let gains = Vec::from_iter(table.iter().map(|row| row["gain"].parse::<f64>().unwrap()));
    assert!(gains.len() == 2 && gains[0] >= gains[1]);
    let (chosen, gain) = table.iter().zip(gains).find(|(row, _)| row["config"] != "all").unwrap();
    let total = |set: &str| -> f64 {
        let rows = sandbox.records("out/summary.csv").into_iter();
        let rows = rows.filter(|row| row["config"] == set);
        rows.map(|row| row["cpu_ms_total"].parse::<f64>().unwrap()).sum()
    };
    assert!((total("all") / total(&chosen["config"]) / gain - 1.0).abs() < 1e-3);
    assert!(sandbox.run(command).stderr.contains("already finished"));
    sandbox.refuses("run d.csv -o out --plan fastest", "--plan fastest --vary");
    sandbox.refuses("run d.csv -o out --rules all", "the plan of tiles8");
}

#[test]
fn interrupted_trials_are_kept() {
    let sandbox = Sandbox::new();
    sandbox.ok("generate mayan --depth 6 --count 120 -o d.csv");
    let command = "run d.csv -o out --plan fastest";
    let running = Running::start(&sandbox, command);
    wait_until(|| lines(&sandbox, "out/trials.csv") > 1);
    running.stop("-KILL");
    let before = sandbox.read("out/trials.csv");
    let before = &before[..before.rfind('\n').unwrap()];
    sandbox.ok(command);
    let trials = sandbox.read("out/trials.csv");
    let keys = trials.lines().map(|row| Vec::from_iter(row.split(',').take(4)));
    assert!(
        trials.starts_with(before) && HashSet::<_>::from_iter(keys).len() == trials.lines().count()
    );
    assert_eq!(manifest(&sandbox, "out")["puzzles"][0]["fastest"]["choice"]["instances"], 60);
}

#[test]
fn what_cannot_be_timed_fairly_is_refused() {
    let sandbox = Sandbox::new();
    sandbox.ok("generate mayan --depth 2 --count 1 -o one.csv");
    sandbox.ok("generate mayan --depth 2 --count 4 -o d.csv");
    for (arguments, cause) in [
        ("one.csv", "two or more mayan instances"),
        ("d.csv --estimate", "needs times"),
        ("d.csv --shard 1/2", "one machine"),
        ("d.csv --sweep memory=5M,10M", "not settings"),
        ("d.csv --vary same_color+spread", "`same_color` is not one"),
    ] {
        sandbox.refuses(&format!("run {arguments} -o out --plan fastest"), cause);
        assert!(!sandbox.path("out").exists());
    }
    sandbox.write("out/trials.csv", "");
    sandbox.refuses("run d.csv -o out --plan fastest", "trials.csv would be overwritten");
}
