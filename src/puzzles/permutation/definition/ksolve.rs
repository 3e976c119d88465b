//! Reads the format of ksolve and twsearch: definitions, and the blocks that hold one position.

use std::ops::Range;

use anyhow::{Context, Result, anyhow, bail, ensure};

use super::contents::{Definition, DerivedMove, Draft};
use super::permutation::Permutation;
use super::pieces::{Pattern, Piece, PieceSet, count_stickers, number};
use crate::wording::{quoted, unknown_name};

const COMMANDS: [&str; 8] = [
    "Name",
    "Set",
    "Solved",
    "StartState",
    "Move",
    "MoveTransformation",
    "MoveSequence",
    "MoveAlias",
];

/// Commands that change which sequences are solutions, so that skipping one would be wrong.
const UNSUPPORTED: [&str; 7] =
    ["Illegal", "Ignore", "Block", "ForbiddenPairs", "ForbiddenGroups", "MoveLimits", "CPOS"];

const POSITION_COMMANDS: [&str; 5] =
    ["Scramble", "ScrambleState", "ScrambleAlg", "Solved", "StartState"];

/// A line that has words, without its comment.
struct Line<'a> {
    number: usize,
    words: Vec<&'a str>,
}

impl Line<'_> {
    /// Puts the line's number before an error.
    fn locate<T>(&self, result: Result<T>) -> Result<T> {
        result.map_err(|cause| anyhow!("line {}: {cause:#}", self.number))
    }

    fn command(&self, known: &[&'static str]) -> Option<&'static str> {
        known.iter().copied().find(|command| command.eq_ignore_ascii_case(self.words[0]))
    }

    fn is_end(&self) -> bool {
        self.words.len() == 1 && self.command(&["End"]).is_some()
    }

    fn is_numbers(&self) -> bool {
        self.words[0].starts_with(|c: char| c.is_ascii_digit() || c == '?' || c == '-')
    }

    fn numbers(&self) -> Result<Vec<usize>> {
        self.words.iter().map(|word| number(word)).collect()
    }
}

type Lines<'a> = std::iter::Peekable<std::vec::IntoIter<Line<'a>>>;

fn lines(text: &str) -> Lines<'_> {
    let separator = if text.contains('\n') { '\n' } else { '\r' };
    let lines = text.split(separator).zip(1..).map(|(line, number)| {
        let words = line.split_whitespace().take_while(|word| !word.starts_with('#'));
        Line { number, words: words.collect() }
    });
    Vec::from_iter(lines.filter(|line| !line.words.is_empty())).into_iter().peekable()
}

/// What a block says about one set.
struct Chunk<'a> {
    set: usize,
    pieces: Line<'a>,
    twists: Option<Line<'a>>,
}

/// Reads from the line after `opening` up to `End`.
fn read_block<'a>(
    sets: &[PieceSet],
    opening: &Line,
    lines: &mut Lines<'a>,
) -> Result<Vec<Chunk<'a>>> {
    let mut chunks: Vec<Chunk> = Vec::new();
    while let Some(line) = lines.next() {
        if line.is_end() {
            return Ok(chunks);
        }
        let name = line.words[0];
        if line.is_numbers() {
            bail!("line {}: expected the name of a set or `End`, not numbers", line.number);
        }
        let is_set = sets.iter().any(|set| set.name == name);
        if !is_set && line.command(&COMMANDS).or(line.command(&POSITION_COMMANDS)).is_some() {
            break;
        }
        let set = line.locate(PieceSet::find(sets, name))?;
        let at = line.number;
        ensure!(line.words.len() == 1, "line {at}: the name {name} must be alone on its line");
        ensure!(chunks.iter().all(|chunk| chunk.set != set), "line {at}: {name} is listed twice");
        let pieces = (lines.next_if(Line::is_numbers))
            .with_context(|| format!("line {at}: {name} must be followed by a line of numbers"))?;
        let twists = lines.next_if(Line::is_numbers);
        for line in [&pieces].into_iter().chain(&twists) {
            line.locate(sets[set].check_length(line.words.len()))?;
        }
        chunks.push(Chunk { set, pieces, twists });
    }
    bail!("line {}: this `{}` has no `End`", opening.number, opening.words[0])
}

