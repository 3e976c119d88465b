"""Tests of the installed package. Many compare it with the `prunelab` command that it installs."""

import csv
import itertools
import json
import multiprocessing
import os
import pickle
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

import prunelab
import prunelab.__main__
import prunelab.env

COMMAND = Path(sys.executable).with_name("prunelab")
PUZZLES = [("cube", "qtm"), ("cube", "htm"), ("mayan", None), ("tiles8", None), ("tiles15", None)]
cube = prunelab.puzzle("cube")
mayan = prunelab.puzzle("mayan")
tiles = prunelab.puzzle("tiles15")


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(arguments, *more):
    return subprocess.run(
        [COMMAND, *arguments.split(), *more], capture_output=True, text=True, check=False
    )


def rows(path):
    with open(path, newline="") as file:
        return list(csv.DictReader(file))


def generate_by_command(name, metric, flags="--depth 4 --count 12 --seed 3"):
    metric = f"--metric {metric}" if metric else ""
    assert run(f"generate {name} {metric} {flags} -o d.csv").returncode == 0
    return rows("d.csv")


@pytest.mark.parametrize(("name", "metric"), PUZZLES)
def test_generated_states_match_the_command_and_its_solutions_solve_them(name, metric):
    puzzle = prunelab.puzzle(name, metric)
    written = generate_by_command(name, metric)
    states = puzzle.generate(depth=4, count=12, seed=3)
    assert states.dtype == np.uint8 and puzzle.text(states) == [row["state"] for row in written]
    assert (puzzle.parse(puzzle.text(states)) == states).all()
    assert (puzzle.distance(states, limit=3) == -1).all()
    one_hot = puzzle.one_hot(states).reshape(12, puzzle.width, puzzle.values)
    assert (one_hot.argmax(axis=2) == states).all() and (one_hot.sum(axis=2) == 1).all()
    for step in range(4):
        assert (puzzle.distance(states) == 4 - step).all() and not puzzle.is_solved(states).any()
        moves = [puzzle.moves.index(row["solution"].split()[step]) for row in written]
        assert puzzle.legal(states)[range(12), moves].all()
        states = puzzle.step(states, moves)
    assert puzzle.is_solved(states).all() and (states == puzzle.solved).all()


def test_keyword_options_act_like_command_line_flags():
    written = generate_by_command("mayan", None, "--depth 3-4 --count 3 --matched --limit 5")
    states = mayan.generate("3-4", 3, matched=True, limit=5, unique=False)
    assert mayan.text(states) == [row["state"] for row in written]
    with pytest.warns(UserWarning, match="only 12 positions"):
        assert len(np.unique(cube.canonical(cube.generate(1, 20)), axis=0)) == 1


def test_prompts_and_scores_are_those_of_export_and_judge():
    written = generate_by_command("cube", "qtm")
    run("export d.csv -o out --prompts")
    texts = [row["state"] for row in written]
    assert cube.prompt(texts) == [row["prompt"] for row in rows("out/data.csv")]
    forms = ["<answer>{}</answer>", "The solution is: {} U U'", "```\n{}", "**none**", "`R`", ""]
    responses = [form.format(row["solution"]) for form, row in zip(forms * 2, written, strict=True)]
    with open("a.jsonl", "w") as file:
        for row, response in zip(written, responses, strict=True):
            print(json.dumps({"id": row["id"], "response": response}), file=file)
    assert run("judge d.csv -o judged --answers a.jsonl").returncode == 1
    for score, row in zip(cube.score(texts, responses), rows("judged/answers.csv"), strict=True):
        assert score["extracted"] == row["extracted"] and score["reward"] == float(row["reward"])
        assert score.keys() == row.keys() - {"id", "sample"}
        marks = ["legal", "solving", "within_limit", "optimal"]
        assert all(score[name] == int(row[name]) for name in marks)
    assert cube.score(texts[1], responses[1])["reward"] == pytest.approx(1 / 3, abs=1e-6)
    assert [mayan.score("aa/a///", "none", limit)["optimal"] for limit in [1, 2]] == [True, False]


