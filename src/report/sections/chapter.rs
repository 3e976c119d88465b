//! A chapter of the report, which holds the tables and plots of one analysis. The summary gets
//! short versions of its main tables.

use super::phrases::name;
use super::{findings, growth, instances, quality, searches, sets, shapley, sweeps, worth};
use crate::parallel;
use crate::records::probes::Probes;
use crate::report::analysis::Analysis;
use crate::report::document::{Block, Finding};
use crate::report::plot::Palette;
use crate::report::prose::printable;
use crate::wording::counted;

const SMALL_PRINT: &str = "Under each ratio stand its 95% interval and, after Σ, the ratio of the \
    totals. Nanoseconds a node are those of the rule alone, and of the other rules without it. Cuts \
    are the rule's own, alone and among the others.";

const ON_ESTIMATES: &str = "Nothing in this part was searched. Each figure rests on estimates of whole \
    trees: every iteration up to the instance's depth, each to its end. ≈ marks them.";

pub struct Chapter {
    /// Names the puzzle, the instances and the number of sets.
    pub heading: String,
    /// The findings that the first screen leaves out. Estimates have none.
    pub findings: Vec<Finding>,
    pub summary: Vec<Block>,
    /// The blocks for the page, apart from the findings and the hardest instances.
    pub page: Vec<Block>,
    pub has_sweep: bool,
}

impl Chapter {
    pub fn new(analysis: &Analysis, probes: Option<&Probes>, palette: &Palette) -> Self {
        let is_estimated = analysis.family.is_estimated;
        let ((set_tables, worth_table), (findings, instance_plots)) = parallel::join(
            || (sets::tables(analysis), worth::table(analysis)),
            || {
                if is_estimated {
                    return (Vec::new(), Vec::new());
                }
                parallel::join(
                    || findings::others(analysis),
                    || instances::section(analysis, palette),
                )
            },
        );
        let sweep_table = sweeps::table(analysis);
        let quality_table = quality::table(analysis);
        let has_sweep = sweep_table.is_some();

        // The summary skips the deep tier's table of sets. Those sets are the removals, which the
        // table of the rules' worth shows.
        let summary_tables = if searches::differ(analysis) {
            // The table of the searches says what the others would.
            vec![worth_table.as_ref().filter(|_| !has_sweep)]
        } else if has_sweep {
            vec![sweep_table.as_ref(), quality_table.as_ref()]
        } else {
            vec![set_tables.first(), worth_table.as_ref(), quality_table.as_ref()]
        };
        let summary =
            summary_tables.into_iter().flatten().map(|table| Block::Table(table.brief())).collect();

        let mut page = vec![Block::Paragraph(heading(analysis) + ".")];
        if is_estimated {
            page.push(Block::Paragraph(ON_ESTIMATES.into()));
        }
        if let Some(table) = sweep_table {
            page.extend(sweeps::section(analysis, table));
        }
        if let Some(table) = quality_table {
            page.extend(quality::section(analysis, table));
        }
        page.extend(shapley::section(analysis));
        if let Some(table) = worth_table {
            page.push(Block::Heading("Each rule alone, and removed".into()));
            page.push(Block::Figure(worth::figure(analysis)));
            page.push(Block::Table(table));
            if !is_estimated {
                page.push(Block::Paragraph(SMALL_PRINT.into()));
            }
            if let Some(table) = worth::sharing_table(analysis) {
                page.push(Block::Table(table));
            }
            page.extend(worth::by_depth(analysis).into_iter().map(Block::Table));
        }
        page.push(Block::Heading("The sets".into()));
        page.extend(set_tables.into_iter().map(Block::Table));
        if let Some(table) = sets::cuts_table(analysis) {
            page.push(Block::Table(table));
        }
        page.extend(growth::section(
            analysis,
            probes.map_or(&[], |probes| &probes.growth),
            palette,
        ));
        page.extend(instance_plots);
        Self { heading: heading(analysis), findings, summary, page, has_sweep }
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
