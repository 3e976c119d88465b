#!/usr/bin/env python3
"""Loads exports with datasets, pyarrow and pandas, by the lines of docs/exporting.md.

Usage: load_exports.py PRUNELAB
"""

import csv
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
SAMPLE = ROOT / "tests/fixtures/export/dataset.csv"
TEXT = ["id", "puzzle", "metric", "state", "label", "solution"]
MISSING = ["None", "nan", "<NA>"]
# Columns whose cells must come back as they went in, but for the guard of CSV.
FRAGILE = {
    "id": ["-a", "007"],
    "version": ["3.1", "3.10"],
    "stamp": ["1700000000.123456789", "1700000000.123456788"],
    "real": ["0.30000000000000004", "123456.78901234567"],
    "large": ["9007199254740993", "1"],
    "large_with_gap": ["9007199254740993", ""],
    "+2": ["1", "0"],
}
GUARDED = ["-a", "+2"]

Rows = list[dict[str, object]]


def check(name: str, loaded: Rows, expected: list[dict[str, str]]) -> None:
    assert len(loaded) == len(expected) > 0, name
    for row, written in zip(loaded, expected, strict=True):
        for column in TEXT:
            assert row[column] == written[column], (name, column, row)
        # pandas is told of the standard columns' empty cells only.
        for column in ["limit", "depth"] + ([] if "read_csv" in name else ["time"]):
            is_missing = str(row[column]) in MISSING
            value = None if is_missing else row[column]
            assert value == (float(written[column]) if written[column] else None), (name, row)
        moves = "" if str(row["first_moves"]) in MISSING else row["first_moves"]
        words = moves.split() if isinstance(moves, str) else list(moves)
        assert words == written["first_moves"].split(), (name, row)


def export(binary: Path, dataset: Path, name: str, *flags: str) -> None:
    """Every export replaces the last, so that a loader's cache would be found out."""
    command = [binary, "export", dataset, "-o", "out", "--force", "--format", name, *flags]
    subprocess.run(command, check=True, capture_output=True)


def loads(name: str, part: str) -> Iterator[tuple[str, Rows]]:
    """The rows of one file of the export, by each line of the manual that reads its format."""
    import datasets
    import pandas
    import pyarrow.parquet

    datasets.disable_progress_bars()
    manual = (ROOT / "docs/exporting.md").read_text()
    lines = re.findall(r"^((?:datasets|pyarrow|pandas)\.\S+\(.*\))", manual, re.MULTILINE)
    assert len(lines) == 5, lines
    modules = {"datasets": datasets, "pyarrow": pyarrow, "pandas": pandas}
    for line in lines:
        if line.startswith("datasets"):
            loaded = eval(line, modules)
            splits = ["train"] if part == "data" else ["train", "validation", "test"]
            assert list(loaded) == splits, loaded
            yield line, loaded["train"].to_list()
        elif f"train.{name}" in line:
            loaded = eval(line.replace("train.", f"{part}."), modules)
            is_arrow = line.startswith("pyarrow")
            yield line, loaded.to_pylist() if is_arrow else loaded.to_dict("records")


def check_splits(binary: Path, name: str) -> None:
    """Two seeds give cards that differ in their checksums alone."""
    trains = []
    for seed in ["1", "2"]:
        flags = ["--split", "80/10/10", "--seed", seed, "--first-moves"]
        export(binary, SAMPLE, "csv", *flags)
        with open("out/train.csv", newline="") as file:
            trains.append(list(csv.DictReader(file)))
        export(binary, SAMPLE, name, *flags)
        for line, rows in loads(name, "train"):
            check(line, rows, trains[-1])
    assert trains[0] != trains[1]


def check_cells(binary: Path, name: str) -> None:
    table = {"puzzle": ["mayan"] * 2, "state": ["a////"] * 2, "limit": ["1"] * 2} | FRAGILE
    with open("fragile.csv", "w", newline="") as file:
        csv.writer(file).writerows([table, *zip(*table.values(), strict=True)])
    export(binary, Path("fragile.csv"), name)
    for line, rows in loads(name, "data"):
        for column, cells in FRAGILE.items():
            guarded = [
                f"'{text}" if name == "csv" and text in GUARDED else text
                for text in [column, *cells]
            ]
            assert [str(row[guarded[0]]) for row in rows] == guarded[1:], (line, column, rows)


def main(binary: Path) -> None:
    for name in ["csv", "jsonl", "parquet"]:
        check_splits(binary, name)
        check_cells(binary, name)
        print(f"ok {name}")


if __name__ == "__main__":
    prunelab = Path(sys.argv[1]).resolve()
    with tempfile.TemporaryDirectory() as scratch:
        os.environ.update(HF_HOME=scratch, HF_HUB_OFFLINE="1", PRUNELAB_CACHE=scratch)
        os.chdir(scratch)
        main(prunelab)
