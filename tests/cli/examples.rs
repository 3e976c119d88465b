//! Tests of the programs in `examples/`, which add user-defined puzzles and rules.

use std::fs;

use crate::sandbox::Sandbox;

#[test]
fn every_command_works_on_a_user_defined_puzzle() {
    let sandbox = Sandbox::of_example("pancakes");
    assert_eq!(sandbox.ok("solve pancakes12 --state '3 1 2 4 5 6 7 8 9 10 11 12'"), "3 2\n");
    for stack in ["1 2 3", "1 1 3 4 5 6 7 8 9 10 11 12", "x 2 3 4 5 6 7 8 9 10 11 12"] {
        sandbox.refuses(&format!("solve pancakes12 --state '{stack}'"), "the numbers 1 to 12");
    }
    assert!(sandbox.ok("rules pancakes12 --why").contains("Helmert"));

    sandbox.ok("generate pancakes12 --depth 3-6 --count 4 -o d.csv");
    assert!(sandbox.ok("verify d.csv").ends_with("16 labels proven, 0 false\n"));
    sandbox.ok("run d.csv -o study --repeats 1");
    let worth = sandbox.records("study/tables/pancakes12-worth.csv");
    let gap = worth.iter().find(|row| row["rule"] == "gap").unwrap();
    assert!(worth.len() == 5 && gap["alone_nodes"].parse::<f64>().unwrap() > 10.0, "{worth:?}");
    assert!(sandbox.ok("report study").contains("pancakes12"));
    assert!(sandbox.ok("audit pancakes12 --seconds 0.2").contains("Passed"));
    sandbox.ok("export d.csv -o data --format jsonl --split 50/25/25");
    assert!(sandbox.read("data/README.md").contains("pancakes generate pancakes12 --depth 3-6"));

    sandbox.write("stacks.txt", "12 11 10 9 8 7 6 5 4 3 2 1\n2 4 6 8 10 12 1 3 5 7 9 11\n");
    sandbox.ok("label stacks.txt -o labeled.csv");
    let labeled = sandbox.records("labeled.csv");
    assert_eq!(
        [&*labeled[0]["puzzle"], &labeled[0]["solution"], &labeled[1]["depth"]],
        ["pancakes12", "12", "12"]
    );
    Sandbox::new().refuses(&format!("verify {}", sandbox.path("d.csv").display()), "pancakes12");
}

#[test]
fn a_puzzle_with_a_goal_test_and_its_own_generator_is_generated_audited_and_searched() {
    let sandbox = Sandbox::of_example("sokoban");
    let room = "pb_.__/______/______/______/______/______";
    assert_eq!(sandbox.ok(&format!("solve sokoban --state {room}")), "R R\n");
    sandbox.ok("generate sokoban --depth 6-9 --count 4 -o d.csv");
    assert!(sandbox.ok("verify d.csv").ends_with("16 labels proven, 0 false\n"));
    for source in ["sokoban", "--dataset d.csv"] {
        assert_eq!(sandbox.ok(&format!("audit {source} --seconds 0.2")).matches("held").count(), 4);
    }
    sandbox.ok("run d.csv -o study --repeats 1 --sweep search=ida,astar");
    assert!(sandbox.records("study/results.csv").iter().all(|row| row["length"] == row["depth"]));
    sandbox.refuses("count sokoban", "one single goal");
}

#[test]
fn a_user_defined_rule_is_measured_and_audited_inside_the_cube_search() {
    let sandbox = Sandbox::of_example("cube_rule");
    let standard = Sandbox::new();
    for sandbox in [&sandbox, &standard] {
        sandbox.ok("generate cube --depth 5 --count 5 -o d.csv");
        sandbox.ok("run d.csv -o same --rules none --rules undo+corners --repeats 1");
    }
    assert_eq!(sandbox.read("d.csv"), standard.read("d.csv"));
    assert_eq!(sandbox.read("same/cuts.csv"), standard.read("same/cuts.csv"));
    sandbox.ok("run d.csv -o study --rules none --rules flips --repeats 1");
    let flips = &sandbox.records("study/tables/cube-qtm-worth.csv")[0];
    assert!(
        flips["rule"] == "flips" && flips["alone_nodes"].parse::<f64>().unwrap() > 2.0,
        "{flips:?}"
    );
    let audit = sandbox.ok("audit cube --rules flips --seconds 0.2 --memory 5M");
    assert_eq!(audit.matches("held").count(), 2, "{audit}");
    assert!(sandbox.ok("tables list cube --metric htm").contains("cube-htm-edge-flips"));
}

#[test]
fn a_run_is_not_continued_by_a_program_with_other_user_defined_code() {
    let mut sandbox = Sandbox::of_example("cube_rule");
    sandbox.ok("generate cube --depth 3 --count 2 -o d.csv");
    let run = "run d.csv -o study --rules flips --repeats 1";
    sandbox.ok(run);
    sandbox.ok(run);
    // A shell writes the changed copy. If this process did, a child of another test could inherit
    // the open file, and running the copy would fail with "Text file busy".
    let edit = r#"cp "$0" changed && echo >> changed"#;
    let mut shell = std::process::Command::new("sh");
    assert!(
        shell
            .args(["-c", edit])
            .arg(&sandbox.program)
            .current_dir(sandbox.path(""))
            .status()
            .unwrap()
            .success()
    );
    sandbox.program = sandbox.path("changed");
    let before = fs::read(sandbox.path("study/results.csv")).unwrap();
    sandbox.refuses(run, "the outside rules, puzzles or solvers");
    assert_eq!(fs::read(sandbox.path("study/results.csv")).unwrap(), before);
}
