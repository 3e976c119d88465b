//! Reads the JSON formats of cubing.js: a KPuzzle, which is a definition, and a KPattern, which is a
//! position.

use std::fmt;

use anyhow::{Result, anyhow};
use serde::de::{Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

use super::contents::{Definition, DerivedMove, Draft};
use super::permutation::Permutation;
use super::pieces::{Pattern, Piece, PieceSet, count_stickers, number};
use crate::wording::{quoted, unknown_name};

/// A JSON value as a slice of its file, from which an error takes its line.
#[derive(Clone, Copy)]
struct JsonValue<'a> {
    file: &'a str,
    text: &'a str,
}

/// Collects an object's members in the order of the file, which is the move order.
struct Members;

impl<'a> Visitor<'a> for Members {
    type Value = Vec<(String, &'a RawValue)>;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("an object")
    }

    fn visit_map<A: MapAccess<'a>>(self, mut map: A) -> Result<Self::Value, A::Error> {
        std::iter::from_fn(|| map.next_entry().transpose()).collect()
    }
}

impl<'a> JsonValue<'a> {
    fn root(file: &'a str) -> Result<Self> {
        match serde_json::from_str::<&RawValue>(file) {
            Ok(root) => Ok(Self { file, text: root.get() }),
            Err(error) => {
                let message = error.to_string();
                let cause = message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause);
                Err(anyhow!("line {}: this is not valid JSON: {cause}", error.line()))
            }
        }
    }

    fn line(self) -> usize {
        let offset = self.text.as_ptr().addr() - self.file.as_ptr().addr();
        self.file[..offset].matches('\n').count() + 1
    }

    fn error(self, cause: impl fmt::Display) -> anyhow::Error {
        anyhow!("line {}: {cause:#}", self.line())
    }

    fn locate<T>(self, result: Result<T>) -> Result<T> {
        result.map_err(|cause| self.error(cause))
    }

    fn expected(self, kind: &str) -> anyhow::Error {
        let start = self.text.lines().next().unwrap_or_default();
        self.error(format!("expected {kind}, not {}", quoted(start)))
    }

    fn members(self) -> Result<Vec<(String, Self)>> {
        let members = serde_json::Deserializer::from_str(self.text).deserialize_map(Members);
        let mut seen = std::collections::HashSet::new();
        let member = |(key, value): (String, &'a RawValue)| {
            let value = Self { text: value.get(), ..self };
            if !seen.insert(key.clone()) {
                return Err(value.error(format!("the key {} occurs twice", quoted(key))));
            }
            Ok((key, value))
        };
        members.map_err(|_| self.expected("an object"))?.into_iter().map(member).collect()
    }

    fn optional(self, key: &str) -> Result<Option<Self>> {
        let mut members = self.members()?.into_iter();
        Ok(members.find(|(name, value)| name == key && value.text != "null").map(|found| found.1))
    }

    fn required(self, key: &str) -> Result<Self> {
        self.optional(key)?.ok_or_else(|| self.error(format!("this object has no `{key}`")))
    }

    /// Refuses other keys, since a misspelled optional one would silently change the puzzle.
    fn check_keys(self, known: &[&str]) -> Result<()> {
        match self.members()?.iter().find(|(key, _)| !known.contains(&key.as_str())) {
            Some((key, value)) => Err(value.error(unknown_name("key", key, known.iter().copied()))),
            None => Ok(()),
        }
    }

    /// The members of a move or a pattern. Files that were cut down from a larger puzzle still list
    /// its other sets. If none of this puzzle's is missing, those are no misspellings.
    fn without_dropped_sets(self, sets: &[PieceSet]) -> Result<Vec<(String, Self)>> {
        let mut members = self.members()?;
        let is_known = |(name, _): &(String, Self)| sets.iter().any(|set| set.name == *name);
        if members.iter().filter(|member| is_known(member)).count() == sets.len() {
            members.retain(is_known);
        }
        Ok(members)
    }

    fn items(self) -> Result<Vec<Self>> {
        let items: Vec<&RawValue> =
            serde_json::from_str(self.text).map_err(|_| self.expected("an array"))?;
        Ok(items.into_iter().map(|item| Self { text: item.get(), ..self }).collect())
    }

    fn string(self) -> Result<String> {
        serde_json::from_str(self.text).map_err(|_| self.expected("a string"))
    }

    fn number(self) -> Result<usize> {
        self.locate(number(self.text))
    }

    /// Reads an array with a number for each slot of a set, and converts each.
    fn for_slots(self, set: &PieceSet, convert: &dyn Fn(usize) -> Result<u16>) -> Result<Vec<u16>> {
        let items = self.items()?;
        self.locate(set.check_length(items.len()))?;
        items.iter().map(|item| item.locate(convert(item.number()?))).collect()
    }

    /// Reads the twists under a key. All are 0 if there is none.
    fn twists(self, key: &str, set: &PieceSet) -> Result<Vec<u16>> {
        match self.optional(key)? {
            Some(twists) => twists.for_slots(set, &|twist| set.twist(twist)),
            None => Ok(vec![0; set.orbit.pieces]),
        }
    }
}

