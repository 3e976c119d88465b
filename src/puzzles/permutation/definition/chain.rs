//! A stabilizer chain, which tells whether a group of permutations can turn one coloring of points
//! into another, and draws random elements of the group.
//!
//! Level `i` of the chain belongs to the subgroup that fixes all points before `i`. It holds a
//! transversal: for each point that the subgroup can bring to `i`, one element that does so. Each
//! element of the group is the product of one element from each level, in exactly one way.

use rand::RngExt;

use super::permutation::Permutation;
use crate::puzzles::permutation::stickers::{Color, Place};
use crate::random::{Random, stream};

/// The chain counts as complete once this many random elements in a row are found in it. A chain
/// that is incomplete lacks at least half of the group.
const CONFIRMATIONS: usize = 64;

/// Work is counted in points that are read or written, so that limits are the same on any machine.
/// Building a chain may take about a third of a second.
const MOST_BUILDING_WORK: usize = 500_000_000;
const MOST_STORED_POINTS: usize = 16_000_000;
const MOST_PREPARING_WORK: usize = 100_000_000;

struct ChainLevel {
    /// The points that can be brought to this level's point, which is the first.
    orbit: Vec<Place>,
    /// For each point of the orbit, an element that brings it.
    transversal: Vec<Option<Permutation>>,
    /// The points that no later level moves, such as the other stickers of this point's piece.
    settled: Vec<usize>,
}

pub struct Chain {
    levels: Vec<ChainLevel>,
}

impl Chain {
    /// Runs the randomized Schreier-Sims algorithm. Returns `None` if the group is too large.
    pub fn new(points: usize, generators: &[Permutation]) -> Option<Self> {
        let level = |point| {
            let mut transversal = vec![None; points];
            transversal[point] = Some(Permutation::identity(points));
            ChainLevel { orbit: vec![point as Place], transversal, settled: Vec::new() }
        };
        let chain = Self { levels: (0..points).map(level).collect() };
        let mut builder = ChainBuilder { chain, strong: Vec::new(), work: 0, stored: 0 };
        for generator in generators {
            builder.absorb(generator.clone())?;
        }
        let mut elements = RandomElements::new(points, generators);
        let mut confirmations = 0;
        while confirmations < CONFIRMATIONS {
            builder.work += elements.pool.len() * points;
            let was_new = builder.absorb(elements.draw())?;
            confirmations = if was_new { 0 } else { confirmations + 1 };
        }
        let ChainBuilder { mut chain, strong, .. } = builder;
        for point in 0..points {
            let moving = strong.iter().filter(|(_, moved)| usize::from(moved.0[point]) != point);
            if let Some(last) = moving.map(|&(first, _)| first).max() {
                chain.levels[last].settled.push(point);
            }
        }
        Some(chain)
    }

    /// The number of elements, if it fits.
    #[cfg(test)]
    pub fn order(&self) -> Option<u128> {
        self.levels
            .iter()
            .try_fold(1_u128, |order, level| order.checked_mul(level.orbit.len() as _))
    }

    /// Applies a uniformly random element. `below(n)` is a random number below `n`.
    pub fn shuffle(&self, colors: &[Color], below: &mut dyn FnMut(usize) -> usize) -> Vec<Color> {
        let mut colors = colors.to_vec();
        for level in self.levels.iter().filter(|level| level.orbit.len() > 1) {
            colors = level.element(level.orbit[below(level.orbit.len())]).apply(&colors);
        }
        colors
    }

    /// Whether some element gives the points from `first` on the `wanted` colors, and leaves the
    /// points before it alone. The points after the wanted ones may get any color. Returns `None` if
    /// the answer takes more than this much work.
    pub fn can_color(
        &self,
        first: usize,
        wanted: &[Color],
        colors: &[Color],
        work: &mut usize,
    ) -> Option<bool> {
        let Some((&color, rest)) = wanted.split_first() else { return Some(true) };
        let level = &self.levels[first];
        for point in level.points_of(color, colors) {
            *work = work.checked_sub(colors.len())?;
            if self.can_color(first + 1, rest, &level.element(point).apply(colors), work)? {
                return Some(true);
            }
        }
        Some(false)
    }
}

impl ChainLevel {
    fn element(&self, point: Place) -> &Permutation {
        self.transversal[usize::from(point)].as_ref().expect("a point of the orbit")
    }

    fn points_of(&self, color: Color, colors: &[Color]) -> impl Iterator<Item = Place> {
        self.orbit.iter().copied().filter(move |&point| colors[usize::from(point)] == color)
    }
}

struct ChainBuilder {
    chain: Chain,
    /// The strong generators, each with the first point that it moves.
    strong: Vec<(usize, Permutation)>,
    work: usize,
    stored: usize,
}

