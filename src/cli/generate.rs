use std::ops::RangeInclusive;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use clap::{Args, Subcommand};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::{Map, Value};

use super::status::Status;
use super::{signals, values};
use crate::dataset;
use crate::dataset::checkpoint::{Checkpoint, read_shards};
use crate::dataset::generate::{self, MAX_INSTANCES, Sampler, TooFew};
use crate::dataset::origin::Tag;
use crate::progress::note;
use crate::puzzles::Generator;
use crate::puzzles::cube::{CubeGenerator, CubeOptions, Metric, Proof};
use crate::puzzles::mayan::{BoardGenerator, BoardOptions};
use crate::records::checkpoint::{Header, Steps};
use crate::records::manifest::Machine;
use crate::records::shard::Shard;
use crate::run::plan::parse_set;
use crate::run::this_machine;
use crate::search::{DEFAULT_MEMORY, Query};
use crate::store::file::NewFile;
use crate::wording::counted;

// Serialized, the flags tell whether a checkpoint or a shard belongs to this command, and let
// `merge` run it again.
#[derive(Subcommand, Serialize, Deserialize)]
#[serde(tag = "puzzle", rename_all = "lowercase")]
pub enum Generate {
    /// Scrambled cubes, each proven to have no shorter solution
    #[command(mut_arg("depth", |depth| {
        depth.required(false).required_unless_present("random").default_value_if("random", "true", "0")
    }))]
    Cube {
        #[command(flatten)]
        #[serde(flatten)]
        request: Request,
        /// What counts as one move
        #[arg(long, value_enum, ignore_case = true, default_value_t = Metric::Qtm)]
        metric: Metric,
        /// Skip the proof: write scrambles of any length, labeled upper-bound
        #[arg(long, conflicts_with = "hardest_of")]
        unproven: bool,
        /// Uniformly random states with a quick solution each, labeled upper-bound
        #[arg(long, conflicts_with_all = ["depth", "unproven", "hardest_of"])]
        random: bool,
    },
    /// Boards built by reverse play, each proven to have no shorter solution
    Mayan {
        #[command(flatten)]
        #[serde(flatten)]
        request: Request,
        /// Colors on each board [default: about a quarter of its blocks]
        #[arg(long, value_name = "C")]
        colors: Option<u32>,
        /// Blocks on each board [default: by depth; 20 to 30 at depth 5]
        #[arg(long, value_name = "B")]
        blocks: Option<u32>,
        /// Spare moves: the limit is the depth plus K
        #[arg(long, value_name = "K", default_value_t = 0)]
        slack: u32,
        /// Exchange two blocks of each board, so that nothing within the limit solves it
        #[arg(long)]
        unsolvable: bool,
        /// Keep only boards with one shortest solution, up to the order of independent moves
        #[arg(long, conflicts_with = "unsolvable")]
        unique: bool,
    },
}

#[derive(Args, Serialize, Deserialize)]
pub struct Request {
    /// Moves in a shortest solution, as 5 or 3-7
    #[arg(long, value_name = "A-B", value_parser = values::depths)]
    #[serde(serialize_with = "write_depths", deserialize_with = "read_depths")]
    depth: RangeInclusive<u32>,
    /// Instances of each depth
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=MAX_INSTANCES))]
    count: u64,
    /// The same seed gives the same file
    #[arg(long, default_value_t = 1, value_name = "S")]
    seed: u64,
    /// The dataset to write
    #[arg(short, long, value_name = "FILE")]
    #[serde(skip)]
    output: PathBuf,
    /// Do only the I-th of N shares of the work, and write a file for `prunelab merge`
    #[arg(long, value_name = "I/N")]
    #[serde(skip)]
    shard: Option<Shard>,
    /// Replace the file if it exists, and discard another job's checkpoint
    #[arg(long)]
    #[serde(skip)]
    force: bool,
    /// Generate N instances of each depth, and keep those that cost the most nodes
    #[arg(long, value_name = "N")]
    hardest_of: Option<u64>,
    /// The rule set whose nodes --hardest-of counts
    #[arg(long, value_name = "SET", default_value = "all", requires = "hardest_of")]
    rank_by: String,
}

fn write_depths<S: Serializer>(depths: &RangeInclusive<u32>, output: S) -> Result<S::Ok, S::Error> {
    output.collect_str(&format_args!("{}-{}", depths.start(), depths.end()))
}

fn read_depths<'a, D: Deserializer<'a>>(input: D) -> Result<RangeInclusive<u32>, D::Error> {
    values::depths(&String::deserialize(input)?).map_err(serde::de::Error::custom)
}

/// What a request needs beside its flags.
struct Job {
    memory: u64,
    header: Header,
    /// The work of shards.
    steps: Steps,
    shards: Vec<PathBuf>,
}

impl Generate {
    pub fn execute(self, memory: u64) -> Result<Status> {
        self.execute_with(memory, Steps::default(), &[])
    }

