//! The section "How it was measured": the machine, the cost of setting up the lookup tables, and
//! how far the times can be trusted.

use bytesize::ByteSize;
use indexmap::IndexMap;

use super::phrases::{self, first_few};
use crate::records::manifest::{Manifest, TableSetUp, TableSource};
use crate::report::analysis::Analysis;
use crate::report::document::{Block, Finding, ReportTable, TableCell, field};
use crate::report::numbers::{duration, percent, whole};
use crate::report::prose::{code, listed, printable};
use crate::report::ratio::Pairs;
use crate::report::study::{JoinedRun, Solve, Study};
use crate::search::memory::size_text;
use crate::wording::counted;

/// Noise is judged only on solves that take at least this long.
const LONG_NS: f64 = 1e5;
/// Two times of one solve agree if they are within this factor. The report warns if they disagree
/// in over a fifth of the long solves.
const AGREEMENT: f32 = 1.25;

/// Describes each kind of machine that timed solves, and lists the shards and hosts of that kind.
pub fn machines(run: &Manifest) -> IndexMap<String, Vec<String>> {
    let kind = |processor: &str, instructions: &str, threads: usize| {
        printable(&format!("{processor}, {instructions}, {}", counted(threads, "thread")), 200)
    };
    let mut kinds: IndexMap<String, Vec<String>> = IndexMap::new();
    for machine in &run.machines {
        let host =
            machine.host.as_ref().map(|host| format!(" on {}", code(host))).unwrap_or_default();
        let shard = machine.shard.map(|shard| format!("shard {shard}{host}"));
        kinds
            .entry(kind(&machine.processor, &machine.instructions, machine.threads))
            .or_default()
            .extend(shard);
    }
    if kinds.is_empty() {
        kinds.insert(kind(&run.processor, &run.instructions, run.threads), Vec::new());
    }
    kinds
}

/// What `run.json` records about the machine, the program and its settings.
fn facts(run: &Manifest) -> Vec<Finding> {
    let mut facts = Vec::new();
    for (mut text, shards) in machines(run).into_iter().take(20) {
        if !shards.is_empty() {
            text += &format!(": {}", first_few(shards, 16));
        }
        facts.push(Finding::new("Machine", text));
    }

    let mut version =
        format!("prunelab {}, format {}", printable(&run.program_version, 40), run.format_version);
    if !run.search_signature.is_empty() {
        version += &format!(", search code {}", code(&run.search_signature));
    }
    facts.push(Finding::new("Version", version));
    facts.push(Finding::new("Command", command(&run.command_line)));

    let instances = counted(run.instances, "instance");
    facts.push(Finding::new(
        "Dataset",
        format!("{instances}, SHA-256 {}", code(&run.dataset_sha256)),
    ));

    let nodes = run.node_limit.map_or("no node limit".into(), |nodes| counted(nodes, "node"));
    let time =
        run.time_limit_seconds.map_or("no time limit".into(), |seconds| duration(seconds * 1e9));
    let memory = ByteSize(run.memory_bytes);
    facts.push(Finding::new("Limits", format!("{nodes}, {time}, {memory} for tables")));

    let readings = match run.repeats {
        1 => "one reading for each solve".to_owned(),
        repeats => format!("the median of {repeats} repeats"),
    };
    let wall_time = duration(run.wall_seconds * 1e9);
    let times = format!(
        "The solving thread's CPU clock, {readings}. The run took {wall_time} of wall time."
    );
    facts.push(Finding::new("Times", times));

    let sets = run.puzzles.iter().flat_map(|plan| &plan.sets);
    let programs: IndexMap<_, _> =
        sets.filter_map(|set| Some((&set.name, set.program.as_ref()?))).collect();
    for (name, words) in programs {
        facts.push(Finding::new("Program", format!("{} is {}", code(name), command(words))));
    }
    facts
}

fn command(words: &[String]) -> String {
    code(&shlex::try_join(words.iter().map(String::as_str)).unwrap_or_default())
}