@pytest.mark.filterwarnings("ignore:.*no `limit`")
def test_each_response_has_its_own_limit_and_depth():
    boards = ["aa/a///"] * 2
    replies = ["none"] * 2
    for limits in [[1, 2], np.array([1, 2]), [1.0, float("nan")]]:
        assert [row["reward"] for row in mayan.score(boards, replies, limits)] == [1, 0]
    assert [row["reward"] for row in mayan.score(boards, replies, [1, 2], [-1, 2])] == [1, 0]
    assert "at most 2 moves" in mayan.prompt(mayan.parse(boards), [1, 2])[1]
    with pytest.warns(UserWarning, match="no `limit`"):
        mayan.score(boards[0], "none")
    with pytest.raises(ValueError, match="`limit` has 1 values"):
        mayan.score(boards, replies, [1])
    assert mayan.score(boards[0], "01R 10R", extract="tags")["extracted"] == ""


def test_a_given_depth_is_not_proven_again():
    # The true depth is 2. A search would find that, and give this answer the full reward.
    assert mayan.score("aa/a///", "01R 10R", depth=1)["reward"] == 0.25
    with pytest.warns(UserWarning, match="shorter than the `depth`"):
        mayan.score("aa/a///", "01R 10R", depth=3)


def test_a_score_does_not_depend_on_earlier_calls():
    board = "a/aa///"
    replies = ["00R 10R", "none", "10R"]
    for order in itertools.permutations(range(3)):
        rewards = {n: mayan.score(board, replies[n], 2)["reward"] for n in order}
        assert rewards == {0: 0.25, 1: 0, 2: 1}


def test_integers_of_any_type_and_layout_are_accepted():
    states = cube.generate(5, 5000)
    after = cube.step(states, np.full(5000, 3))
    for other in [states.tolist(), states.astype(np.int64), np.asfortranarray(states)]:
        assert (cube.step(other, 3) == after).all()
    assert (cube.step(states[::-2], np.full(2500, 3, np.uint8)) == after[::-2]).all()
    assert cube.step([], []).shape == (0, 54)


