"""Helpers for the benchmark scripts: they time processes and print results beside targets."""

import argparse
import csv
import resource
import shutil
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

Row = dict[str, str]

# macOS reports the peak resident memory in bytes, and Linux in KiB.
MAXRSS_PER_MEBIBYTE = 2**20 if sys.platform == "darwin" else 2**10
SCRAMBLES_HELP = "a folder of scrambles-DEPTH.txt files, such as nissy-core's benchmarks/scrambles"


@dataclass(frozen=True)
class Timed:
    """The output of a finished process, and its times in seconds."""

    cpu: float
    wall: float
    stdout: str
    stderr: str


def timed(*command: object, stdin: str = "", cwd: Path | None = None) -> Timed:
    """Runs a command that must succeed. CPU time is user plus system, of the whole process."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    started = time.perf_counter()
    words = [str(word) for word in command]
    done = subprocess.run(words, input=stdin, capture_output=True, text=True, cwd=cwd, check=False)
    wall = time.perf_counter() - started
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    if done.returncode != 0:
        raise SystemExit(f"{' '.join(words)} failed:\n{done.stderr}")
    cpu = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    return Timed(cpu, wall, done.stdout, done.stderr)


@dataclass
class Figure:
    """A measured value, with its target if it has one."""

    name: str
    value: float
    unit: str
    at_most: float | None = None
    at_least: float | None = None

    def is_met(self) -> bool:
        if self.at_most is not None and self.value > self.at_most:
            return False
        return self.value >= (self.at_least or 0)

    def __str__(self) -> str:
        if self.at_least:
            target = f"at least {self.at_least}"
        elif self.at_most:
            target = f"at most {self.at_most}"
        else:
            target = ""
        verdict = "" if self.is_met() else "  MISSED"
        return f"{self.name:<58}{self.value:>9.2f} {self.unit:<4} {target}{verdict}"


def peak_mebibytes(used: resource.struct_rusage) -> float:
    return used.ru_maxrss / MAXRSS_PER_MEBIBYTE


# Runs a command, and prints its exit status, wall seconds and peak memory. A process starts with its
# parent's peak, so the parent has to be small.
LAUNCHER = """
import os, sys, time
started = time.perf_counter()
quiet = [(os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)]
child = os.posix_spawnp(sys.argv[1], sys.argv[1:], os.environ, file_actions=quiet)
_, status, used = os.wait4(child, 0)
print(os.waitstatus_to_exitcode(status), time.perf_counter() - started, used.ru_maxrss)
"""


def wall_and_memory(
    *command: object, status: int = 0, cwd: Path | None = None
) -> tuple[float, float]:
    """Runs a command that must exit with `status`. Returns its wall seconds and its peak MiB."""
    words = [str(word) for word in command]
    launcher = [sys.executable, "-I", "-S", "-c", LAUNCHER]
    found, seconds, peak = subprocess.check_output(launcher + words, cwd=cwd).split()
    if int(found) != status:
        raise SystemExit(f"{' '.join(words)} failed")
    return float(seconds), int(peak) / MAXRSS_PER_MEBIBYTE


def read_rows(path: Path) -> list[Row]:
    with path.open(newline="") as file:
        return list(csv.DictReader(file))


@dataclass(frozen=True)
class Lab:
    """Runs a prunelab binary, and keeps its datasets and results in a scratch folder."""

    binary: Path
    scratch: Path

    def generate(self, request: str) -> tuple[Path, list[Row]]:
        """Returns the dataset that `generate REQUEST` writes, and reuses it on later calls."""
        path = self.scratch / (request.replace(" ", "") + ".csv")
        if not path.exists():
            timed(self.binary, "generate", *request.split(), "-o", path)
        return path, read_rows(path)

    def random_cubes(self, folder: Path, depth: int, count: int) -> tuple[Path, list[str]]:
        """Returns the first `count` cubes of `scrambles-DEPTH.txt`, as a dataset and as scrambles.

        The cubes are known to have that depth in `htm`, so `label` only converts them to states.
        """
        scrambles = (folder / f"scrambles-{depth}.txt").read_text().splitlines()[:count]
        path = self.scratch / f"random-{depth}-{count}.csv"
        flags = ["--metric", "htm", "--node-limit", "1", "--memory", "5M", "--force"]
        timed(self.binary, "label", "-", "-o", path, *flags, stdin="\n".join(scrambles))
        rows = (f"cube,htm,{row['state']},{depth},exact\n" for row in read_rows(path))
        path.write_text("puzzle,metric,state,depth,label\n" + "".join(rows))
        return path, scrambles

    def search_seconds(self, dataset: Path, memory: str) -> float:
        """Returns the mean CPU time of a search with the rule set `all`, without table loading."""
        _, rows = self.run(dataset, "all", "--memory", memory, "--no-report")
        return sum(int(row["cpu_ns"]) for row in rows) / len(rows) / 1e9

    def run(self, dataset: Path, rules: str, *more: str) -> tuple[Timed, list[Row]]:
        """Times a whole `run` on one thread, reports included. Also returns its `results.csv`."""
        folder = self.scratch / "run"
        shutil.rmtree(folder, ignore_errors=True)
        flags = ["--threads", "1", "--repeats", "1", "--node-limit", "none", "--rules", rules]
        cost = timed(self.binary, "run", dataset, "-o", folder, *flags, *more)
        return cost, read_rows(folder / "results.csv")


def parser(description: str | None) -> argparse.ArgumentParser:
    """Returns an argument parser with the flags that most of the scripts take."""
    result = argparse.ArgumentParser(description=description)
    built = Path(__file__).parent.parent / "target/release/prunelab"
    result.add_argument("--prunelab", type=Path, default=built, help="the binary to measure")
    result.add_argument("--only", default="", help="run only the cases whose name has this text")
    return result


def duration(seconds: float) -> str:
    """Formats a time with three significant digits and a fitting unit."""
    for size, unit in [(1.0, "s"), (1e-3, "ms")]:
        if seconds >= size:
            return f"{seconds / size:.3g} {unit}"
    return f"{seconds * 1e6:.3g} µs"


def show_speedup(name: str, theirs: float, ours: float, target: float | None) -> bool:
    """Prints two times and their ratio as a Markdown row. Returns whether the target is met."""
    ratio = theirs / ours
    met = target is None or ratio >= target
    wanted = "none" if target is None else f"{round(target, 2):,g}×" + ("" if met else " MISSED")
    shown = f"{ratio:,.0f}" if ratio >= 100 else f"{ratio:.2f}"
    print(f"| {name} | {duration(theirs)} | {duration(ours)} | {shown}× | {wanted} |", flush=True)
    return met


def show_speedup_header(other: str) -> None:
    """Prints the header for `show_speedup`. `other` names what prunelab is compared with."""
    print(f"| Work | {other}, each | prunelab, each | Ratio | Target |\n|---|--:|--:|--:|--:|")
