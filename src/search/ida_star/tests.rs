//! Tests that the batches of the general search count as a search of single moves does.

use super::*;
use crate::search::{Moves, Node, Rules, Tally};
use crate::testing::{Dial, Hooks, query};

/// A plain depth-first search, which defines what the counts of nodes and cuts must be.
fn search_move_by_move(
    search: &IdaStar<Dial, impl RuleList<Dial>>,
    at: &Node<Dial>,
    tally: &mut Tally,
) -> bool {
    let enabled = (0..search.rules.count()).collect();
    let mut pruned = Vec::new();
    let legal = at.puzzle.moves(at.state);
    tally.expanded += 1;
    let open =
        search.rules.open_moves(0, enabled, at, legal, |rule, moves| pruned.push((rule, moves)));
    for played in legal {
        pruned.iter().for_each(|&(rule, moves)| tally.cuts[rule] += u64::from(moves.has(played)));
        if open.has(played) {
            tally.nodes += 1;
            let state = &at.puzzle.play(at.state, played);
            let path = &[at.path, &[played]].concat();
            let child = Node { state, path, left: at.left - 1, ..*at };
            if child.left == 0 {
                if *state == 0 {
                    return true;
                }
            } else if let Some(rule) = search.rules.finds_too_far(0, enabled, &child) {
                tally.cuts[rule] += 1;
            } else if search_move_by_move(search, &child, tally) {
                return true;
            }
        }
    }
    false
}

#[test]
fn batches_count_as_single_moves_do_with_long_paths_and_many_moves() {
    static MANY: [u8; 70] = [25; 70];
    let few_repeats = |node: &Node<Dial>| match *node.path {
        // This reads the first move, to check that long paths are copied whole.
        [first, .., last] if last == first && last > 0 => Moves::only(last),
        _ => Moves::NONE,
    };
    let few_idle = |node: &Node<Dial>| match node.puzzle.0.len() {
        2 => 255 * u32::from(node.path.iter().filter(|&&played| played == 1).count() > 2),
        _ => {
            255 * u32::from(node.path.iter().map(|&played| u32::from(played)).sum::<u32>() % 7 == 3)
        }
    };
    for (dial, start, depth) in
        [(&Dial(&[1, 0]), 25, 75), (&Dial(&MANY), 25, 3), (&Dial(&[10, 3, 1]), 11, 11)]
    {
        let rules = vec![
            Hooks { bars: few_repeats, ..Hooks::idle("a") },
            Hooks { bound: few_idle, ..Hooks::idle("b") },
        ];
        let search = IdaStar::new(Box::leak(Box::new(*dial)), Rules::<Dial, _>::into_list(rules));
        let asked = query(Goal::Shortest, None, (0..2).collect());
        let mut tally = Tally::ZERO;
        let context = NodeContext::new(search.puzzle, &asked);
        let length = (1..).find(|&left| {
            search_move_by_move(&search, &context.node(&start, &[], left), &mut tally)
        });
        let answer = search.solve(&start, &asked);
        assert_eq!(
            (answer.outcome.solution().map(|moves| moves.len() as u32), answer.tally),
            (length, tally)
        );
        assert!(length >= Some(depth) && tally.cuts[1] > 0, "{length:?}");
    }
}
