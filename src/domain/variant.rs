//! What tells a puzzle apart from others of its name and metric: the file that defines it, the moves
//! that may be played, and the position to reach.

use anyhow::Result;

use super::definition::Domain;

/// All fields are empty for a built-in puzzle with all its moves and its usual goal.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Variant {
    pub definition: Option<DefinitionFile>,
    /// The value of `--moves`, in one spelling for all that mean the same.
    pub moves: String,
    /// The value of `--target` as one line, in one spelling for all that mean the same.
    pub target: String,
}

/// The file that defines a puzzle, as it is stored beside a dataset.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DefinitionFile {
    /// The puzzle's name, a hash of what the file defines, and the extension of its format, as in
    /// `megaminx.3fa9c1d2e4b57a60.tws`.
    pub name: String,
    pub text: &'static str,
}

/// The moves and the target that a user asks for. `None` keeps the puzzle's own.
#[derive(Clone, Copy, Default)]
pub struct VariantRequest<'a> {
    /// Names of moves, separated by commas or spaces.
    pub moves: Option<&'a str>,
    /// The text of the target, or of the file that holds it.
    pub target: Option<&'a str>,
}

/// Makes a variant of a puzzle. If the request changes nothing, the result's [`Variant`] equals the
/// puzzle's own, and the caller should go on using the puzzle.
pub type Vary = &'static (dyn Fn(VariantRequest) -> Result<Domain> + Send + Sync);
