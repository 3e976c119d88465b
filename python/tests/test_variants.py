"""Tests of puzzles from definitions, and of puzzles with other moves or targets."""

import csv
import pickle
import subprocess
import sys
from pathlib import Path

import gymnasium
import pytest

import prunelab
import prunelab.env

COMMAND = Path(sys.executable).with_name("prunelab")
RING = """Set P 5 1
Solved
P
1 2 3 4 5
End
Move R
P
2 3 4 5 1
End
Move S
P
2 1 3 4 5
End
"""


@pytest.fixture
def ring(tmp_path: Path) -> Path:
    path = tmp_path / "my ring.tws"
    path.write_text(RING)
    return path


def test_a_definition_generates_what_the_command_does(ring: Path) -> None:
    puzzle = prunelab.puzzle(ring, metric="qtm")
    assert (puzzle.name, puzzle.moves) == ("my_ring", ["R", "R'", "S"])
    dataset = ring.with_name("d.csv")
    flags = ["--metric", "qtm", "--depth", "4", "--count", "5", "-o", str(dataset)]
    subprocess.run([COMMAND, "generate", ring, *flags], check=True)
    rows = list(csv.DictReader(dataset.read_text().splitlines()))
    states = puzzle.generate(4, 5)
    assert puzzle.text(states) == [row["state"] for row in rows]
    assert puzzle.distance(states).tolist() == [4] * 5
    assert puzzle.variant == rows[0]["puzzle_variant"]


def test_moves_and_targets_change_the_distance() -> None:
    board = "1 2 3 4 5 6 0 7 8"
    for target, depth in [(None, 22), ("blank-last", 2), ("blank-first", 22)]:
        tiles = prunelab.puzzle("tiles8", target=target)
        assert tiles.distance(tiles.parse([board])).tolist() == [depth]
        # Proven depths are cached, but never shared between targets.
        assert tiles.score(board, "<answer>R R</answer>")["optimal"] == (depth == 2)
    for moves in ["U,R", ["R", "U"]]:
        assert {name[0] for name in prunelab.puzzle("cube2", moves=moves).moves} == {"U", "R"}


def test_a_pickled_puzzle_is_never_taken_for_a_changed_one(ring: Path) -> None:
    pickled = pickle.dumps(prunelab.puzzle(ring, moves="R"))
    assert pickle.loads(pickled).moves == ["R", "R2", "R2'", "R'"]
    ring.write_text(RING.replace("2 3 4 5 1", "5 1 2 3 4"))
    with pytest.raises(ValueError, match="has changed"):
        pickle.loads(pickled)


def test_the_environment_takes_a_target() -> None:
    env = gymnasium.make("prunelab/Puzzle-v0", puzzle="tiles2x2", target="blank-last", depth=0)
    assert env.reset(seed=1)[0].tolist() == [1, 2, 3, 0]


def test_bad_requests_name_their_cause(ring: Path) -> None:
    with pytest.raises(ValueError, match="cannot read"):
        prunelab.puzzle(ring.with_name("none.tws"))
    with pytest.raises(ValueError, match="neither --moves nor --target"):
        prunelab.puzzle("mayan", moves="00R")
    ring.write_text(RING.replace("2 1 3 4 5", "2 2 3 4 5"))
    with pytest.raises(ValueError, match=r"my ring\.tws, line 12"):
        prunelab.puzzle(ring)
