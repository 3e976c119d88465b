//! Reads the value of `--target`: a name, 54 facelets, or a scramble that produces the target.

use anyhow::{Context, Result};

use super::matching::MatchingCubes;
use crate::puzzles::cube::contest::sticker_at;
use crate::puzzles::cube::metric::Metric;
use crate::puzzles::cube::notation::{has_any_color, parse_entry, parse_partial, state_text};
use crate::puzzles::cube::reference::{ANY_COLOR, SOLVED, Stickers};

/// The solved cube and the steps of solving by layers, with the first layer on D.
const NAMED: [(&str, &str); 4] = [
    ("solved", "UUUUUUUUU RRRRRRRRR FFFFFFFFF DDDDDDDDD LLLLLLLLL BBBBBBBBB"),
    ("cross", "????U???? ????R??R? ????F??F? ?D?DDD?D? ????L??L? ????B??B?"),
    ("f2l", "????U???? ???RRRRRR ???FFFFFF DDDDDDDDD ???LLLLLL ???BBBBBB"),
    ("oll", "UUUUUUUUU ???RRRRRR ???FFFFFF DDDDDDDDD ???LLLLLL ???BBBBBB"),
];

/// The number of stickers in each line of the unfolded cube.
const NET_WIDTHS: [usize; 9] = [3, 3, 3, 12, 12, 12, 3, 3, 3];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Target {
    /// The colors on which all cubes that match agree. If only one cube matches, this is that cube.
    pub colors: Stickers,
    /// A cube that matches, which is the solved cube if that does.
    pub example: Stickers,
}

impl Target {
    pub const SOLVED: Self = Self { colors: SOLVED, example: SOLVED };

    pub fn parse(text: &str) -> Result<Self> {
        let text = without_layout(text);
        let named = NAMED.iter().find(|(name, _)| name.eq_ignore_ascii_case(&text));
        let text = named.map_or(&*text, |(_, facelets)| facelets);
        if has_any_color(text) {
            return Self::matching(&parse_partial(text)?);
        }
        let entry = parse_entry(text, Metric::Htm).with_context(|| {
            let names = NAMED.map(|(name, _)| name).join(", ");
            format!("expected 54 facelets, a scramble or one of {names}")
        })?;
        let cube = Stickers::from(&entry.state);
        Ok(Self { colors: cube, example: cube })
    }

    pub fn matching(colors: &Stickers) -> Result<Self> {
        let cubes = MatchingCubes::new(colors).context("no cube matches the target")?;
        Ok(Self { colors: cubes.common_colors(), example: cubes.example() })
    }

    /// The text that [`Variant`](crate::domain::variant::Variant) holds.
    pub fn spelling(&self) -> String {
        if *self == Self::SOLVED { String::new() } else { state_text(&self.colors) }
    }

    pub fn is_reached_by(&self, cube: &Stickers) -> bool {
        self.colors
            .0
            .iter()
            .zip(cube.0)
            .all(|(&wanted, color)| [color, ANY_COLOR].contains(&wanted))
    }
}

/// Removes what a file may add: a byte order mark, comments, and the layout of an unfolded cube.
fn without_layout(text: &str) -> String {
    let lines = text.trim_start_matches('\u{feff}').lines();
    let lines = lines.map(|line| line.split("//").next().unwrap_or(line).trim());
    let lines = Vec::from_iter(lines.filter(|line| !line.is_empty()));
    let text = lines.join("\n");
    let is_symbol = |symbol: &char| !symbol.is_whitespace();
    if !lines.iter().map(|line| line.chars().filter(is_symbol).count()).eq(NET_WIDTHS) {
        return text;
    }
    let mut facelets = [' '; 54];
    for (index, symbol) in text.chars().filter(is_symbol).enumerate() {
        facelets[sticker_at(index)] = symbol;
    }
    String::from_iter(facelets)
}