/// Replaces the sets of `pattern` that a block lists. Its pieces are numbered from `first`.
fn pattern(
    sets: &[PieceSet],
    mut pattern: Pattern,
    block: &[Chunk],
    first: usize,
) -> Result<Pattern> {
    for Chunk { set: index, pieces, twists } in block {
        let set = &sets[*index];
        let mut read = set.distinct_pieces();
        for (piece, word) in read.iter_mut().zip(&pieces.words) {
            piece.label = pieces.locate(number(word).and_then(|label| set.label(label, first)))?;
        }
        if let Some(twists) = twists {
            for (piece, &word) in read.iter_mut().zip(&twists.words) {
                if word == "?" {
                    *piece = Piece { modulus: 1, ..*piece };
                } else {
                    piece.twist = twists.locate(number(word).and_then(|twist| set.twist(twist)))?;
                }
            }
            twists.locate(set.check_moduli(&read, first))?;
        }
        pattern[*index] = read;
    }
    Ok(pattern)
}

/// A `Move` counts slots from 1, and lists each twist at the slot that its piece leaves. A
/// `MoveTransformation` counts from 0, and lists it at the slot where the piece arrives.
fn permutation(sets: &[PieceSet], block: &[Chunk], is_transformation: bool) -> Result<Permutation> {
    let mut permutation = Permutation::identity(count_stickers(sets));
    for Chunk { set, pieces, twists } in block {
        let set = &sets[*set];
        let first = if is_transformation { 0 } else { 1 };
        let sources =
            pieces.locate(pieces.numbers().and_then(|slots| set.sources(&slots, first)))?;
        let twists: Vec<u16> = match twists {
            Some(line) => line.locate(
                line.words.iter().map(|word| set.twist(number(word)?)).collect::<Result<_>>(),
            )?,
            None => vec![0; sources.len()],
        };
        for (slot, &source) in sources.iter().enumerate() {
            let twist = twists[if is_transformation { slot } else { source }];
            set.set_step(&mut permutation, slot, source, twist);
        }
    }
    Ok(permutation)
}

fn unknown_command(line: &Line, known: &[&str]) -> anyhow::Error {
    match line.command(&UNSUPPORTED) {
        Some(command) => anyhow!("line {}: `{command}` is not supported", line.number),
        None => {
            let cause = unknown_name("command", line.words[0], known.iter().copied());
            anyhow!("line {}: {cause}", line.number)
        }
    }
}

