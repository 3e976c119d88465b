//! Tests of the cube with a target or a subset of the moves, with every command.

use crate::sandbox::Sandbox;

const CROSS: &str = "????U????????R??R?????F??F??D?DDD?D?????L??L?????B??B?";

#[test]
fn a_cube_is_solved_toward_a_pattern_or_a_step() {
    let sandbox = Sandbox::new();
    let solve = |rest: &str| sandbox.ok(&format!("solve cube --metric htm --memory 8M {rest}"));
    assert_eq!(solve("--scramble '' --target \"R U R' U'\""), "R U R' U'\n");
    assert_eq!(solve("--scramble 'F D' --target 'F R'"), "D' R\n");
    assert_eq!(solve("--scramble 'R U F' --target cross"), "F' R'\n");
    sandbox.write("step.txt", format!("// the cross\r\n{CROSS}\r\n"));
    assert_eq!(solve("--scramble 'R U F' --target step.txt"), "F' R'\n");
    assert_eq!(solve(&format!("--state '{CROSS}' --target cross")), "\n");
    assert_eq!(solve("--scramble 'R L' --target cross --all"), "L' R'\nR' L'\n");
    assert_eq!(solve("--scramble '' --target 'R L' --all"), "L R\nR L\n");
    assert_eq!(solve("--scramble 'R2 U' --moves U,R2"), "U' R2\n");
}

#[test]
fn what_cannot_be_solved_is_refused_with_its_cause() {
    let sandbox = Sandbox::new();
    sandbox.refuses("solve cube --scramble F --moves U,R", "cannot reach the goal with the moves");
    sandbox.refuses("solve cube --scramble R2 --moves U,R2", "add --metric htm");
    let two_alike = CROSS.replacen("?R??R?", "?R??F?", 1);
    sandbox.refuses(&format!("count cube --target '{two_alike}'"), "some edge in two places");
    sandbox.refuses(&format!("solve cube --state '{two_alike}' --target cross"), "too many edges");
    sandbox.refuses(&format!("solve cube --state '{CROSS}' --target f2l"), "needs to know more");
    sandbox.refuses(
        "generate cube --target cross --depth 3 --unproven --count 2 -o d.csv",
        "--unproven does not work",
    );
}

#[test]
fn a_target_with_several_goals_is_solved_toward_the_nearest() {
    let sandbox = Sandbox::new();
    let cube = format!("cube --memory 8M --target '???????U{}'", "?".repeat(46));
    assert_eq!(sandbox.ok(&format!("solve {cube} --scramble F --all")), "F'\nU\nU'\n");
    sandbox.ok(&format!("generate {cube} --random --count 9 -o d.csv"));
    assert!(sandbox.ok("verify d.csv --memory 8M").ends_with("9 labels proven, 0 false\n"));
    sandbox.refuses(&format!("count {cube}"), "cannot be counted");
    sandbox.refuses(
        &format!("generate {cube} --depth 0 --count 2 -o e.csv"),
        "the least --depth is 1",
    );
    sandbox.refuses(
        &format!("generate {cube} --depth 1 --uniform --count 2 -o e.csv"),
        "try --random",
    );
}

#[test]
fn positions_are_counted() {
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.ok("count cube --depth 2"), "distance,positions\n0,1\n1,12\n2,114\n");
    assert!(sandbox.ok("count cube --metric htm --moves R2,U2").ends_with("5,2\n6,1\n"));
}

#[test]
fn scrambles_are_labeled_toward_the_target() {
    let sandbox = Sandbox::new();
    sandbox.write("list.txt", format!("1. R U F\n2. U2 // no edge of D moves\n3. {CROSS}\n"));
    let labels = |target: &str, lines: &str| {
        let flags = format!("--metric htm --memory 8M --target {target} --force");
        sandbox.ok(&format!("label {lines} {flags} -o d.csv"));
        assert!(sandbox.ok("verify d.csv --memory 8M").ends_with("labels proven, 0 false\n"));
        Vec::from_iter(sandbox.records("d.csv").iter().map(|row| row["depth"].clone()))
    };
    assert_eq!(labels("cross", "list.txt"), ["2", "0", "0"]);
    // Undoing these scrambles would be shorter, but leads to the solved cube.
    sandbox.write("whole.txt", "R\nF U\n");
    assert_eq!(labels("'B D'", "whole.txt"), ["3", "4"]);
}

#[test]
fn variants_are_generated_run_exported_and_judged() {
    for variant in ["--target \"F R'\"", "--target cross", "--moves U,R --metric htm"] {
        let sandbox = Sandbox::new();
        let ok = |command: &str| sandbox.ok(&format!("--memory 8M {command}"));
        ok(&format!("generate cube {variant} --depth 2-3 --count 5 -o d.csv"));
        assert!(ok("verify d.csv").ends_with("10 labels proven, 0 false\n"));
        ok("run d.csv -o study --repeats 1 --rules none --rules all");
        ok("export d.csv -o data --split 60/20/20");
        let card = sandbox.read("data/README.md");
        assert!(card.contains("counts as solved when") || card.contains("may use only"), "{card}");
        let program = sandbox.program.display();
        ok(&format!("judge d.csv -o verdicts -- '{program}' solve cube {variant} --memory 8M"));
        let verdicts = sandbox.records("verdicts/results.csv");
        assert!(verdicts.len() == 10 && verdicts.iter().all(|row| row["outcome"] == "solved"));
    }
}
