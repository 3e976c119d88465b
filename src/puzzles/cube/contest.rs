//! Reads and writes the input and output format of the contest problem ZOJ 2477, "Magic Cube".

use anyhow::{Context, Result, bail, ensure};

use super::moves::{face, quarter_turns};
use super::notation::state_from_symbols;
use super::reference::Stickers;
use crate::domain::State;
use crate::domain::contest::{Contest, Garbled, JudgeCase, Problem, numbers};
use crate::domain::recipe::Recipe;
use crate::search::Move;
use crate::wording::quoted;

const LIMIT: u32 = 5;
const SUBMISSION: &str =
    concat!(include_str!("package/cube.h"), include_str!("package/submission.cpp"));
const WRONG_SUBMISSION: &str = concat!(
    "#define ASSUMES_THE_COLORS\n",
    include_str!("package/cube.h"),
    include_str!("package/submission.cpp")
);

/// The number of the sticker at this index of the net, which is read in the order U, three rows of
/// L F R B, then D.
pub(super) fn sticker_at(index: usize) -> usize {
    match index {
        0..9 => index,
        9..45 => 9 * [4, 2, 1, 5][(index - 9) % 12 / 3] + (index - 9) / 12 * 3 + index % 3,
        _ => index - 18,
    }
}

/// Reads the number of cases, and then 54 symbols for each. White space between symbols is ignored.
fn read(text: &str) -> Result<Vec<JudgeCase>> {
    let symbols = text
        .lines()
        .zip(1..)
        .flat_map(|(text, line)| text.chars().map(move |symbol| (symbol, line)));
    let mut symbols = symbols.skip_while(|(symbol, _)| symbol.is_whitespace()).peekable();
    let mut line: usize =
        symbols.peek().context("line 1: the input is empty; expected the number of cases")?.1;
    let digits = std::iter::from_fn(|| {
        symbols.next_if(|&(symbol, symbol_line)| symbol.is_ascii_digit() && symbol_line == line)
    });
    let count: usize = (String::from_iter(digits.map(|(digit, _)| digit)).parse().ok())
        .with_context(|| format!("line {line}: expected the number of cases"))?;

    let mut symbols = symbols.filter(|(symbol, _)| !symbol.is_whitespace());
    let mut cases = Vec::new();
    for case in 1..=count {
        let mut stickers = [' '; 54];
        let mut read = 0;
        let mut first_line = line;
        for (symbol, symbol_line) in symbols.by_ref().take(54) {
            stickers[sticker_at(read)] = symbol;
            if read == 0 {
                first_line = symbol_line;
            }
            read += 1;
            line = symbol_line;
        }
        ensure!(
            read == 54,
            "line {line}: the input ends after {read} of the 54 stickers of case {case} of {count}"
        );
        cases.push(JudgeCase {
            line: first_line,
            state: state_from_symbols(stickers).map(State::from),
            limit: LIMIT,
        });
    }
    if let Some((symbol, line)) = symbols.next() {
        bail!("line {line}: {} follows the last of the {count} cases", quoted(symbol));
    }
    Ok(cases)
}

/// The net, in the colors of the problem's sample.
pub fn net(state: &Stickers) -> String {
    let color =
        |index| ["w", "b", "g", "y", "r", "o", "?"][usize::from(state.0[sticker_at(index)])];
    let mut text = String::new();
    let mut index = 0;
    for width in [3, 3, 3, 12, 12, 12, 3, 3, 3] {
        let row: Vec<_> = (index..index + width).map(color).collect();
        text += &format!("{:>11}\n", row.join(" "));
        index += width;
    }
    text
}

fn answer(solution: Option<&[Move]>) -> String {
    let Some(moves) = solution else { return "-1\n".to_owned() };
    let line = |&played: &Move| {
        format!("{} {}\n", face(played), if quarter_turns(played) == 1 { 1 } else { -1 })
    };
    format!("{}\n{}", moves.len(), moves.iter().map(line).collect::<String>())
}

