//! Tests of the commands on definitions, and with `--moves` and `--target`.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use crate::sandbox::Sandbox;

/// Five tokens in a ring, which can be turned, and of which the first two can be swapped.
pub const RING: &str = "Set P 5 1\nSolved\nP\n1 2 3 4 5\nEnd\n\
    Move R\nP\n2 3 4 5 1\nEnd\nMove S\nP\n2 1 3 4 5\nEnd\n";

pub fn with_ring() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("ring.tws", RING);
    sandbox
}

fn counts(sandbox: &Sandbox, arguments: &str) -> Vec<u64> {
    sandbox.write("counts.csv", sandbox.ok(&format!("count {arguments}")));
    let rows = sandbox.records("counts.csv");
    assert!(rows.iter().zip(0..).all(|(row, distance)| row["distance"] == distance.to_string()));
    rows.iter().map(|row| row["positions"].parse().unwrap()).collect()
}

#[test]
fn count_follows_the_metric_the_moves_and_the_depth() {
    let sandbox = with_ring();
    assert_eq!(counts(&sandbox, "ring.tws").iter().sum::<u64>(), 120);
    assert_eq!(counts(&sandbox, "ring.tws --moves R"), [1, 4]);
    assert_eq!(counts(&sandbox, "ring.tws --moves R --metric qtm"), [1, 2, 2]);
    assert_eq!(counts(&sandbox, "tiles8 --depth 3"), [1, 2, 4, 8]);
    assert_eq!(counts(&sandbox, "tiles8 --depth 1 --target spiral"), [1, 4]);
    sandbox.refuses("count mayan", "cannot be counted");
}

#[test]
fn all_shortest_solutions_come_in_move_order() {
    let sandbox = with_ring();
    let all = |arguments: &str| sandbox.ok(&format!("solve {arguments} --all --memory 5M"));
    assert_eq!(all("cube --scramble 'U D' --metric htm"), "U' D'\nD' U'\n");
    assert_eq!(all("cube --scramble R2"), "R R\nR' R'\n");
    assert_eq!(all("cube --scramble \"R R'\""), "\n");
    assert_eq!(all("cube --scramble 'R U' --limit 1"), "no-solution\n");
    assert_eq!(all("tiles2x2 --state '3 2 1 0'").lines().count(), 2);
    let mayan = "mayan --state aa//a// --limit 3";
    assert!(all(mayan).starts_with(&sandbox.ok(&format!("solve {mayan} --goal shortest"))));
    sandbox.refuses(&format!("solve {mayan} --all --goal exact"), "--goal exact");
}

#[test]
fn all_shortest_solutions_are_those_of_brute_force() {
    let play = |mut tokens: [u8; 5], name: &str| {
        match name {
            "R" => tokens.rotate_left(1),
            "R'" => tokens.rotate_right(1),
            _ => tokens.swap(0, 1),
        }
        tokens
    };
    let solved = [1, 2, 3, 4, 5];
    let scramble = "S R S R R S R S R' S R' R' S";
    let mut walks = vec![(scramble.split(' ').fold(solved, play), String::new())];
    while walks.iter().all(|walk| walk.0 != solved) {
        let longer = |(tokens, moves): &(_, String)| {
            ["R", "R'", "S"].map(|name| (play(*tokens, name), format!("{moves} {name}")))
        };
        walks = walks.iter().flat_map(longer).collect();
    }
    walks.retain(|walk| walk.0 == solved);
    let expected = Vec::from_iter(walks.iter().map(|walk| walk.1.trim()));
    let found =
        with_ring().ok(&format!("solve ring.tws --metric qtm --scramble \"{scramble}\" --all"));
    assert!(expected.len() > 1);
    assert_eq!(Vec::from_iter(found.lines()), expected);
}

#[test]
fn a_closed_pipe_ends_the_list_of_solutions() {
    // Each of 14 moves swaps a pair of its own, so there are 14! shortest solutions.
    let line = |swapped: u32| {
        let token = |place: u32| if place / 2 == swapped { place ^ 1 } else { place } + 1;
        Vec::from_iter((0..28).map(|place| token(place).to_string())).join(" ")
    };
    let names = Vec::from_iter(('A'..='N').map(String::from));
    let mut text = format!("Set P 28 1\nSolved\nP\n{}\nEnd\n", line(99));
    text.extend(
        names.iter().zip(0..).map(|(name, at)| format!("Move {name}\nP\n{}\nEnd\n", line(at))),
    );
    let sandbox = Sandbox::new();
    sandbox.write("pairs.tws", text);
    let mut command =
        sandbox.command(&format!("solve pairs.tws --all --scramble '{}'", names.join(" ")));
    let mut child = command.stdout(Stdio::piped()).spawn().unwrap();
    let first = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    assert_eq!(first, names.join(" "));
    assert!(child.wait().unwrap().success());
}

#[test]
fn a_file_names_its_puzzle_but_never_stands_for_a_built_in_one() {
    let sandbox = Sandbox::new();
    for (file, name) in
        [("cube.tws", "cube"), ("a b/My ring.DEF", "My_ring"), ("skewb.tws", "skewb")]
    {
        sandbox.write(file, RING.replace('\n', "\r\n"));
        sandbox.ok(&format!("generate '{file}' --depth 2 --count 3 -o d.csv --force"));
        assert_eq!(sandbox.records("d.csv")[0]["puzzle"], name);
        assert_eq!(sandbox.ok("verify d.csv"), "3 labels proven, 0 false\n");
        assert_eq!(sandbox.ok("label d.csv -o again.csv --force"), "3 exact\n");
        assert_eq!(sandbox.read("again.csv"), sandbox.read("d.csv"));
    }
}

