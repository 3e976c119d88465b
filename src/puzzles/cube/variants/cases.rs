//! Shows the failing cases of an audit as the cubes that a user sees.

use super::model::VariantModel;
use crate::domain::State;
use crate::domain::cases::{Case, Cases, Reach};
use crate::puzzles::cube::contest::net;
use crate::random::Random;

/// The cases of a search. They lie near its goal, which is the target.
pub struct ShownAsFacelets {
    pub cases: &'static dyn Cases,
    pub model: &'static VariantModel,
}

impl Cases for ShownAsFacelets {
    fn small(&self) -> (&'static str, Vec<Case>) {
        self.cases.small()
    }

    fn draw(&self, reach: Reach, random: &mut Random) -> Option<Case> {
        self.cases.draw(reach, random)
    }

    fn core_rules(&self) -> &'static str {
        self.cases.core_rules()
    }

    fn smaller(&self, case: &Case) -> Vec<Case> {
        self.cases.smaller(case)
    }

    fn drawing(&self, state: &State) -> String {
        net(&self.model.facelets(state))
    }
}
