//! Settings: named values that follow a rule set, as in `manhattan@search=astar@weight=1.5`, and that
//! `--sweep` varies. Some are built in, and a rule or a solver can declare more.

use std::collections::HashSet;
use std::sync::{LazyLock, Mutex, PoisonError};

use anyhow::{Context, Result, bail, ensure};

use super::memory::{self, SMALLEST_BUDGET};
use crate::wording::unknown_name;

/// A number that a user can give after `@` or vary with `--sweep`. A rule or a solver declares it with
/// [`About::settings`](crate::About::settings), and reads it with
/// [`Node::setting`](crate::Node::setting).
///
/// ```
/// use prunelab::tiles::Tiles;
/// use prunelab::{About, Lab, Node, Rule, Setting};
///
/// const TILES: Setting = Setting::whole("tiles", "How many tiles to look at.", 8).within(1.0, 8.0);
///
/// struct Misplaced;
///
/// impl Rule<Tiles<8>> for Misplaced {
///     fn about(&self) -> About {
///         About::new("misplaced", "By the misplaced tiles.", "A move shifts one tile.")
///             .settings(&[TILES])
///     }
///
///     fn bound(&self, node: &Node<Tiles<8>>) -> u32 {
///         let tiles = 1..=node.setting(&TILES) as usize;
///         tiles.filter(|&tile| node.state.place_of(tile) != tile).count() as u32
///     }
/// }
///
/// let lab = Lab::standard().rule(Tiles::<8>, Misplaced);
/// let solve = |set| lab.search("tiles8")?.rules(set)?.solve("3 1 2 6 4 5 7 8 0");
/// assert!(solve("misplaced")?.nodes() < solve("misplaced@tiles=2")?.nodes());
/// # Ok::<(), prunelab::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Setting {
    pub(crate) name: &'static str,
    pub(crate) help: &'static str,
    pub(crate) default: f64,
    pub(crate) kind: SettingKind,
    least: f64,
    most: f64,
    /// A hash of the name, so that a rule can read the setting at every node.
    key: u64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SettingKind {
    Number,
    Whole,
    Bytes,
    /// The value is an index into these words.
    Choice(&'static [&'static str]),
}

/// The values of the setting `search`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Algorithm {
    IdaStar,
    AStar,
    Beam,
}

impl Setting {
    /// The factor on the heuristic in IDA* and A*. A solver may declare it too.
    pub const WEIGHT: Self =
        Self::number("weight", "The factor on the heuristic in IDA* and A*.", 1.0).within(1.0, 1e6);
    /// The nodes that A* expands at once. A solver may declare it too.
    pub const BATCH: Self =
        Self::whole("batch", "The nodes that A* expands at once.", 1).within(1.0, 1e6);
    /// The nodes that a beam keeps at each depth. A solver may declare it too.
    pub const WIDTH: Self =
        Self::whole("width", "The nodes that a beam keeps at each depth.", 1000).within(1.0, 1e9);

    pub(crate) const SEARCH: Self = Self {
        kind: SettingKind::Choice(&["ida", "astar", "beam"]),
        ..Self::whole("search", "The search that asks the rules.", 0)
    };
    pub(crate) const MEMORY: Self =
        Self::bytes("memory", "The budget, in place of --memory.", SMALLEST_BUDGET);
    pub(crate) const TRANSPOSITION: Self =
        Self::bytes("transposition", "The size of the transposition table.", 1 << 10);
    pub(crate) const PERIMETER: Self =
        Self::whole("perimeter", "The depth of the perimeter, in moves.", 0).within(1.0, 255.0);
    pub(crate) const SEARCHES: Self =
        Self::whole("searches", "The searches in which a table must pay for itself.", 0)
            .within(1.0, f64::INFINITY);

    /// Any set may be given these, whether or not one of its rules reads them. Their defaults depend
    /// on the puzzle.
    pub(crate) const FOR_TABLES: [Self; 4] =
        [Self::MEMORY, Self::PERIMETER, Self::TRANSPOSITION, Self::SEARCHES];
    pub(crate) const FOR_SEARCHES: [Self; 4] =
        [Self::SEARCH, Self::WEIGHT, Self::BATCH, Self::WIDTH];

