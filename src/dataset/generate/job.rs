//! Runs one `generate` command: the whole job, one shard of it, or the merge of its shards.

use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use serde_json::{Map, Value};
use xxhash_rust::xxh3::xxh3_64;

use super::sampler::{HardestOf, MAX_INSTANCES, Sampler, TooFew, into_instance, trait_shares};
use crate::dataset::checkpoint::{Checkpoint, StepLog, read_shards};
use crate::dataset::variants::folder_of_definitions;
use crate::dataset::{origin, writing};
use crate::domain::generator::{Candidate, Generator, Oracle};
use crate::domain::recipe::Recipe;
use crate::domain::{Domain, Instance, Registry};
use crate::progress::{note, warn};
use crate::records::checkpoint::{Header, StepIndex};
use crate::records::manifest::Machine;
use crate::records::shard::Shard;
use crate::search::{Goal, Query};
use crate::store::NEVER;
use crate::store::file::{NewFile, folder_of};
use crate::wording::counted;

pub struct Generation<'a> {
    pub recipe: Recipe,
    pub output: &'a Path,
    pub force: bool,
    /// This machine. Its `shard` says which shard to make, or is `None` for the whole job.
    pub machine: Machine,
    /// The files of the shards to merge, and the steps that they hold. Both are empty except in a
    /// merge.
    pub shards: (&'a [PathBuf], StepIndex),
}

/// The recipe as the options of a checkpoint's header.
fn options(registry: &Registry, recipe: &Recipe) -> Result<Map<String, Value>> {
    let signature = registry.outside_signature([registry.puzzle_of(recipe)?])?;
    Ok(Header::with_outside_code(serde_json::from_value(serde_json::to_value(recipe)?)?, signature))
}

/// Reads the recipe and the steps of a job's shards. Running the recipe with these steps gives the
/// same bytes as running the whole job on one machine.
pub fn read_recipe(registry: &Registry, shards: &[PathBuf]) -> Result<(Recipe, StepIndex)> {
    let (headers, steps) = read_shards(shards)?;
    let name = shards[0].display();
    let recipe = Recipe::deserialize(&headers[0].options);
    let recipe = recipe.with_context(|| format!("{name}, line 1 is damaged"))?;
    // This reads the definition, which any one of the shards may have beside it.
    let Recipe { puzzle, metric, variant, .. } = &recipe;
    let mut folders = shards.iter().map(|shard| folder_of_definitions(shard));
    let folder = folders.find(|folder| folder.join(&variant.definition).exists());
    let folder = folder.unwrap_or_else(|| folder_of_definitions(&shards[0]));
    registry.restore(puzzle, metric, variant, Some(&folder)).context(name.to_string())?;
    let ours = Header::new(
        options(registry, &recipe).context(name.to_string())?,
        headers[0].machine.clone(),
    );
    let lines = headers[0].differences(&ours);
    ensure!(
        lines.is_empty(),
        "{name} was made by another program. It differs in\n  {}",
        lines.join("\n  ")
    );
    for Machine { shard, host, processor, .. } in headers.into_iter().map(|header| header.machine) {
        let shard = shard.unwrap_or(Shard::WHOLE);
        let host = host.unwrap_or_default();
        note(format_args!("Shard {shard}: {host}, {processor}"));
    }
    Ok((recipe, steps))
}

impl Generation<'_> {
    /// `on_flush` is called whenever the steps so far are on disk.
    pub fn execute(
        self,
        registry: &'static Registry,
        on_flush: impl Fn(&Checkpoint) + Sync,
    ) -> Result<()> {
        let Self { recipe, output, force, machine, shards } = self;
        let (shards, steps) = shards;
        let memory = recipe.memory;
        let pool = recipe.pool();
        let shard = machine.shard;
        check_size(&recipe)?;
        let file =
            NewFile::check(output, force, &Vec::from_iter(shards.iter().map(PathBuf::as_path)))?;
        let puzzle = registry.puzzle_of(&recipe)?;
        let generators = generators(puzzle, &recipe)?;
        let ranking = ranking(registry, puzzle, &recipe)?;

        let header = Header::new(options(registry, &recipe)?, machine);
        let folder = folder_of(file.path()).to_owned();
        let checkpoint = Checkpoint::open(file, &header, force, steps)?;
        let gather = |progress: &StepLog| {
            let mut instances = Vec::new();
            for generator in generators {
                let sampler = Sampler {
                    puzzle,
                    generator: &*generator,
                    progress,
                    memory,
                    ranking,
                    stop: &NEVER,
                };
                if let Some(shard) = shard {
                    sampler.run_shard(pool, shard)?;
                    continue;
                }
                let candidates = sampler.distinct(pool)?;
                let prefix = generator.id_prefix();
                if let Some(shares) = trait_shares(&*generator, &candidates) {
                    note(format_args!("{prefix}: {shares}"));
                }
                instances.extend(numbered(
                    prefix + &id_tag(&recipe, &*generator),
                    puzzle,
                    candidates,
                ));
            }
            Ok(instances)
        };
        let instances = checkpoint.keep(gather, &on_flush).inspect_err(|error| {
            // Resuming would fail in the same way, so the checkpoint is of no use.
            if error.is::<TooFew>() {
                checkpoint.discard();
            }
        })?;

        if let Some(definition) = &puzzle.variant.definition {
            definition.write_copy(&folder)?;
        }
        let written = match shard {
            Some(shard) => {
                checkpoint.finish_as_shard()?;
                format!("shard {shard}, for the command `merge`,")
            }
            None => {
                checkpoint.finish(|file| writing::write(file, &instances))?;
                if let Err(error) = origin::record(output, recipe, &instances) {
                    warn(format!("{error:#}; a card will not say how to rebuild this dataset"));
                }
                counted(instances.len(), "instance")
            }
        };
        note(format_args!("Wrote {written} to {}", output.display()));
        Ok(())
    }
}

