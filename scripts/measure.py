"""What the benchmark scripts share: timing a process, and showing figures beside targets."""

import argparse
import csv
import os
import resource
import shutil
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

Row = dict[str, str]

SCRAMBLES_HELP = "a folder of random positions by depth, as `benchmarks/scrambles` of nissy-core"


@dataclass(frozen=True)
class Timed:
    cpu: float
    wall: float
    stdout: str
    stderr: str


def timed(*command: object, stdin: str = "", cwd: Path | None = None) -> Timed:
    """Runs a command that must succeed. CPU time is user plus system, of the whole process."""
    before, started = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
    words = [str(word) for word in command]
    done = subprocess.run(words, input=stdin, capture_output=True, text=True, cwd=cwd, check=False)
    wall, after = time.perf_counter() - started, resource.getrusage(resource.RUSAGE_CHILDREN)
    if done.returncode != 0:
        raise SystemExit(f"{' '.join(words)} failed:\n{done.stderr}")
    cpu = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    return Timed(cpu, wall, done.stdout, done.stderr)


@dataclass
class Figure:
    name: str
    value: float
    unit: str
    at_most: float | None = None
    at_least: float | None = None

    def is_met(self) -> bool:
        return (self.at_least or 0) <= self.value <= (self.at_most or self.value)

    def __str__(self) -> str:
        target = f"at most {self.at_most}" if self.at_most else ""
        target = f"at least {self.at_least}" if self.at_least else target
        verdict = "" if self.is_met() else "  MISSED"
        return f"{self.name:<58}{self.value:>9.2f} {self.unit:<4} {target}{verdict}"


def usage(*command: object, status: int = 0, cwd: Path | None = None) -> tuple[float, float]:
    """The wall time in seconds, and the peak resident memory in MiB."""
    words, started = [str(word) for word in command], time.perf_counter()
    process = subprocess.Popen(words, cwd=cwd, stdout=subprocess.DEVNULL)
    _, ending, used = os.wait4(process.pid, 0)
    if os.waitstatus_to_exitcode(ending) != status:
        raise SystemExit(f"{' '.join(words)} failed")
    unit = 2**20 if sys.platform == "darwin" else 2**10
    return time.perf_counter() - started, used.ru_maxrss / unit


def read_rows(path: Path) -> list[Row]:
    with path.open(newline="") as file:
        return list(csv.DictReader(file))


@dataclass(frozen=True)
class Lab:
    """The prunelab binary and a scratch folder."""

    binary: Path
    scratch: Path

    def generate(self, request: str) -> tuple[Path, list[Row]]:
        path = self.scratch / (request.replace(" ", "") + ".csv")
        if not path.exists():
            timed(self.binary, "generate", *request.split(), "-o", path)
        return path, read_rows(path)

    def random_cubes(self, folder: Path, depth: int, count: int) -> tuple[Path, list[str]]:
        """The first of the scrambles in `scrambles-DEPTH.txt`, which have that depth in `htm`."""
        scrambles = (folder / f"scrambles-{depth}.txt").read_text().splitlines()[:count]
        path = self.scratch / f"random-{depth}-{count}.csv"
        flags = ["--metric", "htm", "--node-limit", "1", "--memory", "5M", "--force"]
        timed(self.binary, "label", "-", "-o", path, *flags, stdin="\n".join(scrambles))
        rows = (f"cube,htm,{row['state']},{depth},exact\n" for row in read_rows(path))
        path.write_text("puzzle,metric,state,depth,label\n" + "".join(rows))
        return path, scrambles

    def search_seconds(self, dataset: Path, memory: str) -> float:
        """The mean CPU time of a search under `all`, without table loading."""
        _, rows = self.run(dataset, "all", "--memory", memory, "--no-report")
        return sum(int(row["cpu_ns"]) for row in rows) / len(rows) / 1e9

    def run(self, dataset: Path, rules: str, *more: str) -> tuple[Timed, list[Row]]:
        """One whole `run` on one thread, its reports included."""
        folder = self.scratch / "run"
        shutil.rmtree(folder, ignore_errors=True)
        flags = ["--threads", "1", "--repeats", "1", "--node-limit", "none", "--rules", rules]
        cost = timed(self.binary, "run", dataset, "-o", folder, *flags, *more)
        return cost, read_rows(folder / "results.csv")


def parser(description: str | None) -> argparse.ArgumentParser:
    result = argparse.ArgumentParser(description=description)
    built = Path(__file__).parent.parent / "target/release/prunelab"
    result.add_argument("--prunelab", type=Path, default=built, help="the binary to measure")
    result.add_argument("--only", default="", help="only the lines whose name holds this text")
    return result


def duration(seconds: float) -> str:
    for size, unit in [(1.0, "s"), (1e-3, "ms")]:
        if seconds >= size:
            return f"{seconds / size:.3g} {unit}"
    return f"{seconds * 1e6:.3g} µs"


def show(name: str, theirs: float, ours: float, target: float | None) -> bool:
    """Prints a line of a Markdown table, and returns whether the target is met."""
    ratio = theirs / ours
    met = target is None or ratio >= target
    wanted = "none" if target is None else f"{round(target, 2):,g}×" + ("" if met else " MISSED")
    shown = f"{ratio:,.0f}" if ratio >= 100 else f"{ratio:.2f}"
    print(f"| {name} | {duration(theirs)} | {duration(ours)} | {shown}× | {wanted} |", flush=True)
    return met


def show_header(other: str) -> None:
    print(f"| Work | {other}, each | prunelab, each | Ratio | Target |\n|---|--:|--:|--:|--:|")
