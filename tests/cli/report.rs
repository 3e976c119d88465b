//! Tests of `report`, mostly on synthetic results whose true ratios are known.

use std::fmt::Write;
use std::fs;

use crate::sandbox::{Record, Sandbox};

const HEADER: &str = "id,puzzle,metric,depth,limit,goal,config,repeat,outcome,wrong,length,solution,nodes,cpu_ns,wall_ns\n";

/// Returns a sandbox with only `out/results.csv`. Under `none`, an instance of depth d takes a
/// multiple of 6^d nodes, of `node_ns` each. Each entry of `sets` is a rule set's name, and the
/// factors by which it divides those nodes and that time.
fn synthetic_run(sets: &[(&str, f64, f64)], node_ns: f64) -> Sandbox {
    let mut text = HEADER.to_owned();
    for (depth, instance) in
        (3..=6).flat_map(|depth| (1..=8).map(move |instance| (depth, instance)))
    {
        let base = 1200.0 * f64::from(instance) * 6_f64.powi(depth);
        for (set, fewer, quicker) in sets {
            let nodes = (base / fewer).round() - 1.0;
            let time = (base * node_ns / quicker).round();
            let id = format!("{depth}-{instance}");
            writeln!(
                text,
                "{id},toy,,{depth},,shortest,{set},1,solved,0,{depth},,{nodes},{time},{time}"
            )
            .unwrap();
        }
    }
    let sandbox = Sandbox::new();
    sandbox.write("out/results.csv", text);
    sandbox
}

const ABLATION: [(&str, f64, f64); 10] = [
    ("none", 1.0, 1.0),
    ("strong", 20.0, 10.0),
    ("twin", 5.0, 4.0),
    ("costly", 2.0, 0.5),
    ("deep", 1.0, 1.0),
    ("all", 40.0, 5.0),
    ("all-strong", 10.0, 2.0),
    ("all-twin", 40.0, 5.0),
    ("all-costly", 20.0, 10.0),
    ("all-deep", 40.0, 5.0),
];

/// Joins wrapped lines, so that a test can look for a whole sentence.
pub fn unwrapped(text: &str) -> String {
    Vec::from_iter(text.split_whitespace()).join(" ")
}

fn row(sandbox: &Sandbox, table: &str, column: &str, value: &str) -> Record {
    let rows = sandbox.records(&format!("out/tables/{table}.csv"));
    rows.into_iter().find(|row| row[column] == value).unwrap()
}

#[test]
fn findings_and_tables_give_the_true_values() {
    let sandbox = synthetic_run(&ABLATION, 1.0);
    let text = unwrapped(&sandbox.ok("report out"));
    for finding in [
        "all gains 40.0× (40.0–40.0) in nodes and 5.00× (5.00–5.00) in time over none",
        "Best alone: strong (20.0×), twin (5.00×) and costly (2.00×).",
        "Time: all is slower without strong. all is quicker without costly.",
        "Take strong. Alone, with no other rule on, it gains 20.0×. Removing it from all costs 4.00×, because",
        "Costliest removal: Taking strong from all costs 4.00× (4.00–4.00) in nodes and 2.50×",
        "Does not pay: On 32 instances of depth 3 to 6, all is quicker without costly (2.00× in nodes and 0.50× in time).",
        "more nodes without twin (5.00× alone).",
        "Idle here: deep cut nothing on 32 instances of depth 3 to 6.",
        "Cut off: 0 of 320 solves.",
    ] {
        assert!(text.contains(finding), "{finding} in {text}");
    }
    let strong = row(&sandbox, "toy-worth", "rule", "strong");
    let columns = ["alone_nodes", "alone_time_total", "removed_nodes_low", "verdict"];
    assert_eq!(columns.map(|column| &*strong[column]), ["20", "10", "4", "pays"]);
    assert_eq!(row(&sandbox, "toy-worth-by-depth-nodes", "rule", "costly")["depth_5"], "2");
    let twin = row(&sandbox, "toy-measures", "rule", "twin");
    let columns = ["alone_searched", "removed_searched", "removed_time"];
    assert_eq!(columns.map(|column| &*twin[column]), ["5", "1", "1"]);
    let growth = row(&sandbox, "toy-growth", "config", "all");
    // A forecast needs the probes of a real run, which synthetic results lack.
    assert_eq!(
        ["branching_factor", "forecast_1_nodes", "forecast_verdict"].map(|column| &*growth[column]),
        ["6", "", "untested"]
    );

    assert!(sandbox.read("out/summary.md").contains("| `strong` | 20.0× ±0% | 10.0× ±0% |"));
    assert!(
        sandbox.read("out/summary.tex").contains("\\texttt{strong} & 20.0$\\times$ $\\pm$0\\% &")
    );
}

