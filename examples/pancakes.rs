//! A puzzle of your own: sort a stack of pancakes by flipping its top.
//!
//!     cargo run --release --example pancakes -- generate pancakes12 --depth 3-6 --count 50 -o d.csv
//!     cargo run --release --example pancakes -- run d.csv -o pancakes

use std::process::ExitCode;

use prunelab::rules::{Perimeter, Sequences, Transposition, Undo};
use prunelab::{About, Error, Lab, Move, Moves, Node, Puzzle, Rule};

const SIZE: usize = 12;

/// The pancakes' sizes from 1, top first.
type Stack = [u8; SIZE];

struct Pancakes;

impl Puzzle for Pancakes {
    type State = Stack;

    fn name(&self) -> &'static str {
        "pancakes12"
    }

    /// Move 0 flips two pancakes, and the last one all.
    fn move_names(&self) -> Vec<String> {
        (2..=SIZE).map(|count| count.to_string()).collect()
    }

    fn solved(&self) -> Stack {
        std::array::from_fn(|place| place as u8 + 1)
    }

    fn moves(&self, _: &Stack) -> Moves {
        Moves::first(SIZE - 1)
    }

    fn play(&self, stack: &Stack, played: Move) -> Stack {
        let mut flipped = *stack;
        flipped[..usize::from(played) + 2].reverse();
        flipped
    }

    fn inverse(&self, played: Move) -> Option<Move> {
        Some(played)
    }

    fn parse(&self, text: &str) -> Result<Stack, Error> {
        let sizes: Option<Vec<u8>> = text.split_whitespace().map(|w| w.parse().ok()).collect();
        let stack = sizes.and_then(|sizes| Stack::try_from(sizes).ok());
        let is_whole = |stack: &Stack| self.solved().iter().all(|size| stack.contains(size));
        stack.filter(is_whole).ok_or("a stack is the numbers 1 to 12, each once".into())
    }

    fn text(&self, stack: &Stack) -> String {
        stack.map(|size| size.to_string()).join(" ")
    }
}

struct Gap;

impl Rule<Pancakes> for Gap {
    fn about(&self) -> About {
        About::new(
            "gap",
            "Stacks with more gaps than moves left. A gap lies between two pancakes that are not \
             next in size, and the plate counts as the largest.",
            "The sorted stack has no gap, and a flip changes only one pair of neighbors.",
        )
        .known_as("Gap heuristic (Helmert, 2010)")
    }

    fn bound(&self, node: &Node<Pancakes>) -> u32 {
        let stack = node.state;
        let gaps = stack.windows(2).filter(|pair| pair[0].abs_diff(pair[1]) != 1).count();
        gaps as u32 + u32::from(usize::from(stack[SIZE - 1]) != SIZE)
    }
}

fn main() -> ExitCode {
    // A flip moves the pancakes alike in every stack, so `sequences` needs only one kind.
    let rules = (Undo, Sequences::new(|_| 0), Gap, Perimeter::new(), Transposition);
    Lab::standard().puzzle(Pancakes, rules).main()
}
