//! The shipped definitions, against the known numbers of their positions.

use super::*;

#[test]
fn the_first_distances_and_the_order_of_the_group_are_the_known_ones() {
    let factorial = |n| (1..=n).product::<u128>();
    for (name, metric, counts, order) in [
        ("cube2", "htm", &[1, 9, 54, 321, 1847, 9992][..], 3_674_160),
        ("cube2", "qtm", &[1, 6, 27, 120, 534, 2256, 8969], 3_674_160),
        ("pyraminx", "htm", &[1, 8, 48, 288, 1728, 9896], 933_120),
        ("skewb", "htm", &[1, 8, 48, 288, 1728, 10248], 3_149_280),
        // Two moves give 17 * 16 sequences, and 17 * 10 / 2 pairs of moves commute.
        ("topspin17", "htm", &[1, 17, 187], factorial(17) / 2),
        // Of n pancakes, (n - 1) (n - 2)^2 - 1 stacks need three flips.
        ("pancake20", "htm", &[1, 19, 342, 6155], factorial(20)),
    ] {
        let puzzle = variant(shipped_text(name), metric, "", "").unwrap();
        let found = Vec::from_iter(layers(puzzle, counts.len() - 1).iter().map(Vec::len));
        assert_eq!(found, counts, "{name}");
        assert_eq!(puzzle.reachability().matcher.as_ref().unwrap().chain.order(), Some(order));
    }
    let ten = variant(shipped_text("pancake20"), "", "F2 F3 F4 F5 F6 F7 F8 F9 F10", "").unwrap();
    assert_eq!(Vec::from_iter(layers(ten, 4).iter().map(Vec::len)), [1, 9, 72, 575, 3963]);
}

#[test]
fn a_shipped_puzzle_needs_no_file() {
    for &(name, _) in SHIPPED {
        let puzzle = shipped(name, "").unwrap().unwrap();
        assert_eq!((puzzle.name, puzzle.metric), (name, Some("htm")));
        assert_eq!(puzzle.variant, Variant::default());
    }
    assert!(shipped("cube9", "").is_none());
}

#[test]
fn the_tips_in_a_scramble_of_the_pyraminx_are_free() {
    let pyraminx = puzzle(shipped_text("pyraminx"));
    let entry = pyraminx.parse_entry("U L' u b'").unwrap();
    assert_eq!(pyraminx.moves_text(&entry.scramble.unwrap().undone), "L U'");
}
