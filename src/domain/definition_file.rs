//! The file that defines a puzzle. A copy of it, named `NAME.HASH.ext`, is kept beside everything
//! that is written about the puzzle, so that a moved dataset still opens and a changed definition is
//! never taken for the old one.

use std::ffi::OsStr;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use sha2::{Digest, Sha256};

use crate::input::text::read_small_text;
use crate::store::file;
use crate::wording::quoted;

const EXTENSIONS: [&str; 3] = ["tws", "def", "json"];
/// The definition of a 20×20×20 cube has less than a tenth of this.
pub const MOST_BYTES: u64 = 4 << 20;
const HASH_DIGITS: usize = 16;
/// A longer name is cut, since it becomes part of ids and of the names of files.
const LONGEST_NAME: usize = 40;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DefinitionFile {
    /// The puzzle's name, a hash of the text, and the extension of its format, as in
    /// `megaminx.3fa9c1d2e4b57a60.tws`.
    pub name: String,
    /// The text as UTF-8 with `\n` line ends, so that converting those does not change the hash.
    pub text: &'static str,
}

/// The extension in small letters, if it is that of a definition.
fn extension(path: &Path) -> Option<&'static str> {
    let found = path.extension()?;
    EXTENSIONS.into_iter().find(|known| found.eq_ignore_ascii_case(known))
}

/// Whether a word that names a puzzle is the path of a definition. No other name has a dot.
pub fn is_path(word: &str) -> bool {
    extension(word.as_ref()).is_some()
}

/// The file's stem, without an ending that only tells the format or the hash. A character that ids,
/// file names or CSV would have to escape becomes `_`.
fn puzzle_name(path: &Path) -> String {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let is_ending = |ending: &str| {
        ["kpuzzle", "def"].iter().any(|known| ending.eq_ignore_ascii_case(known))
            || ending.len() == HASH_DIGITS && ending.bytes().all(|byte| byte.is_ascii_hexdigit())
    };
    let split = stem.rsplit_once('.').filter(|(_, ending)| is_ending(ending));
    let stem = split.map_or(&*stem, |(start, _)| start);
    let symbols = stem.chars().skip_while(|symbol| !symbol.is_alphanumeric()).take(LONGEST_NAME);
    let safe = |symbol: char| if symbol.is_alphanumeric() || symbol == '-' { symbol } else { '_' };
    let name = String::from_iter(symbols.map(safe));
    if name.is_empty() { "puzzle".to_owned() } else { name }
}

/// Reads a definition, and returns the name for its copies and its text.
pub fn read(path: &Path) -> Result<(String, String)> {
    let extension = extension(path)
        .with_context(|| format!("{} is not a .tws, .def or .json file", path.display()))?;
    let text = read_small_text(path, MOST_BYTES, "a definition")?;
    let hash = hex::encode(&Sha256::digest(&text)[..HASH_DIGITS / 2]);
    Ok((format!("{}.{hash}.{extension}", puzzle_name(path)), text))
}

/// Reads the copy of this name in `folder`. Fails unless its text still has the hash in its name.
pub fn read_copy(folder: &Path, name: &str) -> Result<String> {
    let is_file_name = Path::new(name).file_name() == Some(OsStr::new(name));
    ensure!(
        is_file_name && is_path(name) && name.split('.').count() == 3,
        "{} is not the name of a stored definition, which has the form NAME.HASH.tws; `label \
         --puzzle FILE` makes a dataset for a definition",
        quoted(name)
    );
    let path = folder.join(name);
    ensure!(
        path.exists(),
        "the puzzle's definition {} is missing; it was written beside this file, and must be \
         moved or copied with it",
        path.display()
    );
    let (found, text) = read(&path)?;
    ensure!(
        found == name,
        "the puzzle's definition {} has been changed since it was written; restore it, or use \
         `label --puzzle FILE` to prove the depths for the new definition",
        path.display()
    );
    Ok(text)
}

impl DefinitionFile {
    pub fn puzzle_name(&self) -> &str {
        self.name.split('.').next().unwrap_or_default()
    }

    pub fn extension(&self) -> &str {
        self.name.rsplit('.').next().unwrap_or_default()
    }

    /// Writes the copy into `folder`, unless it is there. An edited copy is the user's work, so it
    /// is an error and is not replaced.
    pub fn write_copy(&self, folder: &Path) -> Result<()> {
        let path = folder.join(&self.name);
        // A power cut can leave an empty file.
        if path.metadata().is_ok_and(|file| file.len() > 0) {
            ensure!(
                read_copy(folder, &self.name).is_ok(),
                "{} has been changed since prunelab wrote it; move or delete it",
                path.display()
            );
            return Ok(());
        }
        file::write_shared(&path, self.text.as_bytes())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stem_becomes_a_name_that_its_copy_keeps() {
        for (file, name) in [
            ("a/3x3x3.tws", "3x3x3"),
            ("Foo.kpuzzle.json", "Foo"),
            ("3x3x3-Reid.def.JSON", "3x3x3-Reid"),
            ("my cube, v1.2.def", "my_cube__v1_2"),
            ("=würfel.tws", "würfel"),
            ("+.tws", "puzzle"),
        ] {
            assert!(is_path(file));
            assert_eq!(puzzle_name(file.as_ref()), name);
            assert_eq!(puzzle_name(format!("{name}.0123456789abcdef.tws").as_ref()), name);
        }
    }
}
