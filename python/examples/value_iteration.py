"""Trains a small value network for the 15-puzzle by value iteration, and reports on it beside the
Manhattan distance and the pattern databases, in the same A*.

The network sees no solution and no distance. It learns that a solved board is worth 0, and any
other board one more than its best child (Agostinelli and others, 2019). The script needs
`pip install ./python scikit-learn`, and takes about a minute on two cores.
"""

import argparse
import sys
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from sklearn.neural_network import MLPRegressor

import prunelab

State = NDArray[np.uint8]

BOARDS_PER_ROUND = 30_000
LONGEST_SCRAMBLE = 70
# The network's output is multiplied by this, so that it learns numbers near 1.
SCALE = 20.0

tiles = prunelab.puzzle("tiles15")
network = MLPRegressor(hidden_layer_sizes=(256, 64), batch_size=256, alpha=0.0, random_state=1)
lab = prunelab.Lab()


def inputs(states: State) -> NDArray[np.float32]:
    return tiles.one_hot(states).astype(np.float32)


@lab.heuristic("tiles15", name="net", admissible=False)
def value(states: State) -> NDArray[np.float32]:
    """Estimates the distance with a network that was trained by value iteration."""
    values: NDArray[np.float32] = np.maximum(SCALE * network.predict(inputs(states)), 0)
    return np.where(tiles.is_solved(states), 0, values)


def train(rounds: int) -> None:
    random = np.random.default_rng(1)
    network.partial_fit(inputs(tiles.solved.repeat(256, axis=0)), np.zeros(256, np.float32))
    for number in range(rounds):
        # Each round carries the values one move farther from the goal.
        longest = min(LONGEST_SCRAMBLE, 5 + 2 * number)
        states = tiles.scramble(random.integers(1, longest + 1, BOARDS_PER_ROUND), seed=number)
        children, legal = tiles.children(states)
        child_values = np.full(legal.shape, np.inf, np.float32)
        child_values[legal] = value(children[legal])
        targets = np.where(tiles.is_solved(states), 0, 1 + child_values.min(axis=1))
        network.partial_fit(inputs(states), targets / SCALE)
        if number % 10 == 9:
            print(f"round {number + 1}: the mean value is {targets.mean():.1f}", file=sys.stderr)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, default=Path("value-iteration"))
    parser.add_argument("--rounds", type=int, default=120, help="rounds of value iteration")
    parser.add_argument("--depth", type=int, default=40, help="the depth of the test boards")
    parser.add_argument("--memory", default="64M", help="for the tables, and for each search")
    options = parser.parse_args()
    if options.folder.exists():
        parser.error(f"{options.folder} exists; name another folder")
    train(options.rounds)

    options.folder.mkdir(parents=True)
    boards = options.folder / "boards.csv"
    memory = ["--memory", options.memory]
    generate = ["generate", "tiles15", "--depth", options.depth, "--count", 30, "-o", boards]
    run = ["run", boards, "-o", options.folder / "study", "--repeats", 1]
    run += [
        f"--rules=undo+{rule}@search=astar@batch=100" for rule in ["net", "manhattan", "patterns"]
    ]
    return lab.main([*generate, *memory]) or lab.main([*run, *memory])


if __name__ == "__main__":
    sys.exit(main())
