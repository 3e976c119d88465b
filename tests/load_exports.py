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
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
SAMPLE = ROOT / "tests/fixtures/export/dataset.csv"
TEXT = ["id", "puzzle", "metric", "state", "label", "solution"]
MISSING = ["None", "nan", "<NA>"]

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


def main(binary: Path) -> None:
    import datasets
    import pandas
    import pyarrow.parquet

    datasets.disable_progress_bars()
    manual = (ROOT / "docs/exporting.md").read_text()
    lines = re.findall(r"^((?:datasets|pyarrow|pandas)\.\S+\(.*\))", manual, re.MULTILINE)
    assert len(lines) == 5, lines
    modules = {"datasets": datasets, "pyarrow": pyarrow, "pandas": pandas}
    for name in ["csv", "jsonl", "parquet"]:
        out = Path(name, "out")
        flags = ["--format", name, "--split", "80/10/10", "--first-moves"]
        subprocess.run(
            [binary, "export", SAMPLE, "-o", out, *flags], check=True, capture_output=True
        )
        with open("csv/out/train.csv", newline="") as file:
            expected = list(csv.DictReader(file))
        for line in lines:
            if line.startswith("datasets") or f"train.{name}" in line:
                loaded = eval(line.replace('"out', f'"{out}'), modules)
                if line.startswith("datasets"):
                    assert list(loaded) == ["train", "validation", "test"], loaded
                    rows = loaded["train"].to_list()
                elif line.startswith("pyarrow"):
                    rows = loaded.to_pylist()
                else:
                    rows = loaded.to_dict("records")
                check(line, rows, expected)
                print(f"ok {name}: {line}")


if __name__ == "__main__":
    prunelab = Path(sys.argv[1]).resolve()
    with tempfile.TemporaryDirectory() as scratch:
        os.environ.update(HF_HOME=scratch, HF_HUB_OFFLINE="1", PRUNELAB_CACHE=scratch)
        os.chdir(scratch)
        main(prunelab)
