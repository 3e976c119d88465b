use anyhow::{Context, Result, ensure};
use bytesize::ByteSize;
use clap::Subcommand;

use super::status::Status;
use super::terminal::print;
use crate::progress::note;
use crate::puzzles::cube::Metric;
use crate::puzzles::cube::tables::{self, cache};
use crate::records::manifest::{TableSetUp, TableSource};
use crate::wording::{counted, plain_table};

#[derive(Subcommand)]
pub enum Tables {
    /// Build the tables that --memory has room for, unless they are cached
    Build {
        #[arg(long, value_enum, ignore_case = true, default_value_t = Metric::Qtm)]
        metric: Metric,
    },
    /// List the cached tables, and check them
    List {
        /// Only this metric's tables
        #[arg(long, value_enum, ignore_case = true)]
        metric: Option<Metric>,
    },
    /// Remove the cached tables, and nothing else
    Clear {
        /// Only this metric's tables
        #[arg(long, value_enum, ignore_case = true)]
        metric: Option<Metric>,
    },
}

impl Tables {
    pub fn execute(self, memory: u64) -> Result<Status> {
        match self {
            Self::Build { metric } => {
                let folder = cache_folder()?;
                let cannot_keep = || format!("cannot keep tables in {}", folder.display());
                std::fs::create_dir_all(&folder).with_context(cannot_keep)?;
                tables::set_up_all(metric, memory);
                let is_kept = |table: &TableSetUp| cache::holds(&folder, &table.name, table.bytes);
                ensure!(tables::in_use(metric).iter().all(is_kept), cannot_keep());
                let row = |TableSetUp { name, bytes, seconds, source }| {
                    let source = if source == TableSource::Built { "built" } else { "cached" };
                    vec![
                        name,
                        source.to_owned(),
                        ByteSize(bytes).to_string(),
                        format!("{seconds:.2} s"),
                    ]
                };
                let rows = tables::in_use(metric).into_iter().map(row).collect();
                print(plain_table(&["table", "state", "size", "time"], 2, rows))?;
            }
            Self::List { metric } => {
                let row = |file: &cache::CachedFile| {
                    let (name, state) = file.check()?;
                    Some(vec![name, state.to_owned(), ByteSize(file.bytes).to_string()])
                };
                let rows: Vec<_> = cached_files(metric)?.iter().filter_map(row).collect();
                if rows.is_empty() {
                    note("No tables are cached.");
                } else {
                    print(plain_table(&["table", "state", "size"], 2, rows))?;
                }
            }
            Self::Clear { metric } => {
                let files = cached_files(metric)?;
                for cache::CachedFile { path, .. } in &files {
                    std::fs::remove_file(path)
                        .with_context(|| format!("cannot remove {}", path.display()))?;
                }
                let bytes = ByteSize(files.iter().map(|file| file.bytes).sum());
                note(format_args!("Removed {} of {bytes}.", counted(files.len(), "file")));
            }
        }
        Ok(Status::Done)
    }
}

fn cache_folder() -> Result<std::path::PathBuf> {
    cache::folder().context("there is no cache folder; set PRUNELAB_CACHE")
}

fn cached_files(metric: Option<Metric>) -> Result<Vec<cache::CachedFile>> {
    let folder = cache_folder()?;
    note(format_args!("Cache: {}", folder.display()));
    let prefix = format!("cube-{}", metric.map_or("", Metric::label));
    cache::own_files(&folder, &prefix).with_context(|| format!("cannot read {}", folder.display()))
}