pub fn read_definition(text: &str) -> Result<Definition> {
    let mut lines = lines(text);
    let mut sets = Vec::new();
    let mut solved = None;
    let mut draft = Draft::default();
    let mut at = 1;
    while let Some(line) = lines.next() {
        at = line.number;
        let command = line.command(&COMMANDS).ok_or_else(|| unknown_command(&line, &COMMANDS))?;
        let is_move = command.starts_with("Move");
        ensure!(
            command == "Name" || is_move == solved.is_some(),
            "line {at}: `{command}` is out of place; the sets come first, then one `Solved`, then \
             the moves"
        );
        match (command, &line.words[1..]) {
            ("Name", _) => {}
            ("Set", &[name, pieces, orientations]) => {
                let pieces = line.locate(number(pieces))?;
                let orientations = line.locate(number(orientations))?;
                line.locate(PieceSet::add(&mut sets, name, pieces, orientations))?;
            }
            ("Solved" | "StartState", []) => {
                ensure!(!sets.is_empty(), "line {at}: `{command}` needs a `Set` before it");
                let block = read_block(&sets, &line, &mut lines)?;
                let distinct = sets.iter().map(PieceSet::distinct_pieces).collect();
                solved = Some(pattern(&sets, distinct, &block, usize::from(command == "Solved"))?);
            }
            ("Move" | "MoveTransformation", &[name]) => {
                let block = read_block(&sets, &line, &mut lines)?;
                line.locate(draft.add(name, permutation(&sets, &block, command != "Move")?))?;
            }
            ("MoveSequence", [name, _, ..]) | ("MoveAlias", [name, _]) => {
                line.locate(draft.derive(DerivedMove {
                    line: at,
                    name: (*name).to_owned(),
                    sequence: line.words[2..].join(" "),
                    is_alias: command == "MoveAlias",
                }))?;
            }
            _ => {
                let arguments = match command {
                    "Set" => " NAME PIECES ORIENTATIONS",
                    "MoveSequence" => " NAME MOVES...",
                    "MoveAlias" => " NAME MOVE",
                    _ if is_move => " NAME",
                    _ => "",
                };
                let found = quoted(line.words.join(" "));
                bail!("line {at}: expected `{command}{arguments}`, not {found}");
            }
        }
    }
    let solved = solved.with_context(|| format!("line {at}: the file ends without `Solved`"))?;
    let definition = draft.finish(sets, solved)?;
    ensure!(!definition.moves.is_empty(), "line {at}: the file ends without a `Move`");
    Ok(definition)
}

/// What a block gives for a position.
pub enum Block {
    Pattern(Pattern),
    Scramble(String),
}

/// Whether the text starts as a definition or the block of a position does.
pub fn is_block(text: &str) -> bool {
    let mut lines = text.split(['\n', '\r']).filter_map(|line| line.split_whitespace().next());
    let first = lines.find(|word| !word.starts_with('#')).unwrap_or_default();
    let mut commands = POSITION_COMMANDS.iter().chain(&["Name", "Set", "CPOS"]);
    commands.any(|command| command.eq_ignore_ascii_case(first))
}

/// The lines of each block in a file of scrambles, counted from 0.
pub fn blocks(text: &str) -> Vec<Range<usize>> {
    let mut lines = lines(text);
    let mut blocks = Vec::new();
    while let Some(first) = lines.next() {
        let mut end = first.number;
        for line in lines.by_ref() {
            end = line.number;
            if line.is_end() {
                break;
            }
        }
        blocks.push(first.number - 1..end);
    }
    blocks
}

/// Reads a file that holds one position, or the `Solved` of a whole definition. A set that the
/// block leaves out is solved.
pub fn read_position(definition: &Definition, text: &str) -> Result<Block> {
    let sets = &definition.sets;
    let mut lines = lines(text);
    while lines.next_if(|line| line.command(&["Name", "Set"]).is_some()).is_some() {}
    let opening = lines.next().context("there is no block such as `Scramble` or `Solved`")?;
    let command = (opening.command(&POSITION_COMMANDS))
        .ok_or_else(|| unknown_command(&opening, &POSITION_COMMANDS))?;
    let block = if command == "ScrambleAlg" {
        let mut moves = String::new();
        while let Some(line) = lines.next_if(|line| !line.is_end()) {
            moves += &(line.words.join(" ") + "\n");
        }
        ensure!(lines.next().is_some(), "line {}: this `{command}` has no `End`", opening.number);
        Block::Scramble(moves)
    } else {
        let block = read_block(sets, &opening, &mut lines)?;
        let first = usize::from(matches!(command, "Scramble" | "Solved"));
        Block::Pattern(pattern(sets, definition.solved.clone(), &block, first)?)
    };
    match lines.next() {
        Some(line) if line.command(&POSITION_COMMANDS).is_some() => {
            bail!("line {}: a second position starts here, but only one is expected", line.number)
        }
        Some(line) if line.command(&COMMANDS).is_none() => Err(unknown_command(&line, &COMMANDS)),
        _ => Ok(block),
    }
}
