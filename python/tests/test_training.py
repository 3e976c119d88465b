"""Tests of the calls, the reward and the vector environment that are meant for training."""

import csv
import json
import os
import subprocess
import sys
from pathlib import Path

import gymnasium
import numpy as np
import pytest

import prunelab
import prunelab.env

PUZZLES = {
    "cube": {},
    "mayan": {},
    "tiles8": {},
    "tiles2x3": {"target": "blank-last"},
    "tiles2x4": {"moves": "U,L,R"},
    "pyraminx": {},
}


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("name", PUZZLES)
def test_scrambles_children_keys_bounds_and_solutions_agree(name):
    puzzle = prunelab.puzzle(name, memory="5M", **PUZZLES[name])
    depths = np.arange(40) % 5
    states = puzzle.scramble(depths, 7)
    assert (states == puzzle.scramble(depths, 7)).all()
    assert (states != puzzle.scramble(depths, 8)).any()
    distances = puzzle.distance(states, limit=4)
    assert (distances >= 0).all() and (distances <= depths).all() and distances.max() >= 3
    bounds = puzzle.bound(states, "all")
    assert (bounds <= distances).all() and bounds.max() > 1

    children, legal = puzzle.children(states)
    rows, moves = np.nonzero(legal)
    assert (legal == puzzle.legal(states)).all()
    assert (children[legal] == puzzle.step(states[rows], moves)).all()
    assert (children[~legal] == states[np.nonzero(~legal)[0]]).all()

    keys = puzzle.keys(children[legal])
    texts = puzzle.text(children[legal])
    assert keys.dtype == np.uint64
    assert len(set(keys)) == len(set(texts)) == len(set(zip(keys, texts, strict=True)))

    for state, solution, distance in zip(states, puzzle.solve(states, 4), distances, strict=True):
        position = state[None]
        for move in solution.split():
            position = puzzle.step(position, puzzle.moves.index(move))
        assert puzzle.is_solved(position)[0] and len(solution.split()) == distance


def test_known_values_and_refusals():
    tiles = prunelab.puzzle("tiles8")
    states = tiles.parse(["0 1 2 3 4 5 6 7 8", "8 7 6 5 4 3 2 1 0"])
    assert tiles.bound(states, "manhattan").tolist() == [0, 20]
    assert tiles.bound(states, "patterns").tolist() == [0, 28]
    assert tiles.solve(states, limit=5) == ["", None]
    assert tiles.children(states[:0])[0].shape == (0, 4, 9)
    for call, cause in [
        (lambda: tiles.bound(states, "manhatan"), "manhattan"),
        (lambda: tiles.bound(states, "transposition"), "depth-first"),
        (lambda: tiles.scramble([3, -1], 1), "row 1: a depth is 0 to"),
        (lambda: tiles.keys(states * 0), "row 0"),
        (lambda: prunelab.puzzle("mayan").scramble([31], 1), "row 0"),
    ]:
        with pytest.raises(ValueError, match=cause):
            call()


@pytest.mark.parametrize("form", ["jsonl", "csv"])
def test_the_reward_takes_the_columns_of_an_export(form):
    lab = prunelab.Lab()
    for command in [
        "generate tiles8 --target blank-last --depth 4 --count 3 -o d.csv",
        f"export d.csv -o data --format {form} --prompts",
    ]:
        assert lab.main(command.split()) == 0
    with Path(f"data/data.{form}").open(newline="") as file:
        rows = list(map(json.loads, file) if form == "jsonl" else csv.DictReader(file))
    columns = {name: [row[name] for row in rows] for name in rows[0]}
    first, second, _ = columns["solution"]
    back = {"U": "D", "D": "U", "L": "R", "R": "L"}[second[0]]
    texts = [f"<answer>{first}</answer>", f"<answer>{second[0]} {back} {second}</answer>", "Hm."]
    chats = [[{"role": "assistant", "content": text}] for text in texts]
    for completions in [texts, chats]:
        rewards = prunelab.reward(
            prompts=columns["prompt"], completions=completions, trainer_state=None, **columns
        )
        assert rewards == pytest.approx([1, 0.5 * 4 / 6, 0])


def test_the_vector_environment_steps_like_single_ones_and_can_go_deeper():
    arguments = {"puzzle": "tiles8", "depth": "1-2", "max_steps": 4}
    envs = gymnasium.make_vec("prunelab/Puzzle-v0", 50, **arguments)
    assert isinstance(envs, prunelab.env.PuzzleVectorEnv)
    single = prunelab.env.PuzzleEnv(**arguments)
    states, _ = envs.reset(seed=1)
    assert (states == envs.reset(seed=1)[0]).all() and states in envs.observation_space
    assert set(envs.puzzle.distance(states)) == {1, 2}

    envs.depth = 9
    envs.action_space.seed(1)
    steps = np.zeros(50, int)
    has_ended = np.zeros(50, bool)
    total = 0
    for _ in range(12):
        actions = envs.action_space.sample()
        after, rewards, is_solved, is_truncated, info = envs.step(actions)
        steps = np.where(has_ended, 0, steps + 1)
        assert (envs.puzzle.distance(after[has_ended]) == 9).all() and not rewards[has_ended].any()
        assert (is_truncated == ((steps == 4) & ~is_solved)).all()
        for row in np.flatnonzero(~has_ended):
            single.reset(options={"state": states[row]})
            state, reward, _, _, own = single.step(actions[row])
            assert (state == after[row]).all() and reward == rewards[row] == is_solved[row]
            assert (own["action_mask"] == info["action_mask"][row]).all()
        states = after
        has_ended = is_solved | is_truncated
        total += rewards.sum()
    assert total > 0
    with pytest.raises(ValueError, match="50 actions from 0 to 3"):
        envs.step(np.full(50, -1))


def test_a_shallow_environment_builds_no_table(tmp_path):
    code = """
import gymnasium, prunelab.env
for name in ["tiles15", "tiles24"]:
    gymnasium.make("prunelab/Puzzle-v0", puzzle=name, depth=3).reset()
    gymnasium.make_vec("prunelab/Puzzle-v0", 8, puzzle=name, depth="3-20").reset()
"""
    environment = os.environ | {"PRUNELAB_CACHE": str(tmp_path / "cache")}
    subprocess.run([sys.executable, "-c", code], env=environment, check=True)
    assert not list(tmp_path.glob("cache/**/tiles*"))
