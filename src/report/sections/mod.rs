//! The content of a report. Each submodule turns the analysis into sentences, tables and plots on
//! one topic. This file puts them in order, for the HTML page and for the shorter summary.

mod across_puzzles;
mod answer;
mod chapter;
mod fastest;
pub mod findings;
mod growth;
mod hardest;
mod instances;
pub mod introduction;
mod measures;
pub mod method;
mod overestimates;
pub mod phrases;
pub mod positions;
mod puzzle;
mod quality;
mod ranking;
mod rule_findings;
mod searches;
mod sets;
mod shapley;
mod sweeps;
mod unsound;
mod why;
mod worth;

use std::path::Path;

use anyhow::Result;

use super::analysis::RunAnalyses;
use super::document::{Block, Finding, push_findings};
use super::plot::{Palette, Panel};
use super::study::Study;
use crate::parallel;
use crate::records::probes::Probes;
use answer::PuzzleAnswer;
use chapter::Chapter;
use fastest::Fastest;
use measures::Measures;
use positions::DrawState;
use puzzle::PuzzleAnalyses;

const HOW_TO_READ: &str = "Ratios are paired geometric means over instances, with 95% bootstrap \
    intervals; above 1 the rules help. ≥ and ≤ mark ratios with cut-off solves. Where both sides \
    have some, or solves are too quick to time, there is no ratio. ≈ marks estimates.";
const ON_MEASURES: &str = "Why a rule has several figures";
/// The main results of further puzzles are folded away, to keep the open page short. The tables
/// across puzzles take the place of one.
const PUZZLES_UNFOLDED: usize = 2;

pub struct ReportContent {
    pub title: &'static str,
    pub subtitle: String,
    /// The whole report, for HTML.
    pub page: Vec<Block>,
    /// The start of the summary that is written for the terminal, Markdown and LaTeX.
    pub first_screen: Vec<Block>,
    pub rest_of_summary: Vec<Block>,
    /// The main plot of each puzzle, which are saved together in one file.
    pub headline: Vec<Panel>,
}

impl ReportContent {
    pub fn new(
        folder: &Path,
        study: &Study,
        analyses: &RunAnalyses,
        probes: &[Probes],
        draw: DrawState,
    ) -> Result<Self> {
        let mut palette = Palette::default();
        for analysis in &analyses.main {
            palette.add(&analysis.featured);
        }
        let puzzles = PuzzleAnalyses::of(analyses);
        // Joined runs have no one main set, whose hardest instances could be shown.
        let mut searched = Vec::new();
        if study.runs.is_empty() {
            searched.extend(puzzles.iter().filter_map(|puzzle| puzzle.searched));
        }
        let content_of = |puzzle: &PuzzleAnalyses| {
            let probes = puzzle.probes(probes);
            let (mut answer, chapters) = parallel::join(
                || PuzzleAnswer::new(puzzle, probes),
                || puzzle.analyses().map(|own| Chapter::new(own, probes, &palette)).collect(),
            );
            answer.blocks.extend(unsound::section(folder, study, puzzle, draw)?);
            let why = probes.map(|probes| why::section(puzzle, probes, &palette));
            let errors = probes.map(|probes| overestimates::section(puzzle, probes));
            let [why, overestimates] = [why, errors].map(Option::unwrap_or_default);
            Ok(PuzzleContent { answer, chapters, why, overestimates })
        };
        let (hardest, contents) = parallel::join(
            || hardest::sections(folder, study, &searched, draw),
            || parallel::try_map(&puzzles, content_of),
        );

        let mut hardest = hardest?.into_iter();
        let mut parts = ReportParts::default();
        for (puzzle, content) in puzzles.iter().zip(contents?) {
            parts.add_puzzle(puzzle, content);
            let hardest = puzzle.searched.and_then(|_| hardest.next());
            parts.fold(puzzle, "the hardest instances", hardest.unwrap_or_default());
        }
        Ok(parts.into_report(study, analyses, &puzzles))
    }
}

struct PuzzleContent {
    answer: PuzzleAnswer,
    /// One for each of the puzzle's analyses.
    chapters: Vec<Chapter>,
    why: Vec<Block>,
    overestimates: Vec<Block>,
}

/// What the puzzles contribute to each part of the report.
#[derive(Default)]
struct ReportParts {
    /// The name and the main result of each puzzle.
    answers: Vec<(String, Vec<Block>)>,
    headline: Vec<Panel>,
    /// The explanation of the measures, and the table that its example comes from.
    on_measures: Vec<Block>,
    /// The folded parts of the page.
    details: Vec<Block>,
    /// The summary after its first screen and the explanation of the measures.
    summary: Vec<Block>,
    has_sweep: bool,
}

impl ReportParts {
    fn fold(&mut self, puzzle: &PuzzleAnalyses, topic: &str, blocks: Vec<Block>) {
        if !blocks.is_empty() {
            self.details.push(Block::Folded { title: format!("{}: {topic}", puzzle.name), blocks });
        }
    }

