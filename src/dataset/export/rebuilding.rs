//! The section of a dataset card that gives the commands which make its export again.

use super::contents::Export;
use crate::domain::recipe::{Origin, Recipe};
use crate::records::dataset::COLUMNS;

pub fn section(export: &Export, origin: &Origin) -> String {
    let request = &export.request;
    let mut name = "dataset.csv";
    let program = request.registry.program();
    let command = |recipe: &Recipe| {
        let flags = request.registry.puzzle_of(recipe).ok()?.generators.flags();
        let words = [program.clone(), "generate".into()].into_iter().chain(recipe.arguments(flags));
        shlex::try_join(Vec::from_iter(words).iter().map(String::as_str)).ok()
    };
    let program = shlex::try_quote(&program).unwrap_or_default();
    let commands: Option<Vec<_>> = origin.recipes.iter().map(command).collect();
    let (introduction, mut script) = match commands.filter(|_| origin.is_unchanged) {
        Some(commands) => {
            let added = export.extras.columns.len() > usize::from(export.has_first_moves);
            let caveat = if added { " The other columns were added afterward." } else { "" };
            let words = format!(
                "These commands give the {} standard columns.{caveat} The \
                 checksum is that of the rows that were exported, so it shows any later edit.",
                COLUMNS.len()
            );
            (words, generate_script(&commands, name))
        }
        None => {
            let is_plain = |name: &&str| {
                let is_safe = |byte: u8| byte.is_ascii_alphanumeric() || b"._-".contains(&byte);
                !name.starts_with('-') && name.bytes().all(is_safe)
            };
            let file_name = request.dataset.file_name().and_then(|name| name.to_str());
            name = file_name.filter(is_plain).unwrap_or(name);
            let words = format!(
                "These rows are not known to be the unchanged output of `generate`, so no seed \
                 rebuilds them: you need the dataset `{name}`."
            );
            (words, String::new())
        }
    };
    script += &format!("sha256sum {name}  # {}\n", export.sha256);
    script += &format!("{program} export {name} -o export {}", export_flags(export));
    format!(
        "## Rebuilding\n\n{introduction}\n\n```sh\n{script}\n```\n\nThe export replayed the \
         solution of each labeled row. `{program} verify {name}` proves the depths again.\n"
    )
}

/// The flags of the `export` command that made this export.
fn export_flags(export: &Export) -> String {
    let request = &export.request;
    let mut flags = format!("--format {}", request.format.name());
    if let Some(shares) = &request.shares {
        flags += &format!(" --split {shares}");
    }
    if request.shares.is_some() || request.has_opaque_ids {
        flags += &format!(" --seed {}", request.seed);
    }
    if let Some(limit) = request.limit {
        flags += &format!(" --limit {limit}");
    }
    let switches = [
        (export.has_first_moves, " --first-moves"),
        (request.is_strict, " --strict"),
        (request.has_opaque_ids, " --opaque-ids"),
        (request.has_steps, " --steps"),
        (request.has_prompts, " --prompts"),
    ];
    for (is_on, switch) in switches {
        if is_on {
            flags += switch;
        }
    }
    flags
}

/// Shell lines that run the `generate` commands and join their outputs into the file `name`.
fn generate_script(commands: &[String], name: &str) -> String {
    if let [command] = commands {
        return format!("{command} -o {name}\n");
    }
    let parts: Vec<_> = (1..=commands.len()).map(|number| format!("part{number}.csv")).collect();
    let lines = commands.iter().zip(&parts).map(|(command, part)| format!("{command} -o {part}\n"));
    format!("{}awk 'NR == 1 || FNR > 1' {} > {name}\n", lines.collect::<String>(), parts.join(" "))
}
