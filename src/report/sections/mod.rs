//! The parts of a report, and their order on the page and in the summary.

mod factorial;
pub mod findings;
mod growth;
pub mod hardest;
mod instances;
pub mod method;
pub mod phrases;
mod rule_findings;
mod sets;
mod worth;

use std::path::Path;

use anyhow::Result;

use super::analysis::Analysis;
use super::document::{Block, Finding};
use super::numbers::whole;
use super::plot::{Palette, Panel};
use super::prose::printable;
use super::study::Study;
use crate::wording::counted;
use hardest::Draw;
use phrases::name;

const HOW_TO_READ: &str = "Ratios are paired geometric means over instances, with 95% bootstrap \
    intervals; above 1 the rules help. ≥ and ≤ mark ratios with cut-off solves. Where both sides \
    have some, there is no ratio.";

const SMALL_PRINT: &str = "Under each ratio stand its 95% interval and, after Σ, the ratio of the \
    totals. Nanoseconds a node are those of the rule alone, and of the other rules without it. Cuts \
    are the rule's own, alone and among the others.";

pub struct Report {
    pub title: &'static str,
    pub subtitle: String,
    pub page: Vec<Block>,
    /// For the terminal, Markdown and LaTeX.
    pub summary: Vec<Block>,
    /// The plots of the rules' worth, a row for each puzzle.
    pub headline: Vec<Vec<Panel>>,
}

impl Report {
    pub fn new(folder: &Path, study: &Study, analyses: &[Analysis], draw: Draw) -> Result<Self> {
        let mut palette = Palette::default();
        analyses.iter().for_each(|analysis| palette.add(&analysis.featured));
        let mut hardest = hardest::sections(folder, study, analyses, draw)?.into_iter();

        let mut summary = Vec::from_iter(coverage(study));
        let mut page = [vec![Block::Title("Findings".into())], summary.clone()].concat();
        let (mut chapters, mut headline) = (Vec::new(), Vec::new());
        for analysis in analyses {
            let (sets, worth) = (sets::tables(analysis), worth::table(analysis));
            let opening =
                [Block::Heading(heading(analysis)), Block::Findings(findings::all(analysis))];
            page.extend(opening.clone());
            summary.extend(opening);
            // The deep tier's sets are the removals, which the rules' table shows.
            summary
                .extend(sets.iter().take(1).chain(&worth).map(|table| Block::Table(table.brief())));

            chapters.push(Block::Title(name(analysis)));
            if let Some(table) = worth {
                let figure = worth::figure(analysis);
                headline.push(figure.panels.clone());
                chapters.push(Block::Heading("What each rule is worth".into()));
                chapters.extend([Block::Figure(figure), Block::Table(table)]);
                chapters.push(Block::Paragraph(SMALL_PRINT.into()));
                chapters.extend(worth::by_depth(analysis).into_iter().map(Block::Table));
            }
            chapters.extend(factorial::section(analysis));
            chapters.push(Block::Heading("The sets".into()));
            chapters.extend(sets.into_iter().chain(sets::cuts(analysis)).map(Block::Table));
            chapters.extend(growth::section(analysis, &palette));
            chapters.extend(instances::section(analysis, &palette));
            chapters.extend(hardest.next().unwrap_or_default());
        }
        let caveats = method::caveats(study, analyses);
        let warnings: Vec<Finding> = caveats.iter().filter(|one| one.is_warning).cloned().collect();
        let set_up = [method::set_up(study, analyses), warnings.clone()].concat();
        if !warnings.is_empty() {
            page.extend([Block::Heading("The whole run".into()), Block::Findings(warnings)]);
        }
        summary.extend((!set_up.is_empty()).then_some(Block::Findings(set_up)));
        if study.families.iter().any(|family| family.sets.len() > 1) {
            summary.push(Block::Paragraph(HOW_TO_READ.into()));
            page.push(Block::Paragraph(HOW_TO_READ.into()));
        }
        page.extend(chapters);
        page.extend(method::section(study, analyses, caveats));

        let title = if headline.is_empty() {
            "How the solvers did"
        } else {
            "What each pruning rule is worth"
        };
        Ok(Self { title, subtitle: subtitle(study), page, summary, headline })
    }
}

fn heading(analysis: &Analysis) -> String {
    format!(
        "{}, goal {}: {}, {}",
        name(analysis),
        printable(&analysis.family.goal, 40),
        analysis.strata.describe(None),
        counted(analysis.family.sets.len(), "set")
    )
}

fn subtitle(study: &Study) -> String {
    let instances: usize = study.families.iter().map(|family| family.instances.len()).sum();
    let size = format!("{} of {}", counted(study.rows, "solve"), counted(instances, "instance"));
    match &study.manifest {
        Some(run) => {
            format!("{size}, measured by prunelab {}", printable(&run.program_version, 40))
        }
        None => size,
    }
}

/// Says so if the results are only a part of their run.
fn coverage(study: &Study) -> Option<Block> {
    let unfinished = study.rows_planned().map(|planned| {
        let text = format!(
            "{} of {} are done, and {} missing. Repeat the run's command to finish it.",
            whole(study.rows),
            counted(planned, "solve"),
            whole(planned - study.rows)
        );
        Finding::warning("Unfinished", text)
    });
    let shard = study.manifest.as_ref().and_then(|run| run.shard).filter(|shard| shard.count > 1);
    let shard = shard.map(|shard| {
        Finding::warning(
            "One shard",
            format!("This is shard {shard}. Merge the shards for the whole run."),
        )
    });
    let empty =
        (study.rows == 0).then(|| Finding::warning("Empty", "There are no results.".into()));
    let findings: Vec<Finding> = unfinished.or(empty).into_iter().chain(shard).collect();
    (!findings.is_empty()).then_some(Block::Findings(findings))
}