/// Generates the recipe's instances without a checkpoint. Their ids lack the tag of [`id_tag`].
pub fn in_memory(
    registry: &'static Registry,
    recipe: &Recipe,
    stop: &AtomicBool,
) -> Result<Vec<Instance>> {
    check_size(recipe)?;
    let puzzle = registry.puzzle_of(recipe)?;
    let mut instances = Vec::new();
    let ranking = ranking(registry, puzzle, recipe)?;
    for generator in generators(puzzle, recipe)? {
        let progress = &StepLog::default();
        let memory = recipe.memory;
        let sampler = Sampler { puzzle, generator: &*generator, progress, memory, ranking, stop };
        instances.extend(numbered(generator.id_prefix(), puzzle, sampler.distinct(recipe.pool())?));
    }
    Ok(instances)
}

/// The ranking that `--hardest-of` asks for, if any.
fn ranking(
    registry: &Registry,
    puzzle: &'static Domain,
    recipe: &Recipe,
) -> Result<Option<HardestOf<'static>>> {
    let rules = registry.parse_set(puzzle, &puzzle.rule_book(None), &recipe.rank_by)?;
    let query = Query { memory: recipe.memory, ..Query::new(puzzle.goals[0], None, rules) };
    Ok(recipe.hardest_of.map(|_| HardestOf { count: recipe.count, query }))
}

fn check_size(recipe: &Recipe) -> Result<()> {
    let count = recipe.count;
    let pool = recipe.pool();
    ensure!(pool >= count, "--hardest-of {pool} is less than --count {count}");
    let total = pool.saturating_mul(recipe.depth.clone().count() as u64);
    let instances = counted(total, "instance");
    ensure!(total <= MAX_INSTANCES, "{instances} are more than the limit of {MAX_INSTANCES}");
    Ok(())
}

/// One generator for each depth of the recipe.
fn generators(puzzle: &Domain, recipe: &Recipe) -> Result<Vec<Box<dyn Generator>>> {
    let rules = puzzle.rule_book(Some(Goal::Shortest)).same_answer();
    let query = Query { memory: recipe.memory, ..Query::quick(Goal::Shortest, None, rules) };
    let oracle = Oracle { engine: puzzle.engine, query };
    recipe.depth.clone().map(|depth| puzzle.generators.open(recipe, depth, oracle)).collect()
}

/// The part of an id between the generator's prefix and the instance's number. It keeps ids unique
/// when datasets of different recipes are joined.
fn id_tag(recipe: &Recipe, generator: &dyn Generator) -> String {
    let mut tag = format!("-seed{}{}", recipe.seed, generator.id_suffix());
    if !recipe.variant.moves.is_empty() || !recipe.variant.target.is_empty() {
        tag += &format!("-v{:08x}", xxh3_64(recipe.variant.to_string().as_bytes()) as u32);
    }
    match (recipe.hardest_of, generator.population()) {
        (Some(pool), _) => {
            let rules = recipe.rank_by.replace(char::is_whitespace, "").to_lowercase();
            tag += &format!("-hardest{pool}");
            if let Some(memory) = recipe.ranking_memory() {
                tag += &format!("-memory{memory}");
            }
            if rules != "all" {
                tag += &format!("-by-{rules}");
            }
        }
        (_, Some(all)) if all <= recipe.count => tag += &format!("-all{all}"),
        (_, Some(_)) => tag += &format!("-count{}", recipe.count),
        _ => {}
    }
    tag
}

/// Turns candidates into instances with the ids `prefix-0001`, `prefix-0002` and so on.
fn numbered(
    prefix: String,
    puzzle: &'static Domain,
    candidates: Vec<Candidate>,
) -> impl Iterator<Item = Instance> {
    let numbered = candidates.into_iter().zip(1_u64..);
    numbered.map(move |(candidate, number)| {
        into_instance(format!("{prefix}-{number:04}"), puzzle, candidate)
    })
}
