//! Finds the puzzle that a user or a file asks for. Puzzles from definitions, further puzzles that
//! have a name, and variants are opened on first use, and then kept until the process ends.

use std::path::Path;
use std::sync::{Mutex, MutexGuard, PoisonError};

use anyhow::{Context, Result, anyhow, bail, ensure};

use super::definition::Domain;
use super::definition_file::{self, DefinitionFile};
use super::variant::VariantRequest;
use crate::input::text::read_small_text;
use crate::progress::warn;
use crate::records::variant::StoredVariant;
use crate::wording::quoted;

/// The functions that open puzzles which are not registered.
#[derive(Clone)]
pub struct Openers {
    /// The names that [`named`](Self::named) knows. Of a family of names, this lists examples.
    pub names: Vec<&'static str>,
    /// Those of the names that a list may be of without saying so, as its positions show it.
    pub guessable: &'static [&'static str],
    /// The small puzzles that an audit of everything also tries: a name, a metric, moves and a
    /// target, of which the last three may be empty.
    pub audit_samples: &'static [[&'static str; 4]],
    /// Takes a name in small letters and a metric, which is empty for the default. Returns `None`
    /// for an unknown name.
    pub named: fn(&str, &str) -> Option<Result<Domain>>,
    /// Takes the puzzle's name, the file's extension, its text, a metric and a variant.
    pub definition: fn(&str, &str, &str, &str, VariantRequest) -> Result<Domain>,
}

impl Default for Openers {
    fn default() -> Self {
        Self {
            names: Vec::new(),
            guessable: &[],
            audit_samples: &[],
            named: |_, _| None,
            definition: |_, _, _, _, _| {
                bail!("only a program from `Lab::standard` reads definitions")
            },
        }
    }
}

/// What was asked for: a name, a metric and a variant, in any spelling.
type Key = (String, String, StoredVariant);

/// Everything that has been opened so far.
#[derive(Default)]
struct Opened {
    domains: Vec<(Key, &'static Domain)>,
    files: Vec<DefinitionFile>,
}

#[derive(Default)]
pub struct OnDemand {
    pub openers: Openers,
    opened: Mutex<Opened>,
}

impl OnDemand {
    fn opened(&self) -> MutexGuard<'_, Opened> {
        self.opened.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn recall(&self, key: &Key) -> Option<&'static Domain> {
        self.opened().domains.iter().find(|(known, _)| known == key).map(|&(_, domain)| domain)
    }