    fn add_puzzle(&mut self, puzzle: &PuzzleAnalyses, content: PuzzleContent) {
        let PuzzleContent { answer, chapters, why, overestimates } = content;
        self.answers.push((puzzle.name.clone(), answer.blocks));
        self.headline.extend(answer.headline);

        let mut rankings = Vec::new();
        if let Some(measures) = Measures::of(puzzle) {
            let table = Block::Table(measures.table());
            if self.on_measures.is_empty() {
                self.on_measures.extend(measures.explanation().map(Block::Paragraph));
                self.on_measures.push(table);
            } else {
                self.summary.push(table.clone());
                rankings.push(table);
            }
        }
        rankings.extend(ranking::details(puzzle));
        rankings
            .extend(Fastest::of(puzzle).map(|fastest| Block::Table(fastest.table(puzzle.slug))));

        // The summary has the table of the searches, on the first screen or here.
        self.summary.extend(answer.searches.iter().map(|table| Block::Table(table.brief())));

        // The findings on the puzzle as a whole go with its last chapter.
        let mut findings = answer.further;
        let mut pages = Vec::new();
        let last = chapters.len();
        for (number, chapter) in (1..).zip(chapters) {
            self.has_sweep |= chapter.has_sweep;
            self.summary.push(Block::Heading(chapter.heading));
            findings.splice(0..0, chapter.findings);
            if number == last {
                push_findings(&mut self.summary, findings.clone());
            }
            self.summary.extend(chapter.summary);
            pages.push(chapter.page);
        }
        let mut more_findings = Vec::new();
        push_findings(&mut more_findings, findings);

        self.fold(puzzle, "more findings", more_findings);
        self.fold(puzzle, "rankings with intervals", rankings);
        self.fold(puzzle, "the searches", Vec::from_iter(answer.searches.map(Block::Table)));
        self.fold(puzzle, "overestimates", overestimates);
        self.fold(puzzle, "why a rule wins", why);
        for (analysis, page) in puzzle.analyses().zip(pages) {
            let is_estimated = analysis.family.is_estimated;
            self.fold(puzzle, if is_estimated { "all estimates" } else { "all searches" }, page);
        }
    }

    /// Puts the parts in order, and adds what concerns the run as a whole.
    fn into_report(
        self,
        study: &Study,
        analyses: &RunAnalyses,
        puzzles: &[PuzzleAnalyses],
    ) -> ReportContent {
        let title = introduction::title(puzzles);
        let mut opening = Vec::new();
        push_findings(&mut opening, alarms(analyses));
        push_findings(&mut opening, introduction::incompleteness_warnings(study));
        opening.extend(introduction::paragraphs(puzzles));

        let mut first_screen = [vec![Block::Title(title.into())], opening.clone()].concat();
        let mut page = opening;
        let across = Vec::from_iter(across_puzzles::tables(puzzles).into_iter().map(Block::Table));
        let unfolded = PUZZLES_UNFOLDED - usize::from(!across.is_empty());
        if !across.is_empty() {
            first_screen.push(Block::Heading(across_puzzles::TITLE.into()));
            first_screen.extend_from_slice(&across);
            page.push(Block::Title(across_puzzles::TITLE.into()));
            page.extend(across);
        }
        for (index, (name, blocks)) in self.answers.into_iter().enumerate() {
            first_screen.push(Block::Heading(name.clone()));
            first_screen.extend_from_slice(&blocks);
            page.push(Block::Title(name));
            if index < unfolded {
                page.extend(blocks);
            } else {
                page.push(Block::Folded { title: "The main result".into(), blocks });
            }
        }

        let mut summary = Vec::new();
        if !self.on_measures.is_empty() {
            summary.push(Block::Heading(ON_MEASURES.into()));
            summary.extend_from_slice(&self.on_measures);
            page.push(Block::Title(ON_MEASURES.into()));
            page.extend(self.on_measures);
        }
        summary.extend(self.summary);
        if self.has_sweep {
            summary.extend(method::run_and_set_up_tables(study));
        }
        let caveats = method::caveats(study, &analyses.main);
        let warnings: Vec<Finding> =
            caveats.iter().filter(|caveat| caveat.is_warning()).cloned().collect();
        push_findings(&mut summary, [method::set_up(&analyses.main), warnings.clone()].concat());

        let mut method = method::section(study, &analyses.main, caveats);
        if study.families.iter().any(|family| family.sets.len() > 1) {
            summary.push(Block::Paragraph(HOW_TO_READ.into()));
            method.insert(0, Block::Paragraph(HOW_TO_READ.into()));
        }
        page.push(Block::Title("Details".into()));
        push_findings(&mut page, warnings);
        page.extend(self.details);
        page.push(Block::Folded { title: "How it was measured".into(), blocks: method });
        ReportContent {
            title,
            subtitle: introduction::subtitle(study),
            page,
            first_screen,
            rest_of_summary: summary,
            headline: self.headline,
        }
    }
}

/// The wrong answers of all that is meant to be right, in the run and in its follow-ups.
fn alarms(analyses: &RunAnalyses) -> Vec<Finding> {
    let mut alarms = Vec::new();
    for analysis in &analyses.main {
        alarms.extend(findings::alarms(analysis, ""));
    }
    for (kind, analysis) in &analyses.follow_ups {
        alarms.extend(findings::alarms(analysis, kind.folder()));
    }
    alarms
}
