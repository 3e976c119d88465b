//! Tests of `audit`, which looks for positions where a pruning rule loses a solution.

use crate::sandbox::Sandbox;

#[test]
fn a_full_audit_passes_and_shows_a_counterexample_to_the_rule_declared_unsound() {
    let output = Sandbox::new().ok("audit --seconds 0.1 --memory 5M");
    assert_eq!(output.matches("\n Rule ").count(), 6, "{output}");
    assert_eq!(output.matches("Counterexample: ").count(), 1, "{output}");
    assert!(output.contains("unsound, as declared") && output.contains("Passed"), "{output}");
    assert!(output.contains("cube2, qtm, `--moves U,R`: no guarantee was broken"), "{output}");
    for (rule, audits) in [("perimeter", 4), ("coset", 2), ("spread", 2), ("patterns", 2)] {
        let rows = output.lines().filter(|line| line.trim_start().starts_with(rule));
        assert_eq!(rows.filter(|row| row.contains(" held ")).count(), audits, "{rule} in {output}");
    }
}

#[test]
fn a_named_unsound_rule_fails_with_a_small_board_and_a_command_that_repeats_it() {
    let sandbox = Sandbox::new();
    let found = sandbox.run("audit mayan --rules same_color --goal exact --seconds 0.01");
    assert_eq!(found.status, 1, "{found:?}");
    let value =
        |name| found.stdout.lines().find_map(|line| line.trim().strip_prefix(name)).unwrap().trim();
    assert!(value("state").matches(char::is_alphabetic).count() <= 4, "{found:?}");
    assert!(found.stdout.contains("    0 1 2 3 4\n"), "{found:?}");
    let again = sandbox.run(value("repeat with").strip_prefix("prunelab ").unwrap());
    assert!(again.status == 1 && again.stdout.contains(value("reference model")), "{again:?}");
    sandbox.ok(&format!(
        "audit mayan --rules same_color --goal shortest --state {} --limit 2",
        value("state")
    ));
}

#[test]
fn bad_requests_are_refused() {
    let sandbox = Sandbox::new();
    sandbox.refuses("audit --rules sprad", "did you mean `spread`");
    sandbox.refuses("audit cube --rules spread", "a rule of mayan");
    sandbox.refuses("audit mayan --metric htm", "no metric");
    sandbox.refuses("audit mayan --state a/aa/// --limit 99", "--limit");
    sandbox.refuses("audit mayan --state a/aa/// --limit 2 --solution 00R", "does not solve");
}

#[test]
fn an_audit_that_tests_nothing_fails() {
    for flags in [
        "cube --metric htm --rules parity --seconds 0.01",
        "cube --metric htm --rules undo --rules repeat --seconds 0.01",
        "tiles8 --state '0 1 2 3 4 5 6 7 8' --limit 0",
    ] {
        let finished = Sandbox::new().run(&format!("audit {flags} --memory 5M"));
        assert!(finished.status == 1 && finished.stdout.contains("NOT TESTED"), "{finished:?}");
    }
}