    /// Keeps a new domain, or returns an equal one that is already kept, so that they share tables.
    fn keep(&self, key: Key, domain: Domain) -> &'static Domain {
        let domains = &mut self.opened().domains;
        let equal = domains.iter().map(|&(_, known)| known).find(|known| **known == domain);
        let domain = equal.unwrap_or_else(|| Box::leak(Box::new(domain)));
        domains.push((key, domain));
        domain
    }

    /// From now on, returns this domain wherever an equal one is asked for.
    pub fn replace(&self, changed: Domain) {
        let changed = &*Box::leak(Box::new(changed));
        for (_, known) in self.opened().domains.iter_mut().filter(|(_, known)| *known == changed) {
            *known = changed;
        }
    }

    /// Opens a puzzle by its name. Returns `None` for an unknown one.
    pub fn named(&self, name: &str, metric: &str) -> Option<Result<&'static Domain>> {
        let key = (name.to_ascii_lowercase(), metric.to_ascii_lowercase(), Default::default());
        if let Some(domain) = self.recall(&key) {
            return Some(Ok(domain));
        }
        Some((self.openers.named)(&key.0, &key.1)?.map(|domain| self.keep(key, domain)))
    }

    fn keep_file(&self, name: String, text: String) -> DefinitionFile {
        let files = &mut self.opened().files;
        files.iter().find(|file| file.name == name).cloned().unwrap_or_else(|| {
            let file = DefinitionFile { name, text: text.leak() };
            files.push(file.clone());
            file
        })
    }

    /// Reads a user's definition.
    pub fn read_file(&self, path: &Path) -> Result<DefinitionFile> {
        let (name, text) = definition_file::read(path)?;
        Ok(self.keep_file(name, text))
    }

    /// Reads the copy of a definition that lies in `folder`. Without a folder, it must be a
    /// definition that this process has read.
    pub fn read_copy(&self, name: &str, folder: Option<&Path>) -> Result<DefinitionFile> {
        let Some(folder) = folder else {
            let known = self.opened().files.iter().find(|file| file.name == name).cloned();
            return known.with_context(|| format!("the definition {} is missing", quoted(name)));
        };
        Ok(self.keep_file(name.to_owned(), definition_file::read_copy(folder, name)?))
    }

    /// Opens a definition, whose `path` is for messages. The moves are chosen here already, since all
    /// the file's moves together may be more than a puzzle can have.
    pub fn defined(
        &self,
        file: DefinitionFile,
        path: &Path,
        metric: &str,
        moves: Option<&str>,
    ) -> Result<&'static Domain> {
        let asked = StoredVariant { moves: moves.unwrap_or_default().into(), ..Default::default() };
        let key = (file.name.clone(), metric.to_ascii_lowercase(), asked);
        if let Some(domain) = self.recall(&key) {
            return Ok(domain);
        }
        let open = self.openers.definition;
        let request = VariantRequest { moves, target: None };
        let opened = open(file.puzzle_name(), file.extension(), file.text, &key.1, request);
        let mut domain = opened.map_err(|cause| {
            let cause = format!("{cause:#}");
            let separator = if cause.starts_with("line ") { "," } else { ":" };
            anyhow!("{}{separator} {cause}", path.display())
        })?;
        domain.variant.definition = Some(file);
        Ok(self.keep(key, domain))
    }

    /// Returns the variant of `puzzle` with these moves and this target, which is a text.
    pub fn varied<'a>(&self, puzzle: &'a Domain, request: VariantRequest) -> Result<&'a Domain> {
        let VariantRequest { moves, target } = request;
        if moves.is_none() && target.is_none() {
            return Ok(puzzle);
        }
        for (flag, value) in [("--moves", moves), ("--target", target)] {
            ensure!(value.is_none_or(|value| !value.trim().is_empty()), "{flag} is empty");
        }
        let own = puzzle.variant.stored();
        let asked = StoredVariant {
            moves: moves.map_or(own.moves, str::to_owned),
            target: target.map_or(own.target, str::to_owned),
            ..own
        };
        let key = (puzzle.name.to_owned(), puzzle.metric.unwrap_or_default().to_owned(), asked);
        let variant = match self.recall(&key) {
            Some(variant) => variant,
            None => {
                let refusal = || format!("{} takes neither --moves nor --target", puzzle.name);
                let mut variant = puzzle.vary.with_context(refusal)?(request)?;
                variant.variant.definition = puzzle.variant.definition.clone();
                if puzzle.has_user_code && !variant.has_user_code && variant != *puzzle {
                    warn(format_args!(
                        "what this program adds to {} does not apply to other moves or targets",
                        puzzle.name
                    ));
                }
                self.keep(key, variant)
            }
        };
        Ok(if variant == puzzle { puzzle } else { variant })
    }

    /// Like [`varied`](Self::varied), but the target may also be the path of a file. A text that is
    /// both, such as `spiral`, is taken as the target itself.
    pub fn varied_by_user<'a>(
        &self,
        puzzle: &'a Domain,
        request: VariantRequest,
    ) -> Result<&'a Domain> {
        let cause = match self.varied(puzzle, request) {
            Ok(variant) => return Ok(variant),
            Err(cause) => cause,
        };
        let path = Path::new(request.target.unwrap_or_default());
        let is_word = |text: &str| text.bytes().all(|byte| byte.is_ascii_alphabetic());
        let has_extension = path.extension().and_then(|text| text.to_str()).is_some_and(is_word);
        if puzzle.vary.is_none() || !(path.exists() || has_extension) {
            return Err(cause);
        }
        let text = read_small_text(path, definition_file::MOST_BYTES, "a target")?;
        self.varied(puzzle, VariantRequest { target: Some(&text), ..request })
            .with_context(|| format!("with the target in {}", path.display()))
    }
}