    /// A setting that may be any finite number. `name` consists of lowercase letters, digits and `_`.
    pub const fn number(name: &'static str, help: &'static str, default: f64) -> Self {
        // This is FNV-1a, which is simple enough to run at compile time.
        let mut key = 0xcbf2_9ce4_8422_2325_u64;
        let mut index = 0;
        while index < name.len() {
            key = (key ^ name.as_bytes()[index] as u64).wrapping_mul(0x100_0000_01b3);
            index += 1;
        }
        let kind = SettingKind::Number;
        Self { name, help, default, kind, least: f64::NEG_INFINITY, most: f64::INFINITY, key }
    }

    /// A setting that may be any whole number from 0.
    pub const fn whole(name: &'static str, help: &'static str, default: u32) -> Self {
        Self { kind: SettingKind::Whole, least: 0.0, ..Self::number(name, help, default as f64) }
    }

    const fn bytes(name: &'static str, help: &'static str, least: u64) -> Self {
        Self { kind: SettingKind::Bytes, least: least as f64, ..Self::number(name, help, 0.0) }
    }

    /// Refuses values below `least` or above `most`.
    pub const fn within(self, least: f64, most: f64) -> Self {
        Self { least, most, ..self }
    }

    pub(crate) fn built_in() -> impl Iterator<Item = Self> + Clone {
        Self::FOR_SEARCHES.into_iter().chain(Self::FOR_TABLES)
    }

    /// Reads a value, and checks its range.
    pub(crate) fn parse(&self, text: &str) -> Result<f64> {
        let text = text.trim();
        let Self { least, most, .. } = *self;
        let (value, expected) = match self.kind {
            SettingKind::Number => (text.parse().ok(), "a number"),
            SettingKind::Whole => (text.parse::<u64>().ok().map(|n| n as f64), "a whole number"),
            SettingKind::Bytes => {
                let bytes = memory::parse_size(text)? as f64;
                ensure!(
                    bytes >= least,
                    "the smallest tables need {}",
                    memory::size_text(least as _)
                );
                return Ok(bytes);
            }
            SettingKind::Choice(words) => {
                let index = words.iter().position(|word| word.eq_ignore_ascii_case(text));
                let unknown = || unknown_name(self.name, text, words.iter().copied());
                return Ok(index.with_context(unknown)? as f64);
            }
        };
        match value.filter(|value: &f64| value.is_finite() && (least..=most).contains(value)) {
            Some(value) => Ok(value),
            None if most.is_finite() => bail!("expected {expected} from {least} to {most}"),
            None if least.is_finite() => bail!("expected {expected} of {least} or more"),
            None => bail!("expected {expected}"),
        }
    }
}

/// For each setting, its key and the bits of its value.
type Pairs = &'static [(u64, u64)];

/// The settings that were given to one search.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct SettingValues(Pairs);

impl SettingValues {
    /// Adds a value. Equal lists share their memory, which is never freed.
    pub fn with(self, setting: &Setting, value: f64) -> Self {
        static LISTS: LazyLock<Mutex<HashSet<Pairs>>> = LazyLock::new(Mutex::default);
        let list = [self.0, &[(setting.key, value.to_bits())]].concat();
        let mut lists = LISTS.lock().unwrap_or_else(PoisonError::into_inner);
        let list = lists.get(&list[..]).copied().unwrap_or_else(|| list.leak());
        lists.insert(list);
        Self(list)
    }

    #[inline(always)]
    pub fn given(self, setting: &Setting) -> Option<f64> {
        self.0.iter().find(|(key, _)| *key == setting.key).map(|&(_, bits)| f64::from_bits(bits))
    }

    #[inline(always)]
    pub fn given_whole(self, setting: &Setting) -> Option<u64> {
        self.given(setting).map(|value| value as u64)
    }

    #[inline(always)]
    pub fn get(self, setting: &Setting) -> f64 {
        self.given(setting).unwrap_or(setting.default)
    }

    #[inline]
    pub fn algorithm(self) -> Algorithm {
        [Algorithm::IdaStar, Algorithm::AStar, Algorithm::Beam][self.get(&Setting::SEARCH) as usize]
    }

    /// Whether the search is IDA* with no weight. Only that one has a tree that can be estimated.
    #[inline]
    pub fn is_plain_search(self) -> bool {
        self.algorithm() == Algorithm::IdaStar && self.get(&Setting::WEIGHT) == 1.0
    }
}