#[test]
fn tables_keep_their_stored_form() {
    let sandbox = synthetic_run(&ABLATION, 1.0);
    sandbox.ok("report out");
    for name in ["toy-worth", "toy-worth-by-depth-nodes", "toy-sets", "toy-growth"] {
        let sample = format!("{}/tests/fixtures/report/{name}.csv", env!("CARGO_MANIFEST_DIR"));
        let old = sandbox.records(&sample);
        let new = sandbox.records(&format!("out/tables/{name}.csv"));
        assert_eq!(old.len(), new.len());
        for (old, new, column) in old
            .iter()
            .zip(&new)
            .flat_map(|(old, new)| old.keys().map(move |column| (old, new, column)))
        {
            // These columns have been corrected since the sample was written. Its forecasts were
            // extrapolated along a line, and its totals counted one extra node for each solve.
            let is_corrected = column.starts_with("forecast") || column.ends_with("_total");
            assert!(new[column] == old[column] || is_corrected, "{name} {column}");
        }
    }
}

#[test]
fn no_rule_is_called_slow_when_the_solves_are_too_short_to_time() {
    let text = unwrapped(&synthetic_run(&ABLATION, 4e-6).ok("report out"));
    assert!(
        text.contains("Clock floor: 100% of the solves") && !text.contains("Does not pay"),
        "{text}"
    );
}

#[test]
fn a_rule_that_never_fires_is_idle_even_where_none_is_cut_off() {
    let sandbox = Sandbox::new();
    sandbox.ok("generate cube --depth 3-6 --count 3 -o d.csv");
    sandbox.ok("run d.csv -o out --node-limit 20000 --repeats 1");
    let verdict = |rule| row(&sandbox, "cube-qtm-worth", "rule", rule)["verdict"].clone();
    assert_eq!(["two_ends", "misplaced"].map(verdict), ["idle here", "covered"]);
}

#[test]
fn the_summary_names_the_best_set_wherever_it_is_listed() {
    let text = unwrapped(
        &synthetic_run(&[ABLATION[0], ("a+b", 9.0, 9.0), ("a+c", 3.0, 3.0)], 1.0).ok("report out"),
    );
    assert!(text.contains("In sum: a+b gains 9.00×"), "{text}");
}

#[test]
fn sentences_give_the_figures_of_the_rules_and_instances_that_they_name() {
    let sandbox = Sandbox::new();
    let mut text = HEADER.to_owned();
    // `sharp` leads in nodes and `cheap` in time, and `lucky` changes a count with no cut.
    for (instance, (depth, limit, outcome)) in (0..).zip(
        [("4", 4, "solved"), ("5", 5, "solved"), ("3", 5, "solved"), ("", 4, "no-solution")]
            .repeat(3),
    ) {
        let size = 10_u64.pow(limit - 3);
        for (set, nodes, time) in [
            ("none", 10 * size * size, 9000 * size),
            ("sharp", size / 10, 3000),
            ("cheap", 2 * size, 100),
            ("all", 1, 50),
            ("all-lucky", 1 + instance % 2, 50),
        ] {
            let length = if outcome == "solved" { limit.to_string() } else { String::new() };
            writeln!(text, "{instance},toy,,{depth},{limit},exact,{set},1,{outcome},0,{length},,{nodes},{time}000,{time}000").unwrap();
        }
    }
    sandbox.write("out/results.csv", text);
    sandbox.write("out/cuts.csv", "id,config,rule,cuts\n0,all,sharp,1\n");
    let text = unwrapped(&sandbox.ok("report out"));
    for sentence in [
        "12 instances (6 of depth 4 to 5, 3 of depth 3 with spare moves and 3 unsolved at limit 4)",
        "In time, cheap leads",
        "At depth 5, sharp leads in nodes, with 9,090× in nodes and 300× in time.",
        "By totals: all gains 50,500× in nodes",
    ] {
        assert!(text.contains(sentence), "{sentence} in {text}");
    }
    assert_ne!(row(&sandbox, "toy-worth", "rule", "lucky")["verdict"], "covered");
}

