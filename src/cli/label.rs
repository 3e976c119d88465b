//! `prunelab label`: finds shortest solutions for the user's own positions, and writes them as a
//! dataset.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;
use clap::Args;
use clap::builder::{PossibleValue, TypedValueParser};

use super::status::Status;
use super::terminal::print;
use super::values::VariantArgs;
use super::{signals, values};
use crate::dataset;
use crate::dataset::checkpoint::Checkpoint;
use crate::dataset::label::input::{Breaks, Form, Options};
use crate::dataset::label::prover::Prover;
use crate::dataset::label::{depths, forecast, forms, parallel, summary};
use crate::domain::Registry;
use crate::domain::watch::Watch;
use crate::progress::note;
use crate::records::checkpoint::{Header, StepIndex};
use crate::run::this_machine;
use crate::search::Limits;
use crate::store::file::{NewFile, folder_of};
use crate::wording::counted;

#[derive(Args)]
pub struct LabelArgs {
    /// The positions: a list, a table in CSV, JSON or Parquet, or a contest input; - for standard
    /// input
    file: PathBuf,
    /// The CSV file to write
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// Replace the dataset if it exists, and discard saved progress from a different command
    #[arg(long)]
    force: bool,
    /// The puzzle of every row: a name, or a definition's file [default: as the file says, or
    /// guessed from the text]
    #[arg(long)]
    puzzle: Option<String>,
    /// Which turns count as one move [default: as the file says, or qtm for the cube and htm for a
    /// definition]
    #[arg(long, ignore_case = true)]
    metric: Option<String>,
    #[command(flatten)]
    variant: VariantArgs,
    /// The most moves to search; a position that needs more is labeled `unsolvable` [default: as
    /// the file says; none for a cube]
    #[arg(long, value_name = "N")]
    limit: Option<u32>,
    /// The column that holds the positions: its name, its number if there is no header, or in JSON
    /// a dotted path or a JSONPath [default: state, or scramble]
    #[arg(long, value_name = "NAME|N|PATH")]
    column: Option<String>,
    /// The column that names each row's competition event, such as 333 or skewb [default: any
    /// column that holds event names]
    #[arg(long, value_name = "NAME|none")]
    event_column: Option<String>,
    /// What a line break or a tab between the moves of one scramble means [default: an error]
    #[arg(long, value_parser = breaks())]
    breaks: Option<Breaks>,
    /// The format of the file [default: detected from its contents]
    #[arg(long, value_name = "FORM", value_parser = input_forms())]
    input_format: Option<Form>,
    /// Stop each search after N nodes; the row then gets an upper bound or no label [default: none]
    #[arg(long, value_name = "N|none", value_parser = values::node_limit)]
    node_limit: Option<values::NodeLimit>,
    /// Stop each search after this much CPU time; the row then gets an upper bound or no label
    #[arg(long, value_name = "SECONDS", value_parser = values::seconds)]
    time_limit: Option<Duration>,
}

fn input_forms() -> impl TypedValueParser<Value = Form> {
    let form = |name, help: &'static str| PossibleValue::new(name).help(help);
    values::choice([
        (form("list", "One scramble, state or board per line"), Form::List),
        (form("csv", "A table with commas, semicolons or tabs"), Form::Csv),
        (
            form("jsonl", "JSON, as lines or a whole file; also called json").alias("json"),
            Form::Json,
        ),
        (form("judge", "The input format of the puzzle's contest problem"), Form::Judge),
    ])
}

fn breaks() -> impl TypedValueParser<Value = Breaks> {
    values::choice([
        (PossibleValue::new("split").help("Another scramble starts there"), Breaks::Split),
        (PossibleValue::new("join").help("The same scramble continues"), Breaks::Join),
    ])
}

impl LabelArgs {
    pub fn execute(self, registry: &'static Registry, memory: u64) -> Result<Status> {
        let file = NewFile::check(&self.output, self.force, &[&self.file, "/dev/stdin".as_ref()])?;
        let path = Some(self.file.as_path()).filter(|path| *path != Path::new("-"));
        let options = Options {
            form: self.input_format,
            column: self.column.as_deref(),
            event_column: self.event_column.as_deref(),
            breaks: self.breaks,
            puzzle: self.puzzle.as_deref(),
            metric: self.metric.as_deref(),
            variant: self.variant.request(),
            limit: self.limit,
            ..Options::new(registry, path)
        };
        let mut input = forms::read(path, &options)?;

        let nodes = self.node_limit.and_then(|limit| limit.0);
        let is_unlimited = nodes.is_none() && self.time_limit.is_none();
        let prover = Prover {
            limits: Limits { nodes, time: self.time_limit, ..Limits::default() },
            memory,
            on_all_threads: is_unlimited && input.instances.len() < rayon::current_num_threads(),
        };
        let header = Header::new(
            parallel::options(registry, &input.instances, &prover)?,
            this_machine(None),
        );
        let folder = folder_of(file.path()).to_owned();
        let checkpoint = Checkpoint::open(file, &header, self.force, StepIndex::default())?;
        let label = |steps: &_| {
            if let Some(forecast) = forecast::of(&input.instances, &prover)? {
                note(&forecast);
            }
            Watch::during(&mut |watch| {
                parallel::label_all(&mut input.instances, &prover, steps, watch)
            })
        };
        checkpoint.keep(label, signals::exit_if_stopped)?;
        depths::check(&input);
        dataset::write_definitions(&folder, &input.instances)?;
        checkpoint
            .finish(|output| dataset::write_with_extras(output, &input.instances, &input.extras))?;
        let written = counted(input.instances.len(), "instance");
        note(format_args!("Wrote {written} to {}", self.output.display()));
        print(summary(&input.instances, &input.scramble_lengths)).map(|()| Status::Done)
    }
}
