//! Builds a run's manifest, and compares two manifests. A run may be resumed or merged only if
//! nothing differs that affects its rows.

use anyhow::Result;
use bytesize::ByteSize;
use sysinfo::{CpuRefreshKind, RefreshKind, System};
use xxhash_rust::xxh3::xxh3_64;

use super::estimates;
use super::experiment::{self, Experiment};
use super::request::RunRequest;
use super::schedule::Numbering;
use crate::domain::Registry;
use crate::records::manifest::{
    BUILD, FORMAT_VERSION, FastestPlan, Machine, Manifest, PuzzlePlan, SEARCH_SIGNATURE, SetEntry,
    rounded,
};
use crate::records::shard::Shard;
use crate::search::{Query, RuleSet};
use crate::wording::quoted;
use crate::{invocation, simd};

/// Sets beyond this many are counted but not named.
const SETS_SHOWN: usize = 6;
const SAMPLED_INSTANCES: usize = 16;

/// The manifest of a run that has not started yet.
pub fn manifest(
    request: &RunRequest,
    numbering: &Numbering,
    dataset_sha256: String,
) -> Result<Manifest> {
    let machine = this_machine(request.shard);
    let settings = request.settings;
    Ok(Manifest {
        format_version: FORMAT_VERSION,
        program_version: env!("CARGO_PKG_VERSION").to_owned(),
        search_signature: SEARCH_SIGNATURE.to_owned(),
        outside_signature: outside_signature(request)?,
        build: BUILD.to_owned(),
        command_line: command_line(request.registry),
        dataset_sha256,
        shard: request.shard,
        instances: numbering.jobs.len() as u64,
        processor: machine.processor.clone(),
        instructions: machine.instructions.clone(),
        threads: machine.threads,
        repeats: settings.repeats,
        node_limit: settings.node_limit,
        time_limit_seconds: settings.time_limit.map(|limit| rounded(limit.as_secs_f64())),
        memory_bytes: settings.memory,
        tables: Vec::new(),
        puzzles: experiment::by_puzzle(request.jobs)
            .iter()
            .map(|experiments| Experiment::plan(experiments))
            .collect(),
        estimates: estimates::count(numbering.jobs),
        solves: numbering.len(),
        finished: false,
        rows_checksum: None,
        wall_seconds: 0.0,
        machines: vec![machine],
        follow_ups: Vec::new(),
    })
}

/// Changes whenever the user-defined code of the run's puzzles does. A batched rule may be a network
/// whose weights are in no code, so its bounds for a few instances count too.
fn outside_signature(request: &RunRequest) -> Result<String> {
    let puzzles = request.jobs.iter().map(|job| job.experiment.puzzle);
    let mut signature = request.registry.outside_signature(puzzles)?.to_owned();
    if signature.is_empty() {
        return Ok(signature);
    }
    let mut samples = String::new();
    for experiments in experiment::by_puzzle(request.jobs) {
        let Experiment { puzzle, book, fastest, .. } = experiments[0];
        let configs = experiments.iter().flat_map(|it| it.configs.iter().chain(&it.estimated));
        let may_be_chosen = if fastest.is_some() { book.sound() } else { RuleSet::NONE };
        let used = configs.fold(may_be_chosen, |used, config| used.union(config.rules));
        let instances =
            request.jobs.iter().map(|job| job.instance).filter(|it| it.puzzle == *puzzle);
        let states = Vec::from_iter(instances.take(SAMPLED_INSTANCES).map(|it| it.state.clone()));
        for rule in used.common(book.select(|rule| rule.is_batched)).iter() {
            let query = Query::new(book.goal, None, RuleSet::NONE.with(rule));
            let query = Query { memory: request.settings.memory, ..query };
            // Rounding hides the last digits, in which two machines may differ.
            samples += &format!("{:.2?}", puzzle.engine.bounds(&states, &query, 1)?);
        }
    }
    if !samples.is_empty() {
        signature += &format!("-{:08x}", xxh3_64(samples.as_bytes()) as u32);
    }
    Ok(signature)
}

/// This process's command line, with the program's name instead of its path, which would only
/// reveal where it is installed.
pub fn command_line(registry: &Registry) -> Vec<String> {
    let arguments = invocation::words()
        .into_iter()
        .skip(1)
        .map(|argument| argument.to_string_lossy().into_owned());
    std::iter::once(registry.program()).chain(arguments).collect()
}

