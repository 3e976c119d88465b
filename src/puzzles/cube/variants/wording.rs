//! States a cube's own target and moves in prompts and dataset cards.

use super::model::VariantModel;
use super::target::Target;
use crate::puzzles::cube::explanation::{Task, stickers_by_face};
use crate::puzzles::cube::moves::NAMES;

fn allowed_moves(model: &VariantModel) -> Option<String> {
    let names = Vec::from_iter(model.allowed.map(|turn| NAMES[usize::from(turn)]));
    (model.allowed != model.metric.moves()).then(|| names.join(" "))
}

pub fn task(model: &VariantModel) -> Task {
    let mut task = Task::usual();
    if let Some(moves) = allowed_moves(model) {
        task.conditions += &format!("You may play only these moves: {moves}\n\n");
    }
    if model.target != Target::SOLVED {
        task.request = "Bring this Rubik's cube to a target.";
        task.goal = if model.target.colors.is_whole() {
            "The cube counts as solved when it shows the target that is given below."
        } else {
            "The cube counts as solved when it shows the target that is given below. In the \
             target, ? stands for any color. In the cube, it is a sticker whose color does not \
             matter."
        };
        task.conditions += &format!(
            "The target, with its faces in the order U, R, F, D, L, B:\n\n{}\n\nNow the cube. ",
            stickers_by_face(&model.target.colors)
        );
    }
    task
}

/// The sentences that follow the plain cube's notation on a dataset's card.
pub fn card(model: &VariantModel) -> String {
    let mut text = String::new();
    if model.target != Target::SOLVED {
        text += &format!(" A cube counts as solved when it shows `{}`.", model.target.spelling());
    }
    if !model.target.colors.is_whole() {
        text += " There `?` stands for any color. In a state, it is a sticker whose color does not \
                 matter.";
    }
    if let Some(moves) = allowed_moves(model) {
        text += &format!(" A solution may use only the moves `{moves}`.");
    }
    text
}