#[test]
fn rules_whose_order_changes_from_instance_to_instance_are_tied() {
    let sandbox = synthetic_run(&ABLATION[..4], 1.0);
    let results = sandbox.read("out/results.csv");
    // `twin` is far ahead on half of the instances.
    let lines = results.lines().enumerate().map(|(line, row)| {
        match (line % 8, Vec::from_iter(row.split(','))) {
            (3, cells) => {
                [&cells[..12], &[&cells[12][..cells[12].len() - 1]], &cells[13..]]
                    .concat()
                    .join(",")
                    + "\n"
            }
            _ => format!("{row}\n"),
        }
    });
    sandbox.write("out/results.csv", lines.collect::<String>());
    assert!(unwrapped(&sandbox.ok("report out")).contains("strong and twin are tied."));
}

#[test]
fn ties_are_between_pairs_and_come_from_paired_differences() {
    let sandbox = Sandbox::new();
    let mut text = HEADER.to_owned();
    for instance in 0..12 {
        // `upper` always gains 1.25 times as much as `lower`, though both gains vary 16-fold.
        // `wild` varies enough to be tied with both.
        let lower = 1000 << (instance % 3 * 2);
        let wild = [90, 150_000][instance % 2];
        for (set, nodes) in
            [("none", 1_000_000), ("upper", lower * 4 / 5), ("lower", lower), ("wild", wild)]
        {
            writeln!(text, "{instance},toy,,5,,shortest,{set},1,solved,0,5,,{nodes},9,9").unwrap();
        }
    }
    sandbox.write("out/results.csv", text);
    let text = unwrapped(&sandbox.ok("report out"));
    assert!(text.contains("upper and wild are tied; so are wild and lower."), "{text}");
    let ties = sandbox.records("out/tables/toy-ties.csv");
    let pairs = ties.iter().map(|row| [&*row["rule"], &*row["other_rule"]]);
    assert_eq!(Vec::from_iter(pairs), [["upper", "wild"], ["wild", "lower"]]);
}

#[test]
fn the_longer_solutions_of_a_judged_model_are_compared_and_not_called_wrong() {
    let sandbox = Sandbox::new();
    sandbox.write("list.txt", "R U\nF D\n");
    sandbox.ok("label list.txt -o d.csv");
    let rows = sandbox.records("d.csv");
    let answers = format!("id,solution\n{},U' R' L L'\n{},D' F'\n", rows[0]["id"], rows[1]["id"]);
    sandbox.write("answers.csv", answers);
    sandbox.ok("run d.csv -o ours --rules all");
    sandbox.run("judge d.csv -o model --answers answers.csv");
    let text = unwrapped(&sandbox.ok("report ours model -o out"));
    let lengths =
        "takes 1.50 times the optimal length on average, and more than it in 1 of 2 valid";
    assert!(text.contains(lengths) && !text.contains("WRONG"), "{text}");
    assert_eq!(row(&sandbox, "cube-qtm-quality", "config", "all@run=ours")["length_ratio"], "1");
}

#[test]
fn a_sound_set_that_goes_wrong_comes_first() {
    let sandbox = Sandbox::new();
    sandbox.write("d.csv", "puzzle,state,limit,depth,label\nmayan,aa//a//,2,2,exact\n");
    let finished = sandbox.run("run d.csv -o out --rules all");
    let second_line = finished.stdout.lines().nth(1).unwrap();
    assert!(
        finished.status == 1 && second_line.starts_with("WRONG: all on 1 of 1"),
        "{finished:?}"
    );
}

#[test]
fn the_gain_over_standard_move_pruning_stands_beside_that_over_none() {
    let sandbox = Sandbox::new();
    sandbox.ok("generate cube --depth 4 --count 5 -o d.csv");
    let text = unwrapped(&sandbox.ok("run d.csv -o out --repeats 1"));
    assert!(text.contains("Over standard move pruning (undo+repeat+commute), it gains"), "{text}");
    let gain = |set, column: &str| -> f64 {
        row(&sandbox, "cube-qtm-sets", "config", set)[column].parse().unwrap()
    };
    let product = gain("undo+repeat+commute", "node_ratio") * gain("all", "standard_node_ratio");
    assert!((product / gain("all", "node_ratio") - 1.0).abs() < 1e-4);
}

#[test]
fn single_rules_run_beside_all_are_not_mistaken_for_removals_from_it() {
    let sandbox = synthetic_run(&[ABLATION[0], ABLATION[1], ABLATION[2], ABLATION[5]], 1.0);
    sandbox.ok("report out");
    assert_eq!(row(&sandbox, "toy-worth", "rule", "strong")["removed_nodes"], "");
}