pub fn this_machine(shard: Option<Shard>) -> Machine {
    let system =
        System::new_with_specifics(RefreshKind::nothing().with_cpu(CpuRefreshKind::nothing()));
    let brand =
        system.cpus().first().map(|cpu| cpu.brand().trim()).filter(|brand| !brand.is_empty());
    Machine {
        shard,
        host: shard.and_then(|_| System::host_name()),
        processor: brand.unwrap_or(std::env::consts::ARCH).to_owned(),
        instructions: simd::InstructionSet::best().name().to_owned(),
        threads: rayon::current_num_threads(),
    }
}

/// Lists the differences between two runs that affect their rows, one per line. The shard is not
/// compared.
pub fn differences(one: &Manifest, other: &Manifest) -> Vec<String> {
    let mut lines = Vec::new();
    let mut compare = |name: &str, one: String, other: String| {
        if one != other {
            lines.push(format!("{name}: {one}, not {other}"));
        }
    };
    type Aspect = (&'static str, fn(&Manifest) -> String);
    let aspects: [Aspect; 10] = [
        ("the dataset", |run| format!("SHA-256 {:.16}", run.dataset_sha256)),
        ("the repeats", |run| format!("--repeats {}", run.repeats)),
        ("the node limit", |run| flag("--node-limit", run.node_limit)),
        ("the time limit", |run| flag("--time-limit", run.time_limit_seconds.map(rounded))),
        ("the table size", |run| flag("--memory", Some(ByteSize(run.memory_bytes)))),
        ("the program version", |run| run.program_version.clone()),
        ("the search behavior", |run| format!("signature {}", run.search_signature)),
        ("the outside rules, puzzles or solvers", |run| match run.outside_signature.as_str() {
            "" => "none".to_owned(),
            signature => format!("signature {signature}"),
        }),
        ("the build", |run| match run.build.as_str() {
            "" => "unrecorded".to_owned(),
            build => format!("`{build}`"),
        }),
        ("the format", |run| format!("version {}", run.format_version)),
    ];
    for (name, text) in aspects {
        compare(name, text(one), text(other));
    }
    for plan in &one.puzzles {
        let is_peer = |peer: &&PuzzlePlan| peer.puzzle == plan.puzzle && peer.metric == plan.metric;
        let Some(peer) = other.puzzles.iter().find(is_peer) else { continue };
        let puzzle = format!("{} {}", plan.puzzle, plan.metric);
        let puzzle = puzzle.trim_end();
        let variant = |plan: &PuzzlePlan| match &plan.variant {
            variant if variant.is_plain() => "none".to_owned(),
            variant => quoted(variant),
        };
        compare(&format!("the variant of {puzzle}"), variant(plan), variant(peer));
        compare(&format!("the goal of {puzzle}"), plan.goal.clone(), peer.goal.clone());
        if plan.fastest.is_some() || peer.fastest.is_some() {
            // The sets of such a plan depend on its trials, which the stored run may have finished.
            compare(&format!("the plan of {puzzle}"), fastest_flags(plan), fastest_flags(peer));
            continue;
        }
        let lists = [
            ("rule sets or programs", &plan.sets, &peer.sets),
            ("estimated sets", &plan.estimated, &peer.estimated),
        ];
        for (description, sets, peer_sets) in lists {
            // Show the lists from a little before their first difference.
            let same = sets.iter().zip(peer_sets).take_while(|(a, b)| label(a) == label(b));
            let from = same.count().saturating_sub(SETS_SHOWN - 2);
            compare(
                &format!("the plan, in the {description} of {puzzle}"),
                set_list(sets, from),
                set_list(peer_sets, from),
            );
        }
    }
    lines
}

pub fn flag(name: &str, value: Option<impl ToString>) -> String {
    format!("{name} {}", value.map_or("none".to_owned(), |value| value.to_string()))
}

fn fastest_flags(plan: &PuzzlePlan) -> String {
    let Some(FastestPlan { varied, kept, .. }) = &plan.fastest else {
        return set_list(&plan.sets, 0);
    };
    let set = |rules: &[String]| (!rules.is_empty()).then(|| rules.join("+"));
    format!("--plan fastest {} {}", flag("--vary", set(varied)), flag("--keep", set(kept)))
}

fn label(set: &SetEntry) -> String {
    set.program.as_ref().map_or(set.name.clone(), |words| format!("{} {words:?}", set.name))
}

fn set_list(sets: &[SetEntry], from: usize) -> String {
    let shown: Vec<String> = sets.iter().skip(from).take(SETS_SHOWN).map(label).collect();
    match shown.join(", ") {
        list if shown.len() == sets.len() => format!("[{list}]"),
        list => format!("{} sets with [{list}]", sets.len()),
    }
}
