//! Tests that `run` resumes after it is stopped, and refuses a folder that it cannot trust.

use serde_json::json;

use crate::interrupting::*;
use crate::sandbox::Sandbox;

/// The last id is hard to store in CSV: it starts like a formula, and holds a comma, a quotation
/// mark, a line break and a letter of two bytes.
const BOARDS: &str = "id,puzzle,state,limit\nspare,mayan,a/aa///,2\n\
    \"=é,\n\"\"x\",mayan,a/ba/bcd/ca/bdcd,3\n";
const SMALL: &str = "run d.csv --rules classic --rules spread+left_swap --repeats 1 --no-report";
const ENDLESS: &str = "endless,mayan,abcdefg/cdefgab/efgabcd/gabcdef/bcdefga,12\n";

fn with_small_run() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("d.csv", BOARDS);
    sandbox.ok(&format!("{SMALL} -o whole"));
    sandbox
}

#[test]
fn a_run_that_is_killed_again_and_again_ends_as_an_undisturbed_one() {
    let sandbox = Sandbox::new();
    sandbox.ok("generate mayan --depth 2-3 --count 150 --slack 1 -o d.csv");
    let run = "run d.csv --rules left_swap --rules classic --rules all --repeats 8 --no-report";
    sandbox.ok(&format!("{run} -o whole"));
    let command = format!("{run} -o out --threads 1");
    let is_done = || lines(&sandbox, "out/results.csv") == lines(&sandbox, "whole/results.csv");
    assert!(interrupt_repeatedly(&sandbox, &command, "out/results.csv", is_done) > 0);
    sandbox.ok(&format!("{run} -o out --threads 3"));
    assert_same_run(&sandbox, "out", "whole");
}

#[test]
fn files_cut_at_any_byte_are_repaired() {
    let sandbox = with_small_run();
    let whole = snapshot(&sandbox, "whole");
    let first_row = sandbox.read("whole/results.csv").lines().nth(1).unwrap().to_owned();
    for name in ["results.csv", "cuts.csv", "dataset.csv"] {
        // Every byte of the last rows, and a sample of those before.
        let end = whole[name].len();
        for length in (0..end).filter(|length| length + 125 > end || length % 17 == 0) {
            restore(&sandbox, "out", &whole);
            sandbox.write(&format!("out/{name}"), &whole[name][..length]);
            edit_manifest(&sandbox, "out", "finished", json!(length % 2 == 0));
            let kept =
                lines(&sandbox, "out/results.csv") > 1 && lines(&sandbox, "out/cuts.csv") > 2;
            sandbox.ok(&format!("{SMALL} -o out --threads 1"));
            assert_same_run(&sandbox, "out", "whole");
            // A complete row must be kept. Solving it again would change its times.
            assert!(!kept || sandbox.read("out/results.csv").contains(&first_row));
        }
    }
}

#[test]
fn report_skips_a_half_written_row_only_while_the_run_is_unfinished() {
    let sandbox = with_small_run();
    let whole = snapshot(&sandbox, "whole");
    let results = &whole["results.csv"];
    let last_row = sandbox.read("whole/results.csv").rfind("\"'=é").unwrap();
    let last_cell = sandbox.read("whole/results.csv").rfind(',').unwrap() + 1;
    for length in last_row..results.len() {
        restore(&sandbox, "out", &whole);
        sandbox.write("out/results.csv", &results[..length]);
        if length < last_cell {
            sandbox.refuses("report out", "results.csv");
        } else {
            assert!(sandbox.run("report out").stderr.contains("has been edited"));
        }
        edit_manifest(&sandbox, "out", "finished", json!(false));
        assert!(sandbox.ok("report out").contains("3 of 4"), "{length}");
    }
    sandbox.ok(&format!("{SMALL} -o out"));
    assert_same_run(&sandbox, "out", "whole");
}