def edited(puzzle, columns, values):
    """Returns 5,002 solved positions, with `values` written into the last two."""
    states = puzzle.solved.repeat(5002, axis=0).astype(np.int16)
    states[5000:, columns] = values
    return states


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: prunelab.puzzle("cubes"), "did you mean `cube`"),
        (lambda: prunelab.puzzle("mayan", metric="htm"), "has no metric"),
        (lambda: cube.parse([*cube.text(cube.solved), "UUU"]), "row 1: a cube has 54 stickers"),
        (lambda: cube.parse([None]), "row 0: expected text"),
        (lambda: cube.step(edited(cube, 0, 6), 0), "row 5000: 6 is not from 0 to 5"),
        (lambda: cube.text(edited(cube, 0, 256)), "row 5000: 256 is out of range"),
        (lambda: cube.distance(edited(cube, [5, 10], [1, 0])), "row 5000: a flipped edge"),
        (lambda: cube.one_hot(edited(cube, 4, 1)), "row 5000: the centers"),
        (lambda: mayan.legal(edited(mayan, 8, 1)), "row 5000: the block in column 1, row 1"),
        (lambda: mayan.text(edited(mayan, [0, 1, 2], 1)), "row 5000: .* run of 3"),
        (lambda: tiles.is_solved(edited(tiles, 1, 2)), "row 5000: 2 occurs twice"),
        (lambda: tiles.distance(edited(tiles, [1, 2], [2, 1])), "row 5000: .* cannot reach"),
        (lambda: tiles.step(tiles.solved, [0]), "row 0: U cannot be played"),
        (lambda: cube.step(cube.solved, [-1]), "row 0: the moves are 0 to 11"),
        (lambda: cube.step(cube.solved, [0, 1]), "1 state came with 2 moves"),
        (lambda: cube.step(cube.solved, [0.5]), "whole numbers"),
        (lambda: cube.legal(mayan.solved), r"shape \(n, 54\)"),
        (lambda: mayan.distance(mayan.solved, limit=31), "above the most"),
        (lambda: cube.generate(5, -1), "`count` cannot be -1"),
        (lambda: cube.generate(5, 10**9), "more than the limit"),
        (lambda: cube.generate(27), "no cube is deeper"),
        (lambda: cube.generate(5, unifrom=True), "did you mean `uniform`"),
        (lambda: cube.generate(5, random=True), "cannot be given with `depth`"),
    ],
)
def test_bad_input_names_its_row_and_cause(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()


def test_a_long_call_lets_other_threads_run_and_stops_on_ctrl_c():
    # A shell starts background jobs with Ctrl-C ignored.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    years_of_work = cube.generate(random=True, count=50)
    # The timer's thread can only send its signal if the call releases the interpreter's lock.
    threading.Timer(0.5, signal.raise_signal, [signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        cube.distance(years_of_work.repeat(1000, axis=0))
    assert cube.distance(cube.solved) == [0]


def depths(puzzle):
    return set(puzzle.distance(puzzle.generate(3, 10)).tolist())


@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_puzzle_works_in_a_forked_worker():
    assert depths(pickle.loads(pickle.dumps(mayan))) == {3}
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(depths, [mayan]).get(timeout=120) == {3}


@pytest.mark.parametrize(("name", "metric"), PUZZLES)
def test_the_environment_passes_the_gymnasium_checker_and_can_be_won(name, metric):
    env = gymnasium.make("prunelab/Puzzle-v0", puzzle=name, metric=metric, depth=1).unwrapped
    check_env(env)
    outcomes = set()
    for action in range(env.action_space.n):
        env.reset(seed=1)
        outcomes.add(env.step(action)[1:3])
    assert outcomes == {(1.0, True), (0.0, False)}


def test_the_environment_follows_its_depth_and_options_at_once():
    env = gymnasium.make("prunelab/Puzzle-v0", puzzle="tiles8", depth="2-5", memory="8M")
    puzzle = env.unwrapped.puzzle

    def depth(**arguments):
        return int(puzzle.distance(env.reset(**arguments)[0][None])[0])

    assert {depth(seed=1), *(depth() for _ in range(30))} == {2, 3, 4, 5}
    assert depth(options={"depth": 9}) == 9 and depth() <= 5
    assert depth(options={"state": "1 0 2 3 4 5 6 7 8"}) == 1
    env.unwrapped.depth = 7
    assert depth() == 7
    with pytest.raises(ValueError, match="unknown option `dept`"):
        env.reset(options={"dept": 3})


def test_one_process_runs_one_command_after_another():
    commands = [
        "generate mayan --depth 2 --count 3 -o a.csv --threads 1",
        "generate --no-such-flag",
        "run a.csv -o out --rules all --threads 3 --no-report",
    ]
    script = f"from prunelab._native import main; print([main([], c.split()) for c in {commands}])"
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, check=True)
    assert done.stdout.strip() == b"[0, 2, 0]"
    assert json.loads(Path("out/run.json").read_text())["threads"] == 3


@pytest.mark.parametrize("safe_path", ["", "1"])
def test_a_restart_imports_from_pythonpath_and_not_from_the_current_folder(tmp_path, safe_path):
    Path("prunelab.py").write_text("raise SystemExit('imported from the current folder')")
    package = tmp_path / "site/prunelab"
    package.mkdir(parents=True)
    (package / "__init__.py").touch()
    (package / "__main__.py").write_text("def main(): print('imported from PYTHONPATH')")
    # With PYTHONSAFEPATH set, the first entry of `sys.path` is the user's own, and must stay.
    environment = {**os.environ, "PYTHONSAFEPATH": safe_path, "PYTHONPATH": str(package.parent)}
    command = prunelab.__main__.RESTART
    done = subprocess.run(command, env=environment, capture_output=True, text=True, check=False)
    assert done.stdout == "imported from PYTHONPATH\n", done.stderr


def test_the_command_judges_programs_and_keeps_its_exit_statuses():
    generate_by_command("mayan", None)
    judged = run("judge d.csv -o out --", COMMAND, "solve", "mayan")
    assert judged.returncode == 0 and "Accepted in 12" in judged.stdout
    assert json.loads(Path("out/run.json").read_text())["command_line"][:2] == ["prunelab", "judge"]
    assert run("verify absent.csv").returncode == 2
    arguments = ["generate", "mayan", "--depth", "10", "--count", "100000", "-o", "deep.csv"]
    with subprocess.Popen([COMMAND, *arguments]) as process:
        while process.poll() is None and not Path("deep.csv.checkpoint").exists():
            time.sleep(0.05)
        time.sleep(2)
        process.send_signal(signal.SIGINT)
    assert process.returncode == 130
