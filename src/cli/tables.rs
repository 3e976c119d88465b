//! `prunelab tables`: builds, lists and removes the lookup tables that are cached on disk.

use anyhow::{Context, Result, ensure};
use bytesize::ByteSize;
use clap::{Args, Subcommand};

use super::status::Status;
use super::terminal::print;
use super::values::VariantArgs;
use crate::domain::{Domain, Registry};
use crate::progress::note;
use crate::records::manifest::{TableSetUp, TableSource};
use crate::search::tables::{cache, set_up};
use crate::search::{MAX_LENGTH, Query};
use crate::wording::{counted, plain_table};

#[derive(Subcommand)]
pub enum TablesCommand {
    /// Build the tables that fit in --memory, unless they are already cached
    Build(TableFilter),
    /// List the cached tables, and check that they are intact
    List(TableFilter),
    /// Remove the cached tables; other files in the cache folder stay
    Clear(TableFilter),
}

#[derive(Args)]
pub struct TableFilter {
    /// The puzzle whose tables to use: a name, or a definition's file [default: the first puzzle
    /// for build, otherwise all]
    puzzle: Option<String>,
    /// The metric whose tables to use [default: the puzzle's first metric for build, otherwise all]
    #[arg(long, ignore_case = true)]
    metric: Option<String>,
    #[command(flatten)]
    variant: VariantArgs,
}

impl TableFilter {
    fn puzzle<'a>(&self, registry: &'a Registry) -> Result<&'a Domain> {
        let name = self.puzzle.as_deref().unwrap_or(registry.domains[0].name);
        registry.open(name, self.metric.as_deref().unwrap_or_default(), self.variant.request())
    }

    fn cached_files(&self, registry: &Registry) -> Result<Vec<cache::CachedFile>> {
        let folder = cache_folder()?;
        let puzzle = self.puzzle(registry)?;
        note(format_args!("Cache: {}", folder.display()));
        let prefix = match (&self.puzzle, &self.metric) {
            (None, None) if !self.variant.is_given() => String::new(),
            (_, metric) => set_up::prefix(puzzle.name, metric.as_ref().and(puzzle.metric)),
        };
        cache::own_files(&folder, &prefix)
            .with_context(|| format!("cannot read {}", folder.display()))
    }
}

impl TablesCommand {
    pub fn execute(self, registry: &'static Registry, memory: u64) -> Result<Status> {
        match self {
            Self::Build(filter) => {
                let folder = cache_folder()?;
                let puzzle = filter.puzzle(registry)?;
                let cannot_keep = || format!("cannot keep tables in {}", folder.display());
                std::fs::create_dir_all(&folder).with_context(cannot_keep)?;
                let book = puzzle.rule_book(None);
                let query = Query { memory, ..Query::new(book.goal, None, book.usable()) };
                puzzle.engine.prepare(&query, MAX_LENGTH)?;
                let mut tables = Vec::new();
                for (table, is_cacheable) in set_up::in_use() {
                    if is_cacheable {
                        tables.push(table);
                    }
                }
                let is_kept = |table: &TableSetUp| cache::holds(&folder, &table.name, table.bytes);
                ensure!(tables.iter().all(is_kept), cannot_keep());
                let row = |TableSetUp { name, bytes, seconds, source }| {
                    let source = if source == TableSource::Built { "built" } else { "cached" };
                    vec![
                        name,
                        source.to_owned(),
                        ByteSize(bytes).to_string(),
                        format!("{seconds:.2} s"),
                    ]
                };
                let rows = tables.into_iter().map(row).collect();
                print(plain_table(&["table", "state", "size", "time"], 2, rows))?;
            }
            Self::List(filter) => {
                let mut rows = Vec::new();
                for file in filter.cached_files(registry)? {
                    if let Some((name, state)) = file.check()? {
                        rows.push(vec![name, state.to_owned(), ByteSize(file.bytes).to_string()]);
                    }
                }
                if rows.is_empty() {
                    note("No tables are cached.");
                } else {
                    print(plain_table(&["table", "state", "size"], 2, rows))?;
                }
            }
            Self::Clear(filter) => {
                let files = filter.cached_files(registry)?;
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
