//! Tests of the sliding tiles with every command.

use std::io::{BufRead, BufReader};

use crate::sandbox::Sandbox;

const KORF: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/datasets/korf-100-tiles.csv");

#[test]
fn a_board_is_solved_and_an_impossible_one_explained() {
    let sandbox = Sandbox::new();
    let solve = |state| format!("solve tiles15 --memory 5M --state '{state}'");
    assert_eq!(sandbox.ok(&solve("1 5 2 3 4 0 6 7 8 9 10 11 12 13 14 15")), "U L\n");
    sandbox.refuses(&solve("1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 0"), "with the blank last");
    assert_eq!(sandbox.ok("solve tiles8 --scramble 'D R'"), "L U\n");
    sandbox.refuses("solve tiles8 --scramble 'D L'", "move 2, L, cannot be played");
    sandbox.refuses("solve tiles8 --metric htm --scramble D", "no metric");
}

#[test]
fn a_depth_of_the_eight_puzzle_has_the_known_number_of_boards() {
    let sandbox = Sandbox::new();
    sandbox.ok("generate tiles8 --depth 12 --count 748 -o twelve.csv");
    assert!(sandbox.ok("verify twelve.csv").ends_with("748 labels proven, 0 false\n"));
    assert!(sandbox.run("generate tiles8 --depth 12 --count 749 -o d.csv").stderr.contains("748"));
    sandbox.ok("generate tiles8 --depth 31 --count 2 -o deepest.csv");
    sandbox.refuses("generate tiles8 --depth 32 --count 1 -o e.csv", "deeper than 31");
}

#[test]
fn a_seed_gives_the_same_boards_at_any_memory_and_thread_count() {
    let sandbox = Sandbox::new();
    let requests =
        ["tiles15 --depth 30", "tiles15 --depth 6", "tiles15 --random", "tiles8 --random"];
    let mut rows = Vec::new();
    for request in requests {
        let request = format!("generate {request} --count 2 --force");
        sandbox.ok(&format!("{request} --memory 5M --threads 1 -o one.csv"));
        sandbox.ok(&format!("{request} --memory 12M --threads 3 -o other.csv"));
        assert_eq!(sandbox.read("one.csv"), sandbox.read("other.csv"));
        rows.extend(sandbox.read("one.csv").lines().skip(1).map(|row| format!("{row}\n")));
    }
    assert_eq!(rows.concat(), include_str!("../fixtures/v2/tiles-rows.csv"));
}

#[test]
fn boards_are_run_reported_exported_and_judged() {
    let sandbox = Sandbox::new();
    sandbox.ok("generate tiles8 --depth 8-10 --count 10 -o d.csv");
    sandbox.ok("run d.csv -o study --repeats 1");
    assert_eq!(sandbox.records("study/tables/tiles8-worth.csv").len(), 9);
    sandbox.ok("run d.csv -o shares --repeats 1 --plan factorial --vary classic");
    assert_eq!(sandbox.records("shares/tables/tiles8-shapley.csv").len(), 3);
    sandbox.ok("export d.csv -o data --format parquet --split 80/10/10");
    assert!(sandbox.read("data/README.md").contains("prunelab generate tiles8 --depth 8-10"));
    let program = sandbox.program.display();
    sandbox.ok(&format!("judge d.csv -o verdicts -- '{program}' solve tiles8 --rules classic"));
    assert!(sandbox.records("verdicts/results.csv").iter().all(|row| row["outcome"] == "solved"));
}

#[test]
fn korfs_hundred_instances_have_their_published_depths() {
    let sandbox = Sandbox::new();
    let depths = sandbox.records(KORF).into_iter().map(|row| row["depth"].parse::<u32>().unwrap());
    assert_eq!((depths.len(), depths.sum()), (100, 5305));
    let first_rows: String = sandbox.read(KORF).split_inclusive('\n').take(7).collect();
    sandbox.write("d.csv", first_rows);
    assert!(sandbox.ok("verify d.csv --memory 5M").ends_with("6 labels proven, 0 false\n"));
}

