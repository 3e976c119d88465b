//! What tells a puzzle apart from others of its name and metric: the file that defines it, the moves
//! that may be played, and the position to reach.

pub use super::definition_file::DefinitionFile;
use crate::records::variant::StoredVariant;

/// All fields are empty for a built-in puzzle with all its moves and its usual goal.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Variant {
    /// The registry sets this.
    pub definition: Option<DefinitionFile>,
    /// The value of `--moves`, in one spelling for all that mean the same.
    pub moves: String,
    /// The value of `--target` as one line, in one spelling for all that mean the same.
    pub target: String,
}

impl Variant {
    pub fn is_plain(&self) -> bool {
        self.definition.is_none() && self.moves.is_empty() && self.target.is_empty()
    }

    pub fn stored(&self) -> StoredVariant {
        StoredVariant {
            definition: self.definition.as_ref().map(|file| file.name.clone()).unwrap_or_default(),
            moves: self.moves.clone(),
            target: self.target.clone(),
        }
    }
}

/// The moves and the target that a user asks for. `None` keeps the puzzle's own.
#[derive(Clone, Copy, Default)]
pub struct VariantRequest<'a> {
    /// Names of moves, separated by commas or spaces.
    pub moves: Option<&'a str>,
    /// The text of the target, or of the file that holds it.
    pub target: Option<&'a str>,
}

impl<'a> VariantRequest<'a> {
    pub fn of(stored: &'a StoredVariant) -> Self {
        let given = |text: &'a str| Some(text).filter(|text| !text.is_empty());
        Self { moves: given(&stored.moves), target: given(&stored.target) }
    }
}