#[test]
fn a_removal_plan_needs_no_baseline() {
    let text = unwrapped(&synthetic_run(&ABLATION[5..], 1.0).ok("report out"));
    assert!(
        text.contains("Taking strong from all costs 4.00×") && !text.contains("alone"),
        "{text}"
    );
}

#[test]
fn every_table_and_plot_is_a_file_and_sets_keep_their_colors() {
    let sandbox = synthetic_run(&ABLATION, 1.0);
    sandbox.ok("report out");
    let page = sandbox.read("out/report.html");
    let links =
        page.split("class=\"file\" href=\"").skip(1).map(|rest| rest.split('"').next().unwrap());
    let files: Vec<&str> = links.collect();
    assert!(files.len() >= 9 && files.len() == page.matches("<figure").count());
    assert!(files.iter().all(|file| sandbox.path("out").join(file).exists()));
    for name in files.iter().filter_map(|file| file.strip_prefix("tables/")?.strip_suffix(".csv")) {
        assert!(
            sandbox
                .read(&format!("out/tables/{name}.tex"))
                .contains(&format!("\\label{{tab:{name}}}"))
        );
    }

    // In a legend, a set's marker comes just before its name.
    let color = |plot: &str| {
        let svg = sandbox.read(&format!("out/plots/toy-{plot}.svg"));
        assert!(!svg.contains(">all-deep<"), "only a few sets get a line");
        svg.split(">strong<").next().unwrap().rsplit("stroke=\"").next().unwrap()[..7].to_owned()
    };
    assert!(color("growth").starts_with('#') && color("growth") == color("cactus"));
}

#[test]
fn the_command_beside_a_hard_instance_repeats_its_solve() {
    let sandbox = Sandbox::new();
    sandbox.ok("generate cube --depth 5 --count 3 --metric htm -o cubes.csv");
    sandbox.ok("generate mayan --depth 3 --count 3 --slack 1 -o boards.csv");
    for (dataset, set) in [("cubes", "undo+misplaced"), ("boards", "all-spread")] {
        sandbox.ok(&format!(
            "run {dataset}.csv -o {dataset} --rules {set} --goal shortest --repeats 1"
        ));
        let page = sandbox.read(&format!("{dataset}/report.html"));
        let page = page.replace("<span>", "").replace("</span>", "");
        let command = page.split("<pre>prunelab ").nth(1).unwrap().split('<').next().unwrap();
        let rows = sandbox.records(&format!("{dataset}/results.csv"));
        let hardest = rows.iter().max_by_key(|row| row["nodes"].parse::<u64>().unwrap()).unwrap();
        let again = sandbox.run(command);
        assert_eq!(again.stdout.trim(), hardest["solution"]);
        assert!(again.stderr.replace(',', "").starts_with(&format!("{} nodes", hardest["nodes"])));
        assert!(page.contains(&hardest["solution"]) && page.matches("The position").count() == 3);
    }
}

#[test]
fn ids_and_set_names_stay_text() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "d.csv",
        "id,puzzle,state,limit\n<script>,mayan,a/a//a/,1\n=1+1,mayan,a/ba/bcd/ca/bdcd,3\n",
    );
    sandbox.ok("run d.csv -o out --rules none --rules all");
    sandbox.write("out/results.csv", sandbox.read("out/results.csv").replace(",all,", ",'=cmd|x,"));
    sandbox.ok("report out");
    let page = sandbox.read("out/report.html");
    assert!(!page.contains("<script") && page.contains("<code>&lt;script&gt;</code>"));
    assert!(page.contains("<code>=1+1</code>") && page.contains("<span>a/ba/bcd/ca/bdcd<"));
    assert_eq!(sandbox.records("out/tables/mayan-sets.csv")[1]["config"], "'=cmd|x");
    assert_eq!(sandbox.records("out/summary.csv")[1]["config"], "'=cmd|x");
    assert!(sandbox.read("out/summary.md").contains("| =cmd\\|x |"));
}

