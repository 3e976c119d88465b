use std::ops::RangeInclusive;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::{Args, Subcommand};

use super::{Status, values};
use crate::dataset::generate::MAX_INSTANCES;
use crate::dataset::origin::Tag;
use crate::dataset::{self, generate};
use crate::format::output::NewFile;
use crate::puzzles::Generator;
use crate::puzzles::cube::{CubeGenerator, CubeOptions, Metric};
use crate::puzzles::mayan::{BoardGenerator, BoardOptions};
use crate::run::plan::parse_set;
use crate::search::{DEFAULT_MEMORY, Query};
use crate::terminal::{counted, note};

#[derive(Subcommand)]
pub enum Generate {
    /// Scrambled cubes, each proven to have no shorter solution
    Cube {
        #[command(flatten)]
        request: Request,
        /// What counts as one move
        #[arg(long, value_enum, ignore_case = true, default_value_t = Metric::Qtm)]
        metric: Metric,
    },
    /// Boards built by reverse play, each proven to have no shorter solution
    Mayan {
        #[command(flatten)]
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

#[derive(Args)]
pub struct Request {
    /// Moves in a shortest solution, as 5 or 3-7
    #[arg(long, value_name = "A-B", value_parser = values::depths)]
    depth: RangeInclusive<u32>,
    /// Instances of each depth
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=MAX_INSTANCES))]
    count: u64,
    /// The same seed gives the same file
    #[arg(long, default_value_t = 1, value_name = "S")]
    seed: u64,
    /// The dataset to write
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// Replace the file if it exists
    #[arg(long)]
    force: bool,
    /// Generate N instances of each depth, and keep those that cost the most nodes
    #[arg(long, value_name = "N")]
    hardest_of: Option<u64>,
    /// The rule set whose nodes --hardest-of counts
    #[arg(long, value_name = "SET", default_value = "all", requires = "hardest_of")]
    rank_by: String,
}

impl Generate {
    pub fn execute(self, memory: u64) -> Result<Status> {
        match self {
            Self::Cube { request, metric } => {
                let options = CubeOptions::proven(request.seed, metric, memory);
                request.write(memory, Tag::default(), |depth, count| {
                    CubeGenerator::new(depth, count, options)
                })
            }
            Self::Mayan { request, colors, blocks, slack, unsolvable, unique } => {
                let options =
                    BoardOptions { seed: request.seed, colors, blocks, slack, unsolvable, unique };
                let tag = Tag::default().with("colors", colors).with("blocks", blocks);
                let tag = tag.with("unique", unique.then_some(""));
                request.write(memory, tag, |depth, _| BoardGenerator::new(depth, options))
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
        memory: u64,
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
        let file = NewFile::check(&self.output, self.force)?;
        let generators: Vec<G> =
            self.depth.clone().map(|depth| generator(depth, pool)).collect::<Result<_>>()?;
        let puzzle = generators[0].puzzle();
        let ranking = Query {
            memory,
            ..Query::new(puzzle.goals()[0], None, parse_set(puzzle, None, &self.rank_by)?)
        };

        let mut instances = Vec::new();
        for generator in generators {
            let mut candidates = generate::distinct(&generator, pool)?;
            if self.hardest_of.is_some() {
                candidates = generate::hardest(&generator, candidates, self.count, &ranking);
            }
            if let Some(shares) = generate::trait_shares(&generator, &candidates) {
                note(format_args!("{}: {shares}", generator.id_prefix()));
            }
            let tag = self.tag(&options, &generator, memory);
            instances
                .extend(generate::instances(&generator, candidates).map(|row| tag.put_on(row)));
        }
        file.write(|output| dataset::write(output, &instances))?;
        note(format_args!(
            "Wrote {} to {}",
            counted(instances.len(), "instance"),
            self.output.display()
        ));
        Ok(Status::Done)
    }
}