    /// Runs the shards' command on their work, so that the bytes are those of one machine.
    pub fn merge(shards: &[PathBuf], output: PathBuf, force: bool) -> Result<Status> {
        let (headers, steps) = read_shards(shards)?;
        let (Header { options, .. }, name) = (&headers[0], shards[0].display());
        let damaged = || format!("{name}, line 1 is damaged");
        let memory = options.get("memory").and_then(Value::as_u64).with_context(damaged)?;
        let mut command = Self::deserialize(options).with_context(damaged)?;
        (command.request().output, command.request().force) = (output, force);
        for Machine { shard, host, processor, .. } in headers.into_iter().map(|h| h.machine) {
            let (shard, host) = (shard.unwrap_or(Shard::WHOLE), host.unwrap_or_default());
            note(format_args!("Shard {shard}: {host}, {processor}"));
        }
        command.execute_with(memory, steps, shards)
    }

    fn request(&mut self) -> &mut Request {
        let (Self::Cube { request, .. } | Self::Mayan { request, .. }) = self;
        request
    }

    fn execute_with(mut self, memory: u64, steps: Steps, shards: &[PathBuf]) -> Result<Status> {
        let mut flags: Map<String, Value> = serde_json::from_value(serde_json::to_value(&self)?)?;
        flags.insert("memory".to_owned(), memory.into());
        let header = Header::new(flags, this_machine(self.request().shard));
        let job = Job { memory, header, steps, shards: shards.to_vec() };
        match self {
            Self::Cube { request, metric, unproven, random } => {
                let proof = match (unproven, random) {
                    (true, _) => Proof::Unproven,
                    (_, true) => Proof::RandomState,
                    _ => Proof::Exact,
                };
                let options = CubeOptions { seed: request.seed, metric, memory, proof };
                request.write(job, Tag::default(), |depth, count| {
                    CubeGenerator::new(depth, count, options)
                })
            }
            Self::Mayan { request, colors, blocks, slack, unsolvable, unique } => {
                let options =
                    BoardOptions { seed: request.seed, colors, blocks, slack, unsolvable, unique };
                let tag = Tag::default().with("colors", colors).with("blocks", blocks);
                let tag = tag.with("unique", unique.then_some(""));
                request.write(job, tag, |depth, _| BoardGenerator::new(depth, options))
            }
        }
    }
}

impl Request {
    /// Everything that decides the generator's rows and that its own ids leave out.
    fn tag(&self, options: &Tag, generator: &dyn Generator, memory: u64) -> Tag {
        let tag = Tag::default().with("seed", Some(self.seed)).followed_by(options);
        let memory = Some(memory).filter(|&memory| memory != DEFAULT_MEMORY);
        match self.hardest_of {
            Some(pool) => tag.with_ranking(pool, memory, &self.rank_by),
            None => tag.with_count(self.count, generator.population()),
        }
    }

    fn write<G: Generator>(
        self,
        Job { memory, header, steps, shards }: Job,
        options: Tag,
        generator: impl Fn(u32, u64) -> Result<G>,
    ) -> Result<Status> {
        let pool = self.hardest_of.unwrap_or(self.count);
        ensure!(pool >= self.count, "--hardest-of {pool} is less than --count {}", self.count);
        let total = pool.saturating_mul(self.depth.clone().count() as u64);
        ensure!(
            total <= MAX_INSTANCES,
            "{} are more than the limit of {MAX_INSTANCES}",
            counted(total, "instance")
        );
        let file = NewFile::check(
            &self.output,
            self.force,
            &Vec::from_iter(shards.iter().map(PathBuf::as_path)),
        )?;
        let generators: Vec<G> =
            self.depth.clone().map(|depth| generator(depth, pool)).collect::<Result<_>>()?;
        let puzzle = generators[0].puzzle();
        let ranking = Query {
            memory,
            ..Query::new(puzzle.goals()[0], None, parse_set(puzzle, None, &self.rank_by)?)
        };

        let checkpoint = Checkpoint::open(file, &header, self.force, steps)?;
        let instances = signals::resumably(&checkpoint, |progress| {
            let mut instances = Vec::new();
            for generator in generators {
                let ranking = self.hardest_of.map(|_| (self.count, ranking));
                let sampler = Sampler { generator: &generator, progress, memory, ranking };
                if let Some(shard) = self.shard {
                    sampler.share(pool, shard)?;
                    continue;
                }
                let candidates = sampler.distinct(pool)?;
                if let Some(shares) = generate::trait_shares(&generator, &candidates) {
                    note(format_args!("{}: {shares}", generator.id_prefix()));
                }
                let tag = self.tag(&options, &generator, memory);
                instances
                    .extend(generate::instances(&generator, candidates).map(|row| tag.put_on(row)));
            }
            Ok(instances)
        });
        let instances = instances.inspect_err(|error| {
            if error.is::<TooFew>() {
                checkpoint.discard();
            }
        })?;
        let written = match self.shard {
            Some(shard) => {
                checkpoint.finish_as_shard()?;
                format!("shard {shard}, for `prunelab merge`,")
            }
            None => {
                checkpoint.finish(|output| dataset::write(output, &instances))?;
                counted(instances.len(), "instance")
            }
        };
        note(format_args!("Wrote {written} to {}", self.output.display()));
        Ok(Status::Done)
    }
}