#[test]
fn a_factorial_plan_gives_shapley_values_without_the_unsound_rule() {
    let sandbox = Sandbox::new();
    sandbox.write("d.csv", "puzzle,state,limit\nmayan,a/aa///,2\nmayan,a/ba/bcd/ca/bdcd,3\n");
    sandbox.ok("run d.csv -o out --plan factorial --repeats 1");
    let shares = sandbox.records("out/tables/mayan-shapley.csv");
    assert!(shares.iter().all(|row| row["rule"] != "same_color"));
    let number = |row: &Record, column: &str| row[column].parse::<f64>().unwrap();
    let product: f64 = shares.iter().map(|row| number(row, "node_factor")).product();
    assert!(
        (product / number(&row(&sandbox, "mayan-sets", "config", "all"), "node_ratio") - 1.0).abs()
            < 1e-4
    );

    // A factorial plan names its sets by listing their rules, but must rate each rule as an
    // ablation does.
    let worth =
        |run: &str| {
            let rows = sandbox.records(&format!("{run}/tables/mayan-worth.csv")).into_iter();
            Vec::from_iter(rows.map(|row| {
                ["rule", "alone_nodes", "removed_nodes"].map(|column| row[column].clone())
            }))
        };
    sandbox.ok("run d.csv -o ablation --repeats 1");
    assert_eq!(worth("out"), worth("ablation"));
}

#[test]
fn a_judged_program_is_not_rated_as_a_rule_and_its_failures_are_reported() {
    let sandbox = synthetic_run(&[("none", 1.0, 1.0)], 1.0);
    let rows = [
        "3-1,toy,,3,,shortest,mine,1,wrong-answer,1,,,,5,5",
        "3-2,toy,,3,,shortest,mine,1,crashed,0,,,,5,5",
    ];
    sandbox.write("out/results.csv", sandbox.read("out/results.csv") + &rows.join("\n"));
    let text = unwrapped(&sandbox.ok("report out"));
    assert!(
        text.contains("WRONG: mine on 1 of 2 instances") && text.contains("Crashed: 1 of 34"),
        "{text}"
    );
    let mine = row(&sandbox, "toy-sets", "config", "mine");
    assert_eq!((&*mine["node_ratio"], &*mine["time_ratio_bound"]), ("", "at-most"));
    assert!(!sandbox.path("out/tables/toy-worth.csv").exists());
}

#[test]
fn the_page_says_how_it_was_measured() {
    let sandbox = Sandbox::new();
    sandbox.write("d.csv", "puzzle,state,limit\nmayan,a/ba/bcd/ca/bdcd,3\n");
    sandbox.ok("run d.csv -o out --rules none --rules all --repeats 1 --threads 3 --no-report");
    let mut run: serde_json::Value = serde_json::from_str(&sandbox.read("out/run.json")).unwrap();
    run["tables"] = serde_json::json!([{"name": "mayan-x", "bytes": 9, "setup_seconds": 0.1, "source": "built"},
        {"name": "mayan-y", "bytes": 5, "setup_seconds": 0.0, "source": "cache"}]);
    sandbox.write("out/run.json", run.to_string());
    let mut text = HEADER.to_owned();
    for instance in 1..=5 {
        for (set, repeat, ms) in [("none", 1, 4), ("none", 2, 6), ("all", 1, 1), ("all", 2, 1)] {
            writeln!(
                text,
                "{instance},mayan,,,3,exact,{set},{repeat},solved,0,3,,9,{ms}000000,{ms}000000"
            )
            .unwrap();
        }
    }
    sandbox.write("out/results.csv", text);
    sandbox.ok("report out");
    let page = sandbox.read("out/report.html");
    let hash = run["dataset_sha256"].as_str().unwrap();
    for fact in [
        "3 threads",
        hash,
        "9 B took 100 ms to build and 5 B took 0 ns to load from the cache",
        "back after 25 such instances",
        "In 50% of the 10 longer solves",
    ] {
        assert!(page.contains(fact), "{fact}");
    }
}

#[test]
fn bad_results_are_refused_and_leave_no_report() {
    let sandbox = Sandbox::new();
    sandbox.refuses("report out", "cannot read out/results.csv");
    let good = "a,toy,,3,,shortest,all,1,solved,0,3,,9,9,9\n";
    for (row, cause) in [
        (good.replace("shortest", "exact"), "line 3: the goal is `exact`"),
        (good.replace(",3,,s", ",4,,s"), "line 3: `a` has another depth"),
        (good.replace("solved", "solvd"), "did you mean `solved`?"),
    ] {
        sandbox.write("out/results.csv", format!("{HEADER}{good}{row}"));
        sandbox.refuses("report out", cause);
    }
    assert_eq!(fs::read_dir(sandbox.path("out")).unwrap().count(), 1);
    sandbox.write("out/results.csv", HEADER);
    assert!(sandbox.ok("report out").contains("no results"));
}
