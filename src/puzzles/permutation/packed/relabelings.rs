//! Finds a puzzle's symmetries: the relabelings of its places that map the set of moves to itself,
//! and the goal to itself up to the names of its colors. They include mirror images, and need no
//! rotations in the definition.
//!
//! A position's image under a symmetry is as far from the goal as the position. Any subgroup of the
//! symmetries is sound to use, so the search gives up at a limit.

use super::super::stickers::Place;
use super::layout::{BLOCK, Layout, inverted, product};
use crate::search::{Move, Moves};

pub const MOST_SYMMETRIES: usize = 128;
/// The search stops when it has compared this many moves.
const MOST_STEPS: usize = 5_000_000;

#[derive(Clone)]
pub struct Relabeling {
    /// The image of each place.
    pub places: Vec<Place>,
    /// The image of each move. It alone determines the image of a position that has a solution.
    moves: Vec<Place>,
}

/// Returns a group of symmetries, with the identity first.
pub fn find(layout: &Layout) -> Vec<Relabeling> {
    let identity = |count: usize| Vec::from_iter(0..count as Place);
    let group =
        vec![Relabeling { places: identity(layout.size), moves: identity(layout.moves.len()) }];
    if layout.allowed.is_some() {
        return group;
    }
    let mut search = RelabelingSearch {
        layout,
        order: layout.components.iter().flat_map(|c| spanning_tree(layout, c.first)).collect(),
        images: vec![None; layout.size],
        is_taken: vec![false; layout.size],
        generators: Vec::new(),
        group,
        steps: 0,
    };
    search.extend(0, &vec![Moves::first(layout.moves.len()); layout.moves.len()]);
    search.group
}

/// A place, with an earlier place and the move whose source there it is.
type Branch = (usize, Option<(usize, usize)>);

/// Lists the places of a component in breadth-first order.
fn spanning_tree(layout: &Layout, start: usize) -> Vec<Branch> {
    let mut is_seen = vec![false; layout.size];
    is_seen[start] = true;
    let mut tree = vec![(start, None)];
    let mut index = 0;
    while let Some(&(place, _)) = tree.get(index) {
        for (played, sources) in layout.moves.iter().enumerate() {
            let source = usize::from(sources[place]);
            if !std::mem::replace(&mut is_seen[source], true) {
                tree.push((source, Some((place, played))));
            }
        }
        index += 1;
    }
    tree
}

/// Backtracks over the images of places, which narrow down the possible images of each move.
struct RelabelingSearch<'a> {
    layout: &'a Layout,
    order: Vec<Branch>,
    images: Vec<Option<usize>>,
    is_taken: Vec<bool>,
    generators: Vec<Relabeling>,
    group: Vec<Relabeling>,
    steps: usize,
}