#[test]
fn a_depth_that_no_board_has_is_refused_at_once() {
    Sandbox::new().refuses("generate tiles15 --depth 70-81 --count 1 -o d.csv", "deeper than 80");
}

#[test]
fn a_generator_that_finds_nothing_says_what_it_tries() {
    let sandbox = Sandbox::new();
    let mut command =
        sandbox.command("generate tiles15 --depth 80 --count 1 -o d.csv --threads 1 --memory 5M");
    let mut generator = command.stderr(std::process::Stdio::piped()).spawn().unwrap();
    let mut line = String::new();
    BufReader::new(generator.stderr.take().unwrap()).read_line(&mut line).unwrap();
    generator.kill().and_then(|()| generator.wait()).unwrap();
    assert!(
        line.starts_with("tiles15-d80: found 0 of 1") && line.contains("Each attempt walks"),
        "{line}"
    );
}

/// The depths that `label` gives a list, and what it prints to standard error.
fn labeled(list: &str, flags: &str) -> (String, String) {
    let sandbox = Sandbox::new();
    sandbox.write("list.txt", list);
    let stderr = sandbox.run(&format!("label list.txt -o d.csv --memory 5M {flags}")).stderr;
    assert!(!stderr.contains("error"), "{stderr}");
    let depths = Vec::from_iter(sandbox.records("d.csv").iter().map(|row| row["depth"].clone()));
    (depths.join(" "), stderr)
}

const BLANK_LAST: &str = "1 2 3 4 5 6 7 8 0\n1 2 3 4 5 6 0 7 8\n1 2 3 0 4 6 7 5 8\n";

#[test]
fn boards_without_a_target_get_a_warning_that_names_the_goal() {
    let (depths, stderr) = labeled(BLANK_LAST, "");
    assert_eq!(depths, "22 22 21");
    assert!(stderr.contains("0 1 2 … 8") && stderr.contains("--target"), "{stderr}");
    for (target, expected) in [("blank-last", "0 2 3"), ("blank-first", "22 22 21")] {
        let (depths, stderr) = labeled(BLANK_LAST, &format!("--target {target}"));
        assert!(depths == expected && !stderr.contains("warning"), "{depths}: {stderr}");
    }
}

#[test]
fn label_solve_and_run_read_every_form_of_board() {
    let spellings =
        "1 2 3 / x 4 6 / 7 5 8\n[[1, 2, 3], [0, 4, 6], [7, 5, 8]]\n1,2,3,_,4,6,7,5,8\n123046758\n";
    for (list, puzzle, target, depths) in [
        ("1 2 3 8 0 4 7 6 5\n1 0 3 8 2 4 7 6 5\n", "tiles8", "spiral", "0 1"),
        ("3\r\n 1  2  3\r\n 0  4  6\r\n 7  5  8\r\n", "tiles8", "blank-last", "3"),
        ("1 2 3\n0 4 6\n7 5 8\n\n1 2 3\n4 5 6\n7 0 8\n", "tiles8", "blank-last", "3 1"),
        (spellings, "tiles8", "blank-last", "3 3 3 3"),
        ("D R U L\nR R D L\n", "tiles15", "blank-first", "4 4"),
        ("2x3\n1 2 3\n0 4 5\n", "tiles2x3", "blank-last", "2"),
    ] {
        let flags = format!("--puzzle {puzzle} --target {target}");
        assert_eq!(labeled(list, &flags).0, depths, "{list}");
        let sandbox = Sandbox::new();
        sandbox.write("list.txt", list);
        let solved = sandbox.ok(&format!("solve {puzzle} list.txt --target {target} --memory 5M"));
        let lengths = solved.lines().map(|moves| moves.split_whitespace().count().to_string());
        assert_eq!(Vec::from_iter(lengths).join(" "), depths, "{list}");
        sandbox.ok(&format!("run list.txt {flags} -o study --rules classic --repeats 1"));
        let results = sandbox.records("study/results.csv");
        let lengths: Vec<_> = results.iter().map(|row| row["length"].as_str()).collect();
        assert!(depths.split(' ').all(|depth| lengths.contains(&depth)), "{list}");
    }
}

