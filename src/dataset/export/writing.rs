//! Writes the files of an export.

use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::Path;
use std::sync::atomic::AtomicBool;

use anyhow::Result;
use digest_io::HashWriter;
use sha2::{Digest, Sha256};

use super::contents::{Export, ExportRequest, Format, PROMPT, WHOLE};
use super::split::SplitPart;
use super::{card, judge, typed};
use crate::dataset::test_puzzles;
use crate::dataset::writing::{has_variants, write_definitions, write_row};
use crate::domain::Instance;
use crate::parallel;
use crate::progress::warn;
use crate::records::dataset::DatasetWriter;

impl Export<'_> {
    /// Writes the data and the card into an empty folder.
    pub fn write(&self, folder: &Path, stop: &AtomicBool) -> Result<()> {
        let checksums = match self.request.format {
            Format::Judge => self.write_cases(folder, stop).map(|()| Vec::new())?,
            _ => parallel::try_map(self.parts().0, |part| self.write_table(folder, part))?,
        };
        write_definitions(folder, &self.instances)?;
        Ok(fs::write(folder.join(card::FILE), card::text(self, &checksums))?)
    }

    /// Writes one part, and returns the SHA-256 of its file.
    fn write_table(&self, folder: &Path, part: &SplitPart) -> Result<String> {
        let file = HashWriter::<Sha256, _>::new(File::create(folder.join(self.file_of(part)))?);
        let mut file = BufWriter::with_capacity(1 << 16, file);
        match self.request.format {
            Format::Jsonl => typed::write_json_lines(&mut file, &self.columns(), &part.rows)?,
            #[cfg(not(feature = "parquet"))]
            Format::Parquet => {
                anyhow::bail!("the format is Parquet, {}", crate::wording::needs_feature("parquet"))
            }
            #[cfg(feature = "parquet")]
            Format::Parquet => super::parquet::write(&mut file, &self.columns(), &part.rows)?,
            _ if self.steps.is_some() => typed::write_csv(&mut file, &self.columns(), &part.rows)?,
            _ => self.write_dataset(&mut file, &part.rows)?,
        }
        let (hasher, file) = file.into_inner().map_err(|error| error.into_error())?.into_parts();
        file.sync_all()?;
        Ok(hex::encode(hasher.finalize()))
    }

    /// Writes rows as a dataset file. Unlike typed columns, the extra columns keep their exact
    /// text.
    fn write_dataset(&self, output: &mut dyn Write, rows: &[usize]) -> Result<()> {
        let Self { request, instances, extras, .. } = self;
        let mut writer = DatasetWriter::new(
            output,
            has_variants(instances),
            extras.names().chain(request.has_prompts.then_some(PROMPT)),
        )?;
        for &row in rows {
            let prompt = request.has_prompts.then(|| self.prompt(&instances[row]));
            write_row(&mut writer, &instances[row], extras.row(row).chain(prompt.as_deref()))?;
        }
        writer.finish()
    }

    fn write_cases(&self, folder: &Path, stop: &AtomicBool) -> Result<()> {
        let ExportRequest { registry, limit, memory, .. } = self.request;
        let mut rows = Vec::new();
        for part in &self.division.parts {
            let subfolder =
                if part.name == WHOLE { String::new() } else { format!("{}/", part.name) };
            fs::create_dir_all(folder.join(&subfolder))?;
            let instances = part.rows.iter().map(|&row| &self.instances[row]);
            let tests = Vec::from_iter(instances.map(|row| (judge::file_name(&row.id), row)));
            test_puzzles::write(registry, &folder.join(&subfolder), &tests)?;
            rows.extend(part.rows.iter().map(|&row| (&self.instances[row], subfolder.clone())));
        }
        let test = |index: usize| {
            let (instance, subfolder) = &rows[index];
            let stem = format!("{subfolder}{}", judge::file_name(&instance.id));
            judge::JudgeTest::new(instance, &self.inputs, limit, stem)
        };
        judge::TestWriter { registry, folder, limit, memory, stop }.write(rows.len(), &test)?;
        let puzzles = Instance::puzzles(registry, &self.instances);
        if let Some(puzzle) = puzzles.iter().find(|puzzle| puzzle.contest.takes_any_shortest()) {
            let problem = puzzle.contest.problem().filter(|_| puzzle.variant.is_plain());
            let advice = problem.map_or("", |_| ", or that of --format kattis");
            warn(format_args!(
                "a {} may have several shortest solutions, and its .ans file holds one. A judge \
                 needs a checker that takes any: `{} judge` on this folder{advice}",
                puzzle.description.noun,
                registry.program()
            ));
        }
        Ok(())
    }
}