impl ChainBuilder {
    /// Sifts an element through the chain, and adds what is left of it. Returns whether anything was
    /// left, or `None` once a limit is reached.
    fn absorb(&mut self, mut element: Permutation) -> Option<bool> {
        let points = element.0.len();
        for point in 0..points {
            let offset = element.0[point..].iter().position(|&at| usize::from(at) == point)?;
            if offset == 0 {
                continue;
            }
            self.work += points;
            match &self.chain.levels[point].transversal[point + offset] {
                Some(step) => element = element.then(step),
                None => {
                    self.strong.push((point, element));
                    return (0..=point).try_for_each(|level| self.extend(level)).map(|()| true);
                }
            }
        }
        (self.work <= MOST_BUILDING_WORK).then_some(false)
    }

    /// Closes a level's orbit again after a strong generator was added.
    fn extend(&mut self, index: usize) -> Option<()> {
        let level = &mut self.chain.levels[index];
        let known = level.orbit.len();
        let mut next = 0;
        while let Some(&point) = level.orbit.get(next) {
            let untried = &self.strong[if next < known { self.strong.len() - 1 } else { 0 }..];
            self.work += untried.len();
            for (_, generator) in untried.iter().filter(|(first, _)| *first >= index) {
                let image = generator.0[usize::from(point)];
                if level.transversal[usize::from(image)].is_none() {
                    let element = generator.then(level.element(point));
                    self.work += element.0.len();
                    self.stored += element.0.len();
                    level.transversal[usize::from(image)] = Some(element);
                    level.orbit.push(image);
                }
            }
            next += 1;
        }
        (self.work <= MOST_BUILDING_WORK && self.stored <= MOST_STORED_POINTS).then_some(())
    }
}

/// Draws nearly uniform elements of a group by product replacement.
struct RandomElements {
    /// Elements that together generate the group.
    pool: Vec<Permutation>,
    last: Permutation,
    random: Random,
}

impl RandomElements {
    fn new(points: usize, generators: &[Permutation]) -> Self {
        let last = Permutation::identity(points);
        let mut pool = generators.to_vec();
        pool.resize(generators.len() + 10, last.clone());
        let mut elements = Self { pool, last, random: stream("stabilizer chain", 0, 0, 0) };
        (0..50 * elements.pool.len()).for_each(|_| elements.replace());
        elements
    }

    fn replace(&mut self) {
        let size = self.pool.len() as u32;
        let first = self.random.random_range(0..size);
        let second = (first + self.random.random_range(1..size)) % size;
        self.pool[first as usize] = self.pool[first as usize].then(&self.pool[second as usize]);
    }

    /// Multiplies by a random half of the pool, so that one draw says little about the next.
    fn draw(&mut self) -> Permutation {
        for index in 0..self.pool.len() {
            if self.random.random() {
                self.replace();
                self.last = self.last.then(&self.pool[index]);
            }
        }
        self.last.clone()
    }
}

/// Decides whether the group can turn a coloring into the goal. It puts the right color on one point
/// after another, and backtracks where several points have that color.
pub struct Matcher {
    pub chain: Chain,
    pub goal: Vec<Color>,
    /// For each level, how many points of its orbit have the color of its own point in the goal.
    alike: Vec<usize>,
    /// For each level, how many of the points that have the right color must be tried.
    tries: Vec<usize>,
}

impl Matcher {
    pub fn new(chain: Chain, goal: Vec<Color>) -> Self {
        let levels = chain.levels.iter().zip(&goal);
        let alike = Vec::from_iter(levels.map(|(at, &color)| at.points_of(color, &goal).count()));
        let mut matcher = Self { chain, goal, tries: alike.clone(), alike };
        // If n points of a level can be brought to its own without changing the goal, then any
        // coloring that has one good choice there has n, and n - 1 choices can be left out. Usually
        // that leaves one. The last levels go first, because the search for the others uses them.
        let mut work = MOST_PREPARING_WORK;
        for (index, level) in matcher.chain.levels.iter().enumerate().rev() {
            for point in level.points_of(matcher.goal[index], &matcher.goal).skip(1) {
                let colors = level.element(point).apply(&matcher.goal);
                match matcher.matches_from(index + 1, &colors, &mut work) {
                    Some(is_kept) => matcher.tries[index] -= usize::from(is_kept),
                    None => break,
                }
            }
        }
        matcher
    }

    /// Returns `None` if the answer takes more than this much work.
    pub fn matches(&self, colors: &[Color], mut work: usize) -> Option<bool> {
        self.matches_from(0, colors, &mut work)
    }

    /// The points before `first` already have the right colors.
    fn matches_from(&self, first: usize, colors: &[Color], work: &mut usize) -> Option<bool> {
        if colors[first..] == self.goal[first..] {
            return Some(true);
        }
        for (index, level) in self.chain.levels.iter().enumerate().skip(first) {
            let candidates = || level.points_of(self.goal[index], colors);
            if candidates().count() != self.alike[index] {
                return Some(false);
            }
            if level.orbit.len() > 1 {
                for point in candidates().take(self.tries[index]) {
                    *work = work.checked_sub(2 * colors.len())?;
                    let colors = level.element(point).apply(colors);
                    if level.settled.iter().all(|&point| colors[point] == self.goal[point])
                        && self.matches_from(index + 1, &colors, work)?
                    {
                        return Some(true);
                    }
                }
                return Some(false);
            }
        }
        Some(true)
    }
}
