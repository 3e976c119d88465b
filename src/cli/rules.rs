use anyhow::Result;
use clap::Args;

use super::status::Status;
use super::terminal::print;
use super::values;
use crate::puzzles::{PUZZLES, Puzzle};
use crate::search::Rule;

#[derive(Args)]
pub struct Rules {
    /// Only this puzzle's rules
    #[arg(value_parser = values::puzzle_names())]
    puzzle: Option<String>,
    /// Also say why each rule is sound
    #[arg(long)]
    why: bool,
}

impl Rules {
    pub fn execute(self) -> Result<Status> {
        let mut puzzles = PUZZLES.to_vec();
        puzzles.dedup_by_key(|puzzle| puzzle.name());
        puzzles.retain(|puzzle| self.puzzle.as_ref().is_none_or(|name| name == puzzle.name()));
        let section = |&puzzle: &&dyn Puzzle| {
            let entries: String =
                puzzle.rules().iter().map(|rule| self.entry(puzzle, rule)).collect();
            format!(
                "Rules of {}, in the order in which the search asks them:\n{entries}",
                puzzle.name()
            )
        };
        print(puzzles.iter().map(section).collect::<Vec<_>>().join("\n"))?;
        Ok(Status::Done)
    }

    fn entry(&self, puzzle: &dyn Puzzle, rule: &Rule) -> String {
        let guarantees = puzzle
            .goals()
            .iter()
            .map(|&goal| format!("{}: {}", goal.name(), rule.guarantee(goal).name()));
        let facts: Vec<String> =
            guarantees.chain(rule.only_in.map(|metric| format!("{metric} only"))).collect();
        let indent = " ".repeat(17);
        let wrapped = |text: &str| {
            textwrap::fill(
                text,
                textwrap::Options::new(96).initial_indent(&indent).subsequent_indent(&indent),
            ) + "\n"
        };
        let reason =
            if self.why { wrapped(&format!("Why: {}", rule.reason)) } else { String::new() };
        format!("  {:<15}{}\n{}{reason}", rule.name, facts.join("; "), wrapped(rule.help))
    }
}
