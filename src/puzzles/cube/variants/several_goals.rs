//! Refuses what the search of permutation puzzles would get wrong for a target with several goals.
//!
//! A target has several goals if cubes that match it differ in stickers that matter. For example,
//! one `U` on an edge leaves open where the other three edges of U are. Counts and random walks
//! start from one goal, so they miss the positions that lie near the others.

use anyhow::{Result, bail, ensure};

use crate::domain::Domain;
use crate::domain::generator::{Generator, Generators, Oracle};
use crate::domain::recipe::{Flag, Recipe, UNIFORM_DEPTH};

const CAUSE: &str = "the cubes that match this target differ in stickers that matter";

pub fn restrict(search: &mut Domain) {
    search.generators = Box::leak(Box::new(FromOneGoal(search.generators)));
    search.count = Some(&|_, _, _| bail!("{CAUSE}, so its positions cannot be counted"));
}

struct FromOneGoal(&'static dyn Generators);

impl Generators for FromOneGoal {
    fn help(&self) -> &'static str {
        self.0.help()
    }

    fn flags(&self) -> &'static [Flag] {
        self.0.flags()
    }

    fn open(&self, recipe: &Recipe, depth: u32, oracle: Oracle) -> Result<Box<dyn Generator>> {
        ensure!(!recipe.is_on(&UNIFORM_DEPTH), "{CAUSE}, so --uniform does not work; try --random");
        let generator = self.0.open(recipe, depth, oracle)?;
        // Only depth 0 is listed, and the list has one goal.
        ensure!(generator.population().is_none(), "{CAUSE}, so the least --depth is 1");
        Ok(generator)
    }

    fn biases(&self, _: &Recipe) -> Vec<&'static str> {
        vec![
            "Several different positions match the target, and every row is made from the same one \
             of them. A `--random` position is drawn uniformly from all that the moves can make of \
             it. Any other ends a random walk from it that goes one move deeper wherever it can, \
             which is not uniform. A `depth` is the distance to the nearest position that matches.",
        ]
    }
}
