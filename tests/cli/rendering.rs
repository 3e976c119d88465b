//! Tests that render reports: the page and its plots in a real browser (`chromium`, or the program
//! that `CHROMIUM` names), and the tables in LaTeX.

use std::os::unix::fs::MetadataExt;
use std::process::Command;

use crate::sandbox::{Sandbox, finish};

/// A page with one of each fault, to show that the inspection can find them.
const FAULTY: &str = r#"<!DOCTYPE html><img src="missing.png"><script>console.error("oops")</script>
    <svg width="2000" height="50"><text y="20">one</text><text y="22">two</text><text y="55">low</text></svg>"#;

/// Opens the files through `tests/browser/inspect.html`. Returns the lines that it reports, and
/// those of the browser's console.
fn inspect(sandbox: &Sandbox, files: &[String]) -> (Vec<String>, Vec<String>) {
    sandbox.write("inspect.html", include_str!("../browser/inspect.html"));
    let mut browser = Command::new(std::env::var_os("CHROMIUM").unwrap_or("chromium".into()));
    browser.args(["--headless", "--disable-gpu", "--no-first-run", "--disable-sync"]);
    browser.args(["--disable-background-networking", "--disable-component-update"]);
    browser.args(["--allow-file-access-from-files", "--enable-logging=stderr", "--dump-dom"]);
    if sandbox.path("").metadata().unwrap().uid() == 0 {
        // Chromium refuses to start as root otherwise.
        browser.arg("--no-sandbox");
    }
    browser.arg(format!("--user-data-dir={}", sandbox.path("profile").display()));
    let address = sandbox.path("inspect.html");
    let finished =
        finish(browser.arg(format!("file://{}?file={}", address.display(), files.join("&file="))));
    let result =
        finished.stdout.split_once("id=\"result\">").and_then(|page| page.1.split_once("</pre>"));
    let lines = result.unwrap_or_else(|| panic!("{finished:?}")).0.lines();
    let console = finished.stderr.lines().filter(|line| line.contains(":CONSOLE"));
    (lines.map(str::to_owned).collect(), console.map(str::to_owned).collect())
}

#[test]
#[ignore = "needs Chromium; .ci/run installs it and runs this"]
fn pages_have_no_error_request_or_overlapping_label() {
    let sandbox = Sandbox::new();
    sandbox.ok("generate mayan --depth 1-4 --count 4 --slack 1 -o boards.csv");
    sandbox.ok("generate cube --depth 2-6 --count 4 -o cubes.csv");
    sandbox.ok("run cubes.csv -o ablation --repeats 1 --node-limit 100000");
    sandbox.ok("run boards.csv -o factorial --repeats 1 --plan factorial --node-limit 3000");
    sandbox.ok("run boards.csv -o ranked --repeats 1 --plan shapley --estimate");
    sandbox.ok("run cubes.csv -o sweep --rules all --rules perimeter --sweep perimeter=2,3,4");
    sandbox.ok("bench --count 2 --memory 5M -o bench");
    sandbox.ok("report ablation sweep -o several");
    sandbox.ok("run boards.csv -o hostile --repeats 1 --rules none --rules all --rules classic");
    let long = format!("<img src=x>{}", "W".repeat(300));
    let hostile =
        sandbox.read("hostile/results.csv").replace(",all,", ",<script>alert(1)</script>,");
    sandbox.write("hostile/results.csv", hostile.replace(",classic,", &format!(",{long},")));
    sandbox.ok("report hostile");
    sandbox.write("faulty.html", FAULTY);

    let mut files = Vec::from(
        ["ablation", "bench", "factorial", "hostile", "ranked", "sweep", "several"]
            .map(|run| format!("{run}/report.html")),
    );
    files.extend(
        ["bench/plots/headline.svg", "hostile/plots/mayan-cactus.svg", "faulty.html"]
            .map(String::from),
    );
    let (lines, console) = inspect(&sandbox, &files);

    let (faulty, real): (Vec<_>, Vec<_>) =
        lines.iter().partition(|line| line.starts_with("faulty"));
    assert!(real.len() == 16 && real.iter().all(|line| line.ends_with(": inspected")), "{real:#?}");
    assert!(
        !console.is_empty() && console.iter().all(|line| line.contains("faulty.html")),
        "{console:#?}"
    );
    for fault in ["element: IMG", "scrolls sideways", "clipped: low", "overlap: one | two"] {
        assert!(faulty.iter().any(|line| line.ends_with(fault)), "{fault} in {faulty:#?}");
    }
}

#[test]
#[ignore = "needs pdflatex; .ci/run installs it and runs this"]
fn every_table_fits_one_column_of_a_two_column_paper() {
    let sandbox = Sandbox::new();
    sandbox.ok("bench --count 2 --memory 5M -o out");
    let tables =
        std::fs::read_dir(sandbox.path("out/tables")).unwrap().map(|entry| entry.unwrap().path());
    let inputs = tables
        .filter(|path| path.extension().unwrap() == "tex")
        .chain([sandbox.path("out/summary.tex")]);
    let body =
        String::from_iter(inputs.map(|path| format!("\\input{{{}}}\\clearpage\n", path.display())));
    let start = r"\documentclass[twocolumn]{article}\usepackage{booktabs}\begin{document}";
    sandbox.write("paper.tex", format!("{start}\n{body}\\end{{document}}\n"));
    let made = finish(
        Command::new("pdflatex")
            .args(["-halt-on-error", "paper.tex"])
            .current_dir(sandbox.path("")),
    );
    let faults = Vec::from_iter(
        made.stdout.lines().filter(|line| line.contains("Overfull") || line.contains("too large")),
    );
    assert!(made.status == 0 && faults.is_empty() && body.lines().count() > 30, "{}", made.stdout);
}
