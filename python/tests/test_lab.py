"""Tests of heuristics that are written in Python."""

import csv
import os
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path

import numpy as np
import pytest

import prunelab

SCRIPT = """
import os, time
import prunelab

lab = prunelab.Lab()
tiles = prunelab.puzzle("tiles8")
calls = 0

@lab.heuristic("tiles8", admissible=True)
def mine(states):
    global calls
    calls += 1
    if calls == int(os.environ.get("FAIL_AT", 0)):
        raise OSError("the weights are gone")
    time.sleep(float(os.environ.get("SLEEP", 0)))
    return tiles.bound(states, "manhattan")

lab.main()
"""
RUN = "run d.csv -o out --rules undo+mine --repeats 1 --threads 1"
tiles = prunelab.puzzle("tiles8")


@pytest.fixture(autouse=True)
def in_folder_with_boards(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    generate = ["generate", "tiles8", "--depth", 18, "--count", 20, "-o", "d.csv"]
    assert prunelab.Lab().main(generate) == 0


def manhattan(states):
    places = np.arange(9)
    steps = abs(states // 3 - places // 3) + abs(states % 3 - places % 3)
    return (steps * (states != 0)).sum(axis=1)


def read(path):
    with Path(path).open(newline="") as file:
        return list(csv.DictReader(file))


def of_config(rows, config, *columns):
    return [[row[column] for column in columns] for row in rows if row["config"] == config]


def script(arguments, **environment):
    command = [sys.executable, "script.py", *arguments.split()]
    environment = os.environ | environment
    return subprocess.run(command, env=environment, capture_output=True, text=True, check=False)


@pytest.mark.parametrize("search", ["", "@search=astar", "@search=astar@batch=50", "@search=beam"])
def test_a_function_searches_exactly_as_the_built_in_rule_does(search, capfd):
    lab = prunelab.Lab()
    assert lab.heuristic("tiles8", name="mine", admissible=True)(manhattan) is manhattan
    sets = [f"undo+parity+{rule}{search}" for rule in ["mine", "manhattan"]]
    rows = lab.run("d.csv", Path("out"), rules=sets, repeats=1)
    mine, built_in = (
        of_config(rows, name, "nodes", "expanded", "stored", "solution") for name in sets
    )
    assert mine == built_in and len(mine) == 20
    assert capfd.readouterr().out == "" and Path("out/report.html").exists()


def test_it_is_ranked_estimated_swept_and_audited():
    lab = prunelab.Lab()

    @lab.heuristic("tiles8", admissible=True, settings={"share": 1.0, "less": 0})
    def mine(states, share, less):
        assert isinstance(less, int) and states.dtype == np.uint8 and len(states) > 0
        return (share * manhattan(states) - less)[:, None]

    lab.run("d.csv", "ranked", plan="shapley", vary="undo+mine+manhattan", estimate=True, repeats=1)
    factors = {row["rule"]: row for row in read("ranked/tables/tiles8-ranking.csv")}
    assert factors.keys() == {"undo", "mine", "manhattan"}
    estimates = read("ranked/estimates.csv")
    assert (
        of_config(estimates, "mine", "nodes")[:2] == of_config(estimates, "manhattan", "nodes")[:2]
    )

    rows = lab.run(
        "d.csv", "swept", "undo+mine@search=astar", sweep={"share": [0.55, 1]}, repeats=1
    )
    nodes = [sum(int(row["nodes"]) for row in rows[first::2]) for first in [0, 1]]
    assert nodes[0] > 2 * nodes[1] and {row["length"] for row in rows} == {"18"}

    audit = ["audit", "tiles8", "--seconds", 0.2, "--rules"]
    assert lab.main([*audit, "mine@less=1"]) == 0
    assert lab.main([*audit, "mine@share=1.5"]) == 1
    with pytest.warns(UserWarning, match="wrong answer"):
        lab.run("d.csv", "false", "undo+mine@share=1.5", repeats=1)
    assert "is declared admissible, but overestimates" in Path("false/summary.md").read_text()


def test_the_report_counts_the_overestimates():
    lab = prunelab.Lab()
    lab.heuristic("tiles8", name="bold")(lambda states: 1.75 * manhattan(states))
    rows = lab.run("d.csv", "out", ["bold@search=astar", "undo+bold", "all"], repeats=1)
    assert max(int(row["length"]) for row in rows) > 18
    excesses = 1.75 * manhattan(tiles.parse(row["state"] for row in read("d.csv"))) - 18
    (row,) = read("out/tables/tiles8-overestimates.csv")
    assert int(row["overestimated"]) == (excesses > 0).sum() > 0
    assert float(row["mean_excess"]) == pytest.approx(excesses[excesses > 0].mean(), rel=1e-5)
    assert float(row["worst_excess"]) == excesses.max()
    assert not any(row["rule"] == "bold" for row in read("out/cuts.csv") if row["config"] == "all")


@pytest.mark.parametrize(
    ("function", "error", "cause"),
    [
        (lambda _: 1 / 0, ZeroDivisionError, "division"),
        (lambda _: None, ValueError, "returned None"),
        (lambda states: states, ValueError, r"returned the shape \(\d+, 9\)"),
        (lambda states: ["far"] * len(states), ValueError, "could not convert"),
        (lambda states: np.full(len(states), np.nan), ValueError, "gave NaN for the row"),
    ],
)
def test_a_faulty_function_raises(function, error, cause):
    lab = prunelab.Lab()
    lab.heuristic("tiles8", name="bad")(function)
    with pytest.raises(error, match=cause):
        lab.run("d.csv", "out", ["bad"])
    assert len(lab.run("d.csv", "other", ["manhattan"], repeats=1)) == 20


def test_bad_arguments_name_their_cause():
    lab = prunelab.Lab()
    for arguments, cause in [(["tile8"], "tiles8"), (["tiles8"], "already has a rule")]:
        with pytest.raises(ValueError, match=cause):
            lab.heuristic(*arguments)(manhattan)
    with pytest.raises(ValueError, match="unknown rule"):
        lab.run("d.csv", "out", ["mine"])
    with pytest.raises(ValueError, match="--repets"):
        lab.run("d.csv", "out", repets=1)


def test_an_exception_loses_no_row_and_only_the_same_script_continues():
    Path("script.py").write_text(SCRIPT)
    failed = script(RUN, FAIL_AT="300")
    assert failed.returncode == 2
    assert "Traceback" in failed.stderr and "OSError: the weights are gone" in failed.stderr
    kept = read("out/results.csv")
    assert 0 < len(kept) < 20

    Path("script.py").write_text(SCRIPT + "# changed\n")
    changed = script(RUN)
    assert changed.returncode == 2 and "the outside rules" in changed.stderr
    Path("script.py").write_text(SCRIPT)
    assert script(RUN).returncode == 0
    rows = read("out/results.csv")
    assert len(rows) == 20 and all(row in rows for row in kept)


def test_other_weights_do_not_continue_a_run():
    lab = prunelab.Lab()
    weights = [1.0]
    lab.heuristic("tiles8", name="net")(lambda states: weights[0] * manhattan(states))
    assert lab.run("d.csv", "out", ["net"], repeats=1) == lab.run(
        "d.csv", "out", ["net"], repeats=1
    )
    weights[0] = 1.1
    with pytest.raises(ValueError, match="the outside rules"):
        lab.run("d.csv", "out", ["net"], repeats=1)


def test_ctrl_c_stops_a_script_that_then_continues():
    Path("script.py").write_text(SCRIPT)
    command = [sys.executable, "script.py", *RUN.split()]
    process = subprocess.Popen(command, env=os.environ | {"SLEEP": "0.02"})
    while not Path("out/results.csv").exists():
        assert process.poll() is None
        time.sleep(0.02)
    process.send_signal(signal.SIGINT)
    assert process.wait() == 130
    assert script(RUN).returncode == 0


def test_ctrl_c_raises_in_run_and_leaves_the_handler_of_python_in_place():
    lab = prunelab.Lab()
    interrupt = threading.Thread(target=os.kill, args=(os.getpid(), signal.SIGINT))

    @lab.heuristic("tiles8")
    def mine(states):
        if Path("out/results.csv").exists() and interrupt.ident is None:
            interrupt.start()
            interrupt.join()
        return manhattan(states)

    with pytest.raises(KeyboardInterrupt):
        lab.run("d.csv", "out", ["mine"])
    assert len(lab.run("d.csv", "out", ["mine"])) == 60
    with pytest.raises(KeyboardInterrupt):
        signal.raise_signal(signal.SIGINT)


def test_time_that_the_function_spends_waiting_is_counted():
    lab = prunelab.Lab()
    lab.heuristic("tiles8", name="slow")(lambda states: time.sleep(0.002) or 3 * manhattan(states))
    row = lab.run("d.csv", "out", ["slow@search=beam@width=50"], repeats=1, no_report=True)[0]
    assert int(row["cpu_ns"]) >= 2e6 * int(row["length"])