/// For each puzzle with lookup tables, says what they cost to set up and when that has paid off.
pub fn set_up(analyses: &[Analysis]) -> Vec<Finding> {
    let mut findings = Vec::new();
    for analysis in analyses.iter().filter(|analysis| !analysis.tables.is_empty()) {
        let mut parts = Vec::new();
        for (source, verb) in
            [(TableSource::Built, "build"), (TableSource::Cache, "load from the cache")]
        {
            let tables = || analysis.tables.iter().filter(|table| table.source == source);
            if tables().next().is_some() {
                let bytes =
                    ByteSize(tables().map(|table| table.bytes).fold(0, u64::saturating_add));
                let time = duration(tables().map(|table| table.seconds * 1e9).sum());
                parts.push(format!("{bytes} took {time} to {verb}"));
            }
        }
        let name = phrases::name(analysis);
        let mut text = format!("{name}: {}, which no solve is charged for.", listed(parts));
        let seconds: f64 = analysis.tables.iter().map(|table| table.seconds).sum();
        if let Some(sentence) = break_even(analysis, seconds * 1e9) {
            text += &format!(" {sentence}");
        }
        findings.push(Finding::new("Tables", text));
    }
    findings
}

/// Says after how many instances the main set has saved the time that its tables took to set up.
fn break_even(analysis: &Analysis, set_up_ns: f64) -> Option<String> {
    let family = analysis.family;
    let pairs = Pairs::new(family.solves(analysis.none), family.solves(analysis.main_set)).list;
    if pairs.is_empty() {
        return Some(format!("A run with {} shows when they have paid off.", code("none")));
    }
    if analysis.main_set == analysis.none
        || pairs.iter().any(|pair| pair.denominator.is_unfinished())
    {
        return None;
    }
    let saved_ns: f64 =
        pairs.iter().map(|pair| pair.numerator.cpu_ns - pair.denominator.cpu_ns).sum();
    let mean_saved_ns = saved_ns / pairs.len() as f64;
    // If solves of `none` were cut off, the true saving is greater.
    let is_lower_bound = pairs.iter().any(|pair| pair.numerator.is_unfinished());
    let set = code(analysis.main_set);
    let none = code(analysis.none);
    if mean_saved_ns > 0.0 {
        let at_most = if is_lower_bound { "at most " } else { "" };
        let count = counted((set_up_ns / mean_saved_ns).ceil().max(1.0) as u64, "such instance");
        Some(format!("Against {none}, {set} earns that back after {at_most}{count}."))
    } else if is_lower_bound {
        None
    } else {
        Some(format!("On such instances it never pays: {set} is no quicker than {none}."))
    }
}

/// Findings on how far the times can be trusted. Each warning names its remedy.
pub fn caveats(study: &Study, analyses: &[Analysis]) -> Vec<Finding> {
    let solves = || {
        study
            .families
            .iter()
            .filter(|family| !family.is_estimated)
            .flat_map(|family| family.sets.values())
            .flatten()
    };
    let long = || solves().filter(|solve| solve.cpu_ns >= LONG_NS && !solve.is_unfinished());
    let count = long().count();
    // Describes the long solves that meet `test`, if there are enough of them to warn about.
    let affected = |test: fn(&Solve) -> bool| {
        let share = long().filter(|solve| test(solve)).count() as f64 / count as f64;
        (count >= 5 && share > 0.2)
            .then(|| format!("{} of the {} longer solves", percent(share), whole(count)))
    };
    let threads = code("--threads");
    let repeats = code("--repeats");
    let mut caveats = Vec::new();
    if let Some(solves) = affected(|solve| solve.slowest_ns > AGREEMENT * solve.quickest_ns) {
        let text = format!(
            "In {solves}, the repeats differ by over a quarter. Close other programs, lower {threads} or raise {repeats}."
        );
        caveats.push(Finding::warning("Noise", text));
    } else if study.rows > 0 && solves().all(|solve| solve.slowest_ns == solve.quickest_ns) {
        let text = format!(
            "Each solve was timed once, so no repeats could be compared. {repeats} sets their number."
        );
        caveats.push(Finding::new("Noise", text));
    } else if count >= 5 {
        caveats.push(Finding::new(
            "Noise",
            "The repeats of most longer solves agree within a quarter.".into(),
        ));
    }
    if let Some(solves) =
        affected(|solve| solve.nodes.is_some() && solve.wall_ns > AGREEMENT * solve.slowest_ns)
    {
        let text = format!(
            "{solves} had to wait for a processor, and shared its caches. Close other programs or lower {threads}."
        );
        caveats.push(Finding::warning("Busy machine", text));
    }
    if study.manifest.as_ref().is_some_and(|run| machines(run).len() > 1) {
        let text = "Times come from unlike machines, which blurs totals and plots of time; node counts are \
                    not affected. For times to publish, run on one kind of machine.";
        caveats.push(Finding::warning("Machines", text.into()));
    }
    let is_mixed = |analysis: &Analysis| {
        let programs =
            analysis.family.set_names().filter(|set| analysis.family.is_program(set)).count();
        0 < programs && programs < analysis.family.sets.len()
    };
    if analyses.iter().any(is_mixed) {
        let text = "An outside program's time includes its start-up, and a rule set's does not. \
                    Compare them on instances that take much longer than a millisecond.";
        caveats.push(Finding::warning("Programs", text.into()));
    }
    caveats
}