/// Replaces the sets of `pattern` that `listed` has.
fn pattern(sets: &[PieceSet], mut pattern: Pattern, listed: JsonValue) -> Result<Pattern> {
    for (name, value) in listed.without_dropped_sets(sets)? {
        let index = value.locate(PieceSet::find(sets, &name))?;
        let set = &sets[index];
        value.check_keys(&["pieces", "orientation", "orientationMod"])?;
        let labels = value.required("pieces")?.for_slots(set, &|label| set.label(label, 0))?;
        let twists = value.twists("orientation", set)?;
        let all = set.orbit.orientations;
        let moduli = match value.optional("orientationMod")? {
            Some(moduli) => {
                moduli.for_slots(set, &|n| set.modulus(if n == 0 { all } else { n }))?
            }
            None => vec![all as u16; labels.len()],
        };
        for (slot, modulus) in moduli.into_iter().enumerate() {
            let twist = twists[slot] % modulus;
            pattern[index][slot] = Piece { label: labels[slot], twist, modulus };
        }
        value.locate(set.check_moduli(&pattern[index], 0))?;
    }
    Ok(pattern)
}

fn permutation(sets: &[PieceSet], listed: JsonValue) -> Result<Permutation> {
    let mut permutation = Permutation::identity(count_stickers(sets));
    for (name, value) in listed.without_dropped_sets(sets)? {
        let set = &sets[value.locate(PieceSet::find(sets, &name))?];
        value.check_keys(&["permutation", "orientationDelta"])?;
        let slots = value.required("permutation")?;
        let numbers: Vec<usize> =
            slots.items()?.into_iter().map(JsonValue::number).collect::<Result<_>>()?;
        slots.locate(set.check_length(numbers.len()))?;
        let sources = slots.locate(set.sources(&numbers, 0))?;
        let twists = value.twists("orientationDelta", set)?;
        for (slot, source) in sources.into_iter().enumerate() {
            set.set_step(&mut permutation, slot, source, twists[slot]);
        }
    }
    Ok(permutation)
}

pub fn read_definition(text: &str) -> Result<Definition> {
    let root = JsonValue::root(text)?;
    let orbits = (root.optional("orbits")?)
        .ok_or_else(|| root.error("this is not a KPuzzle definition: it has no `orbits`"))?;
    let mut sets = Vec::new();
    for orbit in orbits.items()? {
        let name = orbit.required("orbitName")?.string()?;
        let pieces = orbit.required("numPieces")?.number()?;
        let orientations = orbit.required("numOrientations")?.number()?;
        orbit.locate(PieceSet::add(&mut sets, &name, pieces, orientations))?;
    }
    if sets.is_empty() {
        return Err(orbits.error("`orbits` is empty"));
    }
    let distinct = sets.iter().map(PieceSet::distinct_pieces).collect();
    let solved = pattern(&sets, distinct, root.required("defaultPattern")?)?;

    let mut draft = Draft::default();
    let moves = root.required("moves")?;
    let listed = moves.members()?;
    if listed.is_empty() {
        return Err(moves.error("`moves` is empty"));
    }
    for (name, value) in listed {
        value.locate(draft.add(&name, permutation(&sets, value)?))?;
    }
    let derived = root.optional("derivedMoves")?.map(JsonValue::members).transpose()?;
    // As in cubing.js, an entry of `moves` hides a derived move of the same name.
    for (name, value) in derived.into_iter().flatten() {
        if !draft.has(&name) {
            let (line, sequence) = (value.line(), value.string()?);
            value.locate(draft.derive(DerivedMove { line, name, sequence, is_alias: false }))?;
        }
    }
    draft.finish(sets, solved)
}

/// Whether the text starts as a KPattern does, with an object under the name of a set.
pub fn is_pattern(sets: &[PieceSet], text: &str) -> bool {
    let start = String::from_iter(text.chars().filter(|symbol| !symbol.is_whitespace()).take(100));
    sets.iter().any(|set| start.starts_with(&format!("{{\"{}\":{{", set.name)))
}

/// Reads a KPattern, or the `defaultPattern` of a whole definition. A set that it leaves out is
/// solved.
pub fn read_position(definition: &Definition, text: &str) -> Result<Pattern> {
    let root = JsonValue::root(text)?;
    let listed = root.optional("defaultPattern")?.or(root.optional("patternData")?).unwrap_or(root);
    if listed.members()?.is_empty() {
        return Err(listed.error("the pattern is empty"));
    }
    pattern(&definition.sets, definition.solved.clone(), listed)
}
