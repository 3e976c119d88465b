#!/usr/bin/env python3
"""Generates, proves, splits and exports a million cubes, and holds that against its targets."""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

SECONDS = 60
MEBIBYTES = 1024


def measure(binary: Path, scratch: str, arguments: str) -> tuple[float, float]:
    """Prints and returns the wall time in seconds and the peak resident memory in MiB."""
    started = time.perf_counter()
    process = subprocess.Popen(
        [binary, *arguments.split(), "--threads", "2"],
        cwd=scratch,
        env={**os.environ, "PRUNELAB_CACHE": f"{scratch}/tables"},
        stdout=subprocess.DEVNULL,
    )
    _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        sys.exit(f"prunelab {arguments} failed")
    seconds = time.perf_counter() - started
    mebibytes = usage.ru_maxrss / (1 << 20 if sys.platform == "darwin" else 1 << 10)
    print(f"| `{arguments}` | {seconds:.1f} s | {mebibytes:.0f} MiB |", flush=True)
    return seconds, mebibytes


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    built = Path(__file__).parent.parent / "target/release/prunelab"
    parser.add_argument("--prunelab", type=Path, default=built, help="the binary to measure")
    parser.add_argument("--all", action="store_true", help="also time label and first moves")
    options = parser.parse_args()
    binary = options.prunelab.resolve()

    print("| Command | Wall time | Peak memory |\n|---|--:|--:|")
    with tempfile.TemporaryDirectory() as scratch:
        made = measure(binary, scratch, "generate cube --depth 8-10 --count 333334 -o cubes.csv")
        exports = [
            measure(binary, scratch, f"export cubes.csv -o {name} --format {name} --split 80/10/10")
            for name in ["parquet", "csv", "jsonl"]
        ]
        if options.all:
            measure(binary, scratch, "label cubes.csv -o labeled.csv")
            measure(binary, scratch, "export csv/test.csv -o policy --format parquet --first-moves")

    seconds = made[0] + max(seconds for seconds, _ in exports)
    mebibytes = max(mebibytes for _, mebibytes in [made, *exports])
    print(f"\nWith the slowest format: {seconds:.1f} s of {SECONDS}, ", end="")
    print(f"{mebibytes:.0f} MiB of {MEBIBYTES}")
    return int(seconds > SECONDS or mebibytes > MEBIBYTES)


if __name__ == "__main__":
    sys.exit(main())