fn read_solution(numbers: &[i64]) -> Result<Vec<Move>, Garbled> {
    let (turns, rest) = numbers.get(1..).unwrap_or_default().as_chunks();
    if !rest.is_empty() || numbers.first() != Some(&(turns.len() as i64)) {
        return Err(Garbled::Unreadable(
            "expected the length and as many `face direction` lines, or -1".into(),
        ));
    }
    let turn = |(&[face, direction], number): (&[i64; 2], u32)| match (face, direction) {
        (0..6, 1 | -1) => Ok(3 * face as Move + Move::from(direction == -1)),
        _ => Err(Garbled::NoSuchMove(format!("move {number}, `{face} {direction}`, is no turn"))),
    };
    turns.iter().zip(1..).map(turn).collect()
}

pub struct Zoj;

impl Contest for Zoj {
    fn summary(&self) -> String {
        format!("Cubes are in the format of ZOJ 2477, which allows {LIMIT} quarter turns.")
    }

    /// Looks for a count on the first line, followed by more than a few digits.
    fn recognizes(&self, text: &str) -> bool {
        let count = text.trim_start().lines().next().unwrap_or_default().trim_end();
        let symbols = || text.chars().filter(|symbol| !symbol.is_whitespace()).take(54);
        count.len() < 10
            && count.bytes().all(|byte| byte.is_ascii_digit())
            && (symbols().count() == 54 || !symbols().all(|symbol| symbol.is_ascii_digit()))
    }

    fn read_input(&self, text: &str) -> Result<Vec<JudgeCase>> {
        read(text)
    }

    fn input(&self, state: &State, _: Option<u32>) -> String {
        format!("1\n{}", net(&state.into()))
    }

    fn limit(&self) -> Option<u32> {
        Some(LIMIT)
    }

    fn split_answers(&self, output: &str) -> Vec<String> {
        let mut words = output.split_whitespace();
        let next_answer = || {
            let length = words.next()?;
            let turns = words.by_ref().take(2 * usize::from(length.parse().unwrap_or(0_u16)));
            Some(turns.fold(length.to_owned(), |answer, word| answer + " " + word))
        };
        std::iter::from_fn(next_answer).collect()
    }

    fn read_solution(&self, output: &str) -> Result<Vec<Move>, Garbled> {
        read_solution(&numbers(output)?)
    }

    fn answer(&self, solution: Option<&[Move]>) -> String {
        answer(solution)
    }

    fn problem(&self) -> Option<Problem> {
        let cubes = |depth, count| Recipe { depth, ..Recipe::new("cube", 0, count) };
        // The contest's usual solution searches with no rule.
        let hardest_of = Some(200);
        let rank_by = "none".to_owned();
        Some(Problem {
            files: &[
                ("problem.yaml", include_str!("package/problem.yaml")),
                ("problem_statement/problem.en.tex", include_str!("package/problem.en.tex")),
                ("input_validators/validate/validate.cpp", include_str!("package/validate.cpp")),
                ("input_validators/validate/cube.h", include_str!("package/cube.h")),
                ("output_validators/check/check.cpp", include_str!("package/check.cpp")),
                ("output_validators/check/cube.h", include_str!("package/cube.h")),
                ("submissions/accepted/deepening.cpp", SUBMISSION),
                ("submissions/wrong_answer/fixed_colors.cpp", WRONG_SUBMISSION),
            ],
            limits: None,
            traps: include_str!("../../../datasets/cube-traps.csv"),
            groups: vec![
                ("sample", cubes(1..=2, 1)),
                ("secret/spare-moves", cubes(2..=LIMIT - 1, 3)),
                ("secret/unsolvable", cubes(LIMIT + 1..=LIMIT + 3, 3)),
                ("secret/hardest", Recipe { hardest_of, rank_by, ..cubes(LIMIT..=LIMIT, 10) }),
            ],
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::puzzles::cube::tests::scrambled;

    #[test]
    fn a_cube_is_written_as_the_net_that_is_read() {
        let text = Zoj.input(&scrambled("F'"), None);
        let rows = ["      w w w\n", "      b b b\n", "r r w g g g y b b o o o\n", "      r r r\n"];
        let net = [0, 0, 1, 2, 2, 2, 3].map(|row| rows[row]).concat() + &"      y y y\n".repeat(2);
        assert_eq!(text, format!("1\n{net}"));
        let state = scrambled("R U F' L D B' R");
        let mut cases = Zoj.read_input(&Zoj.input(&state, None)).unwrap();
        assert_eq!(cases.remove(0).state.unwrap(), state);
    }
}