#[test]
fn the_size_of_a_square_board_is_recognized() {
    let tiles24 = Vec::from_iter((2..25).map(|tile| tile.to_string())).join(" ");
    assert_eq!(labeled(&format!("1 0 {tiles24}\n"), "").0, "1");
    assert_eq!(labeled("3\n1 2 3\n0 4 6\n7 5 8\n", "--target blank-last").0, "3");
    let two_sizes = "3\n1 0 2\n3 4 5\n6 7 8\n4\n1 2 0 3\n4 5 6 7\n8 9 10 11\n12 13 14 15\n";
    assert_eq!(labeled(two_sizes, "").0, "1 2");
    let sandbox = Sandbox::new();
    sandbox.write("wide.txt", "1 2 3 4\n5 6 7 8\n9 10 0 11\n");
    sandbox.refuses("label wide.txt -o d.csv", "name the puzzle tiles3x4");
}

#[test]
fn a_length_after_a_numbered_board_is_checked() {
    let list =
        "1 1 2 0 3 4 5 6 7 8 9 10 11 12 13 14 15 2\n2 4 1 2 3 8 5 6 7 0 9 10 11 12 13 14 15 3\n";
    let (depths, stderr) = labeled(list, "");
    assert!(depths == "2 2" && stderr.contains("line 2") && stderr.contains("depth 3"), "{stderr}");
}

#[test]
fn a_dataset_of_another_shape_and_target_serves_every_command() {
    let sandbox = Sandbox::new();
    sandbox.write("goal.txt", "1 0 2\n5 4 3\n");
    sandbox.ok("generate tiles2x3 --target goal.txt --depth 8-10 --count 10 -o d.csv");
    assert!(sandbox.ok("verify d.csv").ends_with("30 labels proven, 0 false\n"));
    sandbox.ok("run d.csv -o study --repeats 1");
    sandbox.ok("export d.csv -o data --format parquet --split 80/10/10");
    assert!(sandbox.read("data/README.md").contains("The goal is `1 0 2 5 4 3`"));
    sandbox.ok("generate tiles2x3 --target goal.txt --random --count 50 -o random.csv");
    assert!(sandbox.ok("verify random.csv").ends_with("50 labels proven, 0 false\n"));
    sandbox.refuses("generate tiles2x3 --depth 22 --count 1 -o e.csv", "deeper than 21");
}

#[test]
fn only_the_chosen_moves_are_played() {
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.ok("solve tiles8 --scramble 'D R' --moves U,L"), "L U\n");
    sandbox.refuses("solve tiles8 --scramble 'D R U' --moves U,L", "with only the moves U,L");
    // The six boards of depth 4 are the paths of the blank from one corner to the other.
    sandbox.ok("generate tiles8 --moves U,L --depth 4 --count 6 -o d.csv");
    assert!(sandbox.ok("verify d.csv").ends_with("6 labels proven, 0 false\n"));
    sandbox.ok("run d.csv -o study --repeats 1");
    sandbox.refuses("generate tiles8 --moves U,L --depth 5 --count 1 -o e.csv", "deeper than 4");
}

#[test]
fn a_board_that_lacks_a_tile_is_not_just_blamed_on_mayan() {
    let sandbox = Sandbox::new();
    sandbox.write("boards.txt", "1 2 3 4 5 6 7 0\n");
    let command = "label boards.txt -o d.csv --target blank-last";
    sandbox.refuses(command, "name that with --puzzle");
    sandbox.refuses(&format!("{command} --puzzle tiles8"), "boards.txt, line 1");
}
