"""Trains a small policy on a strict split, solves the test cubes by beam search, and scores that.

It needs `pip install ./python scikit-learn`, and takes about a minute.
"""

import csv
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from sklearn.neural_network import MLPClassifier

import prunelab

BEAM, MOST_MOVES, EPOCHS = 64, 12, 4
cube = prunelab.puzzle("cube", metric="qtm")


def run(command: str, folder: Path) -> None:
    done = subprocess.run(
        [sys.executable, "-m", "prunelab", *command.split()], cwd=folder, check=False
    )
    # `judge` exits with 1 unless every answer is optimal.
    if done.returncode > 1:
        sys.exit(done.returncode)


def read(path: Path) -> list[dict[str, str]]:
    with path.open(newline="") as file:
        return list(csv.DictReader(file))


def beam_search(policy: MLPClassifier, start: str) -> tuple[str, int]:
    """The moves, or nothing if the beam finds none, and the nodes."""
    states, scores, nodes = cube.parse([start]), np.zeros(1), 0
    paths: NDArray[np.intp] = np.zeros((1, 0), np.intp)
    for _ in range(MOST_MOVES):
        odds = policy.predict_proba(cube.one_hot(states).astype(np.float32))
        totals = scores[:, None] + np.log(odds + 1e-9)
        parents, moves = np.unravel_index(np.argsort(-totals, axis=None)[:BEAM], totals.shape)
        states, scores = cube.step(states[parents], moves), totals[parents, moves]
        paths, nodes = np.column_stack([paths[parents], moves]), nodes + len(moves)
        for path in paths[cube.is_solved(states)]:
            return " ".join(cube.moves[move] for move in path), nodes
    return "", nodes


def main(folder: Path) -> None:
    run("generate cube --depth 7-9 --count 8000 --uniform -o cubes.csv", folder)
    split = "export cubes.csv --split 98/2 --strict --opaque-ids"
    run(f"{split} -o cubes", folder)
    run(f"{split} -o steps --steps", folder)

    steps = [row for row in read(folder / "steps/train.csv") if row["move"]]
    inputs = cube.one_hot(cube.parse(row["state"] for row in steps)).astype(np.float32)
    targets = [cube.moves.index(row["move"]) for row in steps]
    policy = MLPClassifier((256, 64), learning_rate_init=2e-3, random_state=1)
    for _ in range(EPOCHS):
        policy.partial_fit(inputs, targets, classes=range(len(cube.moves)))

    with (folder / "answers.csv").open("w", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["id", "response", "nodes"])
        for row in read(folder / "cubes/test.csv"):
            writer.writerow([row["id"], *beam_search(policy, row["state"])])
    run("judge cubes/test.csv -o scores --answers answers.csv", folder)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