#[test]
fn a_shipped_definition_needs_no_file_and_no_column() {
    let sandbox = Sandbox::new();
    sandbox.ok("generate skewb --depth 3 --count 4 -o d.csv --memory 5M");
    assert!(
        sandbox.read("d.csv").starts_with("id,puzzle,metric,state,limit,depth,label,solution\n")
    );
    assert_eq!(sandbox.ok("label d.csv -o again.csv --memory 5M"), "4 exact\n");
    assert!(sandbox.ok("rules skewb").starts_with("Rules of skewb"));
}

#[test]
fn lists_are_solved_labeled_and_run_for_a_definition() {
    let sandbox = with_ring();
    sandbox.write("list.txt", "1. R R // two\n2. R S\n");
    assert_eq!(sandbox.ok("solve ring.tws list.txt --metric qtm"), "R' R'\nS R'\n");
    sandbox.ok("label list.txt --puzzle ring.tws -o d.csv");
    sandbox.ok("run list.txt --puzzle ring.tws -o study --rules all --repeats 1");
    for (file, column) in [("d.csv", "depth"), ("study/results.csv", "length")] {
        assert_eq!(
            Vec::from_iter(sandbox.records(file).iter().map(|row| &row[column])),
            ["1", "2"]
        );
    }
    sandbox.ok("run d.csv --metric htm -o agrees --rules all --no-report");
    sandbox.refuses("run d.csv --metric qtm -o differs", "the labels in d.csv are for another");
}

#[test]
fn unlabeled_boards_in_a_table_get_the_warning_of_their_goal() {
    let sandbox = Sandbox::new();
    sandbox.write("boards.csv", "puzzle,state\ntiles8,1 2 3 4 5 6 0 7 8\n");
    let run = |flags: &str, folder: &str| {
        let finished = sandbox.run(&format!("run boards.csv --rules classic -o {folder} {flags}"));
        let length = sandbox.records(&format!("{folder}/results.csv"))[0]["length"].clone();
        (length, finished.stderr.matches("the goal is taken").count())
    };
    assert_eq!(run("", "first"), ("22".into(), 1));
    assert_eq!(run("--target blank-last", "last"), ("2".into(), 0));
}

#[test]
fn audit_and_tables_take_a_definition() {
    let sandbox = with_ring();
    let audit = sandbox.ok("audit ring.tws --metric qtm --seconds 0.01");
    assert!(audit.contains("ring, qtm") && audit.contains("Passed"), "{audit}");
    assert!(sandbox.ok("tables build ring.tws").starts_with(" table"));
}

#[test]
fn bad_puzzles_moves_and_targets_are_refused() {
    let sandbox = with_ring();
    sandbox.write("bad.tws", RING.replace("2 1 3 4 5", "2 2 3 4 5"));
    sandbox.write("huge.tws", "#".repeat(5 << 20));
    sandbox.write("goal.txt", "1 2 3\n");
    for (arguments, cause) in [
        ("generate bad.tws --depth 1 --count 1 -o d.csv", "bad.tws, line 12"),
        ("label ring.tws --puzzle bad.tws -o d.csv", "error: bad.tws, line 12"),
        ("count huge.tws", "at most 4 MiB"),
        ("count none.tws", "cannot read none.tws"),
        ("count ring", "ends in .tws, .def or .json"),
        ("count ring.tws --moves Q", "`Q`"),
        ("count ring.tws --moves ''", "--moves is empty"),
        ("count tiles8 --target none.txt", "cannot read none.txt"),
        ("count tiles8 --target goal.txt", "goal.txt"),
        ("count tiles2x3 --metric htm", "no metric"),
        ("solve mayan --state a/aa/// --limit 2 --moves 00R", "neither --moves nor --target"),
        ("audit --target spiral", "need a puzzle"),
    ] {
        sandbox.refuses(arguments, cause);
    }
}

#[test]
fn a_report_puts_the_rankings_of_puzzles_with_the_same_rules_side_by_side() {
    let sandbox = Sandbox::new();
    sandbox.ok("generate cube2 --depth 4 --count 4 --memory 5M -o one.csv");
    sandbox.ok("generate skewb --depth 4 --count 4 --memory 5M -o two.csv");
    let second = sandbox.read("two.csv");
    sandbox.write("both.csv", sandbox.read("one.csv") + second.split_once('\n').unwrap().1);
    sandbox.ok("run both.csv -o study --plan ablation --repeats 1 --memory 5M");
    let across = sandbox.records("study/tables/across-puzzles.csv");
    for puzzle in ["cube2-htm", "skewb-htm"] {
        let ranking = sandbox.records(&format!("study/tables/{puzzle}-ranking.csv"));
        assert_eq!((across.len(), ranking.len()), (11, 11));
        for rank in ranking {
            let row = across.iter().find(|row| row["rule"] == rank["rule"]).unwrap();
            assert_eq!(row[puzzle], rank["factor"]);
        }
    }
}

#[test]
fn tables_that_must_pay_in_more_searches_are_larger() {
    let sandbox = Sandbox::new();
    sandbox.ok("generate topspin17 --depth 10 --count 3 --memory 5M -o d.csv");
    sandbox.ok("run d.csv -o study --rules all --sweep searches=1,1000000 --repeats 1 --memory 5M");
    let rows = sandbox.records("study/results.csv");
    let nodes = |config: &str| -> u64 {
        let rows = rows.iter().filter(|row| row["config"] == config);
        rows.map(|row| row["nodes"].parse::<u64>().unwrap()).sum()
    };
    let with_large_tables = nodes("all@searches=1000000");
    assert!(0 < with_large_tables && 2 * with_large_tables < nodes("all@searches=1"));
}