impl RelabelingSearch<'_> {
    /// Tries each image for the place at `depth` in the order. `options` holds the images that each
    /// move may still have.
    fn extend(&mut self, depth: usize, options: &[Moves]) {
        if options.iter().all(|images| images.len() == 1) {
            let moves = Vec::from_iter(options.iter().flat_map(|&images| images).map(Place::from));
            if self.group.iter().all(|known| known.moves != moves) {
                self.steps += self.layout.size * moves.len();
                self.places_for(&moves).inspect(|places| {
                    self.add(Relabeling { places: places.clone(), moves });
                });
            }
            return;
        }
        let Some(&(place, reached_by)) = self.order.get(depth) else { return };
        let mut images = match reached_by {
            None => Vec::from_iter(self.peers(place)),
            Some((earlier, played)) => {
                let earlier = self.images[earlier].expect("an earlier place");
                options[played].map(|image| self.source(image.into(), earlier)).collect()
            }
        };
        images.sort_unstable();
        images.dedup();
        for image in images {
            let is_full = 2 * self.group.len() > MOST_SYMMETRIES;
            if self.is_taken[image] || is_full || self.steps > MOST_STEPS {
                continue;
            }
            self.images[place] = Some(image);
            self.is_taken[image] = true;
            if let Some(options) = self.narrowed(options, place, image) {
                self.extend(depth + 1, &options);
            }
            self.images[place] = None;
            self.is_taken[image] = false;
        }
    }

    fn source(&self, played: usize, place: usize) -> usize {
        self.layout.moves[played][place].into()
    }

    /// The places in the same block whose components are as large as this place's.
    fn peers(&self, place: usize) -> impl Iterator<Item = usize> {
        let Layout { components, is_wide, .. } = self.layout;
        let own = components.iter().find(|c| c.places().contains(&place)).expect("a component");
        let peers = components.iter().filter(move |other| {
            other.size() == own.size() && (*is_wide || other.first / BLOCK == place / BLOCK)
        });
        peers.flat_map(|component| component.places())
    }

    /// Keeps the images of each move that act at `image` as the move does at `place`.
    fn narrowed(&mut self, options: &[Moves], place: usize, image: usize) -> Option<Vec<Moves>> {
        let mut narrowed = options.to_vec();
        for (played, &images) in options.iter().enumerate() {
            self.steps += images.len();
            let wanted = self.images[self.source(played, place)];
            let acts_alike = |&other: &Move| {
                let source = self.source(other.into(), image);
                wanted.map_or(!self.is_taken[source], |wanted| source == wanted)
            };
            let images = Moves::from_iter(images.filter(acts_alike));
            let inverse_of = |played: usize| self.layout.inverses[played];
            let inverse = usize::from(inverse_of(played));
            narrowed[played] = narrowed[played] & images;
            narrowed[inverse] = narrowed[inverse] & images.map(|m| inverse_of(m.into())).collect();
            if narrowed[played] == Moves::NONE {
                return None;
            }
        }
        Some(narrowed)
    }

    /// Finds a relabeling of the places that gives the moves these images. Within a component, the
    /// image of one place determines all others.
    fn places_for(&self, moves: &[Place]) -> Option<Vec<Place>> {
        let Layout { components, size, goal, .. } = self.layout;
        let mut places = Vec::from_iter(0..*size as Place);
        let mut is_taken = vec![false; *size];
        let mut order = &self.order[..];
        for component in components {
            let tree = order.split_off(..component.size())?;
            self.peers(component.first).filter(|&start| !is_taken[start]).find(|&start| {
                for &(place, reached_by) in tree {
                    places[place] = reached_by.map_or(start, |(earlier, played)| {
                        self.source(moves[played].into(), places[earlier].into())
                    }) as Place;
                }
                let image = |place: usize| usize::from(places[place]);
                let keeps_moves = |place: usize| {
                    moves.iter().enumerate().all(|(played, &other)| {
                        image(self.source(played, place)) == self.source(other.into(), image(place))
                    })
                };
                // Equal colors must stay equal, and as many colors must remain.
                let keeps_color =
                    |place: usize| goal[image(place)] == goal[image(goal[place].into())];
                let is_first = |&place: &usize| usize::from(goal[place]) == place;
                component.places().all(|place| keeps_moves(place) && keeps_color(place))
                    && component.places().filter(is_first).count()
                        == component.places().map(image).filter(is_first).count()
            })?;
            component.places().for_each(|place| is_taken[usize::from(places[place])] = true);
        }
        let is_bijection =
            |map: &[Place]| product(&inverted(map), map).into_iter().eq(0..map.len() as Place);
        (is_bijection(&places) && is_bijection(moves)).then_some(places)
    }

    /// Adds a generator, unless the group would grow too large.
    fn add(&mut self, generator: Relabeling) {
        self.generators.push(generator);
        let mut group = self.group.clone();
        let mut index = 0;
        while index < group.len() {
            for generator in &self.generators {
                let moves = product(&group[index].moves, &generator.moves);
                self.steps += group.len();
                if group.iter().all(|known| known.moves != moves) {
                    let places = product(&group[index].places, &generator.places);
                    group.push(Relabeling { places, moves });
                }
            }
            if group.len() > MOST_SYMMETRIES {
                self.generators.pop();
                return;
            }
            index += 1;
        }
        self.group = group;
    }
}