/// The table of the joined runs and the table of set-up costs, each if it has any rows.
pub fn run_and_set_up_tables(study: &Study) -> Vec<Block> {
    [runs_table(study), set_up_table(study)].into_iter().flatten().map(Block::Table).collect()
}

fn set_up_table(study: &Study) -> Option<ReportTable> {
    let row = |table: &TableSetUp| {
        let source = if table.source == TableSource::Cache { "cache" } else { "built" };
        vec![
            field("table", "table", TableCell::name(&table.name)),
            field("source", "source", TableCell::Prose(source.into())),
            field("bytes", "bytes", TableCell::Count(Some(table.bytes))),
            field("set_up", "set-up", TableCell::Nanoseconds(Some(table.seconds * 1e9))),
        ]
    };
    let runs = study.manifest.iter().chain(study.runs.iter().flat_map(|run| &run.manifest));
    let rows = Vec::from_iter(runs.flat_map(|run| &run.tables).map(row));
    (!rows.is_empty())
        .then(|| ReportTable::new("set-up".into(), "The tables, in wall time.".into(), rows))
}

/// Lists the ways in which joined runs can differ.
fn runs_table(study: &Study) -> Option<ReportTable> {
    let row = |JoinedRun { name, manifest }: &JoinedRun| {
        let fact = |key, text: fn(&Manifest) -> String| {
            field(
                key,
                key,
                TableCell::Prose(printable(&manifest.as_ref().map(text).unwrap_or_default(), 200)),
            )
        };
        vec![
            field("run", "run", TableCell::name(name)),
            fact("machine", |run| first_few(machines(run).into_keys().collect(), 3)),
            fact("build", |run| {
                format!("{} {:.8}, {}", run.program_version, run.search_signature, run.build)
            }),
            fact("memory", |run| size_text(run.memory_bytes)),
            fact("state", |run| if run.finished { "" } else { "unfinished" }.into()),
        ]
    };
    (!study.runs.is_empty()).then(|| {
        ReportTable::new("runs".into(), "The runs.".into(), study.runs.iter().map(row).collect())
    })
}

pub fn section(study: &Study, analyses: &[Analysis], caveats: Vec<Finding>) -> Vec<Block> {
    let mut findings = match &study.manifest {
        Some(run) => facts(run),
        None if !study.runs.is_empty() => Vec::new(),
        None => vec![Finding::new(
            "Unknown",
            format!("The folder has no {} to say how it was run.", code("run.json")),
        )],
    };
    findings.extend(set_up(analyses));
    findings.extend(caveats);
    let ratios = "Under a ratio stand its 95% interval and, after Σ, the ratio of the totals. An \
        interval shows how much the ratio depends on the choice of instances. It does not cover \
        another machine, compiler or kind of instance. Node ratios are of nodes + 1.";
    findings.push(Finding::new("Ratios", ratios.into()));
    let mut blocks = vec![Block::Findings(findings)];

    blocks.extend(run_and_set_up_tables(study));
    // A puzzle that was both searched and estimated has two analyses, but lists its rules once.
    let mut listed_puzzles = Vec::new();
    for analysis in analyses {
        let puzzle = analysis.family.name();
        if analysis.rules.is_empty() || listed_puzzles.contains(&puzzle) {
            continue;
        }
        listed_puzzles.push(puzzle);
        if let Some(table) = rules_table(analysis) {
            blocks.push(Block::Table(table));
        }
    }
    blocks
}

fn rules_table(analysis: &Analysis) -> Option<ReportTable> {
    let mut rows = Vec::new();
    for rule in analysis.family.planned_rules() {
        rows.push(vec![
            field("rule", "rule", TableCell::name(&rule.name)),
            field("guarantee", "guarantee", TableCell::Prose(printable(&rule.guarantee, 40))),
            field("cuts", "what it cuts", TableCell::Prose(printable(&rule.help, 400))),
        ]);
    }
    if rows.is_empty() {
        return None;
    }
    let caption = format!("The rules of {}.", phrases::name(analysis));
    Some(ReportTable::new(format!("{}-rules", analysis.slug), caption, rows))
}