#[test]
fn report_works_however_early_a_run_was_killed() {
    let sandbox = with_small_run();
    edit_manifest(&sandbox, "whole", "finished", json!(false));
    let whole = snapshot(&sandbox, "whole");
    for name in ["results.csv", "cuts.csv"] {
        for length in [0, 7, whole[name].len() - 9, whole[name].len() - 2] {
            restore(&sandbox, "out", &whole);
            sandbox.write(&format!("out/{name}"), &whole[name][..length]);
            sandbox.ok("report out");
        }
    }
    std::fs::remove_file(sandbox.path("out/cuts.csv")).unwrap();
    std::fs::remove_file(sandbox.path("out/results.csv")).unwrap();
    assert!(sandbox.ok("report out").contains("0 of 4"));
}

#[test]
fn a_kill_at_any_step_of_the_final_sort_loses_nothing() {
    let sandbox = with_small_run();
    let sorted = snapshot(&sandbox, "whole");
    let [cuts, results] = ["cuts.csv", "results.csv"].map(|name| {
        let text = sandbox.read(&format!("whole/{name}"));
        let first = text.find('\n').unwrap() + 1;
        let second = text.find("\"'=é").unwrap();
        [&text[..first], &text[second..], &text[first..second]].concat().into_bytes()
    });
    let sorted_cuts = &sorted["cuts.csv"][..];
    let sorted_results = &sorted["results.csv"][..];
    for (cuts_in_place, draft, cuts_copy, results_copy) in [
        (&cuts[..], "", None, None),
        (&cuts, "", Some(&sorted_cuts[..30]), None),
        (&cuts, "", Some(sorted_cuts), Some(&sorted_results[..200])),
        (&cuts, ".ready", Some(sorted_cuts), Some(sorted_results)),
        (sorted_cuts, ".ready", None, Some(sorted_results)),
    ] {
        restore(&sandbox, "out", &sorted);
        edit_manifest(&sandbox, "out", "finished", json!(false));
        sandbox.write("out/results.csv", &results);
        sandbox.write("out/cuts.csv", cuts_in_place);
        let draft = format!("out/.prunelab-staging{draft}");
        sandbox.write(&format!("{draft}/.prunelab-plan"), r#"{"obsolete": [], "last": ""}"#);
        cuts_copy.inspect(|bytes| sandbox.write(&format!("{draft}/cuts.csv"), bytes));
        results_copy.inspect(|bytes| sandbox.write(&format!("{draft}/results.csv"), bytes));
        sandbox.ok(&format!("{SMALL} -o out"));
        assert!(!sandbox.path(&draft).exists());
        assert_same_run(&sandbox, "out", "whole");
        assert_eq!(snapshot(&sandbox, "out")["results.csv"], sorted_results);
    }
}

#[test]
fn a_full_disk_stops_a_run_that_then_continues() {
    let sandbox = Sandbox::new();
    sandbox.write("d.csv", BOARDS);
    sandbox.ok("run d.csv -o whole --repeats 10 --no-report");
    for blocks in [0, 1, 20] {
        let stopped =
            run_with_file_size_limit(&sandbox, blocks, "run d.csv -o out --repeats 10 --no-report");
        assert!(stopped.status == 2 && stopped.stderr.contains("cannot write"), "{stopped:?}");
    }
    assert!(sandbox.read("out/results.csv").ends_with('\n'));
    sandbox.ok("run d.csv -o out --repeats 10 --no-report");
    assert_same_run(&sandbox, "out", "whole");
}

#[test]
fn resuming_with_other_settings_is_refused_with_the_difference_named() {
    let sandbox = with_small_run();
    edit_manifest(&sandbox, "whole", "finished", json!(false));
    let before = snapshot(&sandbox, "whole");
    sandbox.write("other.csv", BOARDS.replace("///,2", "///,1"));
    for (command, difference) in [
        (SMALL.replace("d.csv", "other.csv"), "the dataset: SHA-256"),
        (SMALL.replace("--repeats 1", ""), "--repeats 1, not --repeats 3"),
        (
            format!("{SMALL} --rules all"),
            "[classic, spread+left_swap], not [classic, spread+left_swap, all]",
        ),
        (format!("{SMALL} --goal shortest"), "the goal of mayan: exact, not shortest"),
        (format!("{SMALL} --node-limit none"), "100000000, not --node-limit none"),
        (format!("{SMALL} --time-limit 2"), "not --time-limit 2"),
        (format!("{SMALL} --memory 5M"), "the table size"),
        (format!("{SMALL} --shard 1/2"), "not --shard 1/2"),
    ] {
        sandbox.refuses(&format!("{command} -o whole"), difference);
        assert_eq!(snapshot(&sandbox, "whole"), before);
    }
    edit_manifest(&sandbox, "whole", "build", json!("release, opt-level 9"));
    sandbox.refuses(&format!("{SMALL} -o whole"), "the build: `release, opt-level 9`, not");
    edit_manifest(&sandbox, "whole", "search_signature", json!("0123456789abcdef"));
    sandbox
        .refuses(&format!("{SMALL} -o whole"), "the search behavior: signature 0123456789abcdef");
}

#[test]
fn damage_before_the_end_is_named_and_left_alone() {
    let sandbox = with_small_run();
    let whole = snapshot(&sandbox, "whole");
    let results = sandbox.read("whole/results.csv");
    let first_row = results.lines().nth(1).unwrap();
    for (damaged, cause) in [
        (results.replace("\nspare,", "\nspore,"), "line 2: this run has no instance `spore`"),
        (results.replacen(",exact,", ",", 1), "line 2: the row has 21 cells"),
        (format!("{results}{first_row}\n"), "spare under classic has a row already"),
        (results.replace(&format!("{first_row}\n"), ""), "do not match"),
        (results.replace(',', ";"), "did another program save it?"),
    ] {
        restore(&sandbox, "out", &whole);
        sandbox.write("out/results.csv", &damaged);
        sandbox.refuses(&format!("{SMALL} -o out"), cause);
        assert_eq!(sandbox.read("out/results.csv"), damaged);
    }
}

#[test]
fn edited_answers_are_named_by_run_and_report() {
    let sandbox = with_small_run();
    let whole = snapshot(&sandbox, "whole");
    let results = sandbox.read("whole/results.csv");
    for (edited, cause) in [
        (
            results.replace(",2,00R 10R,", ",2,00R 00R,"),
            "line 3: the answer is marked as right, but its solution",
        ),
        (results.replace(",2,00R 10R,", ",1,00R 10R,"), "its length is not 1"),
        (results.replace(",2,00R 10R,", ",1,10R,"), "must have exactly 2"),
    ] {
        for is_finished in [true, false] {
            restore(&sandbox, "out", &whole);
            sandbox.write("out/results.csv", &edited);
            edit_manifest(&sandbox, "out", "finished", json!(is_finished));
            sandbox.refuses(&format!("{SMALL} -o out"), cause);
            sandbox.refuses("report out", cause);
        }
    }
    // Replaying cannot detect an edited time, but the checksum of a finished run does.
    let time = &sandbox.records("whole/results.csv")[0]["cpu_ns"];
    restore(&sandbox, "out", &whole);
    sandbox.write("out/results.csv", results.replacen(time, "1", 1));
    sandbox.refuses(&format!("{SMALL} -o out"), "edited since the run finished");
    assert!(
        sandbox.run("report out").stderr.contains("warning: out/results.csv or cuts.csv has been")
    );
}

#[test]
fn any_time_limit_can_be_resumed() {
    let sandbox = with_small_run();
    for limit in ["1.14", "0.57", "2.28", "1234567.000000001"] {
        let command = format!("{SMALL} --time-limit {limit} -o {limit}");
        sandbox.ok(&command);
        assert!(sandbox.run(&command).stderr.contains("already finished"));
        assert_eq!(manifest(&sandbox, limit)["time_limit_seconds"].to_string(), limit);
    }
}

#[test]
fn an_empty_manifest_loses_no_row() {
    let sandbox = with_small_run();
    let whole = snapshot(&sandbox, "whole");
    restore(&sandbox, "out", &whole);
    sandbox.write("out/run.json", "");
    sandbox.refuses(&format!("{SMALL} --goal shortest -o out"), "the goal of mayan");
    sandbox.ok(&format!("{SMALL} -o out"));
    assert_same_run(&sandbox, "out", "whole");
    assert_eq!(snapshot(&sandbox, "out")["results.csv"], whole["results.csv"]);

    sandbox.write("out/run.json", "");
    sandbox.write("out/.run.json.first", "");
    sandbox.refuses(&format!("{SMALL} -o out"), "The command `report` needs only results.csv");
    sandbox.ok("report out");
}

#[test]
fn a_second_process_is_refused_while_the_first_one_lives() {
    let sandbox = Sandbox::new();
    sandbox.write("d.csv", format!("{BOARDS}{ENDLESS}"));
    let command = "run d.csv -o out --rules none --repeats 1 --node-limit none --threads 2";
    let first = Running::start(&sandbox, command);
    // The second thread solves the other instances, whose rows must not wait for the endless one.
    wait_until(|| lines(&sandbox, "out/results.csv") == 4);
    sandbox.refuses(command, "another process is working on out");
    assert!(sandbox.ok("report out").contains("2 of 3"));
    assert_eq!(first.stop("-KILL"), None);
    sandbox.refuses(&format!("{command} --memory 5M"), "the table size");
}

#[test]
fn a_finished_run_changes_nothing_and_keeps_its_status() {
    let sandbox = Sandbox::new();
    sandbox.write("d.csv", "puzzle,state,limit,label\nmayan,a/aa///,1,unsolvable\n");
    assert_eq!(sandbox.run("run d.csv -o out --rules all").status, 1);
    let before = snapshot(&sandbox, "out");
    let again = sandbox.run("run d.csv -o out --rules all --threads 1");
    assert!(again.status == 1 && again.stderr.contains("already finished"), "{again:?}");
    assert_eq!(snapshot(&sandbox, "out"), before);
}

#[test]
fn a_resumed_run_checks_its_answers_against_the_stored_ones() {
    let sandbox = Sandbox::new();
    sandbox.write("d.csv", "puzzle,state,limit\nmayan,a/aa///,2\n");
    let command = "run d.csv -o out --rules none --rules all --repeats 1";
    sandbox.ok(command);
    let results = sandbox.read("out/results.csv");
    let first: String = results.split_inclusive('\n').take(2).collect();
    sandbox.write("out/results.csv", first.replace("00R 10R", "10L 10R"));
    let resumed = sandbox.run(command);
    assert!(resumed.status == 1 && resumed.stderr.contains("none found `10L 10R`"), "{resumed:?}");
}

#[test]
fn a_run_that_was_killed_after_its_last_row_ends_with_the_same_files() {
    for (puzzle, flags) in [
        ("mayan --depth 2-4", "--plan removal"),
        ("mayan --depth 3-4", "--plan removal --estimate"),
        ("cube --depth 6-7", "--rules all --rules corners+undo"),
        ("tiles8 --depth 8-9", "--plan removal"),
    ] {
        let sandbox = Sandbox::new();
        sandbox.ok(&format!("generate {puzzle} --count 6 -o d.csv"));
        let run =
            |folder| sandbox.ok(&format!("run d.csv -o {folder} --repeats 1 --memory 5M {flags}"));
        run("whole");
        let mut files = snapshot(&sandbox, "whole");
        files.insert("run.json".to_owned(), files[".run.json.first"].clone());
        let kept = [
            "run.json",
            ".run.json.first",
            "dataset.csv",
            "results.csv",
            "cuts.csv",
            "estimates.csv",
        ];
        files.retain(|name, _| kept.contains(&name.as_str()));
        restore(&sandbox, "resumed", &files);
        run("resumed");
        assert_eq!(tree(&sandbox, "resumed"), tree(&sandbox, "whole"), "{puzzle}");
        assert_eq!(
            sandbox.read("resumed/probes.json"),
            sandbox.read("whole/probes.json"),
            "{puzzle}"
        );
        let tables = |folder| {
            let tables = manifest(&sandbox, folder)["tables"].as_array().unwrap().clone();
            Vec::from_iter(tables.into_iter().map(|table| table["name"].clone()))
        };
        assert_eq!(tables("resumed"), tables("whole"), "{puzzle}");
    }
}
