"""`Lab`, which makes Python functions rules of prunelab's searches."""

import csv
import hashlib
import inspect
import marshal
import os
import shlex
import signal
import sys
import threading
import traceback
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

from numpy.typing import ArrayLike

from . import _native
from ._restart import RESTART

Function = TypeVar("Function", bound=Callable[..., ArrayLike])
StrPath = str | os.PathLike[str]

CHECK_FAILED = 1
BAD_INPUT = 2
INTERRUPTED = 130


def script_path() -> Path | None:
    """The file of the running script. A notebook or an interactive session has none."""
    path = Path(getattr(sys.modules["__main__"], "__file__", None) or "")
    return path if path.is_file() else None


def code_of(function: Callable[..., object]) -> bytes:
    """The file that defines a function, or without a file its own source or bytecode."""
    defined = inspect.unwrap(getattr(function, "func", function))
    if not inspect.isroutine(defined):
        defined = type(defined)
    try:
        path = Path(inspect.getfile(defined))
        return path.read_bytes() if path.is_file() else inspect.getsource(defined).encode()
    except (OSError, TypeError):
        return marshal.dumps(getattr(defined, "__code__", None))


def flags_of(options: Mapping[str, Any]) -> Iterator[str]:
    """Writes `node_limit=5` as `--node-limit=5`. A list or a dictionary repeats the flag."""
    for name, given in options.items():
        flag = "--" + name.replace("_", "-")
        if given is True:
            yield flag
        elif isinstance(given, Mapping):
            for setting, values in given.items():
                yield f"{flag}={setting}={','.join(map(str, as_list(values)))}"
        elif given is not None and given is not False:
            yield from (f"{flag}={value}" for value in as_list(given))


def as_list(given: Any) -> list[Any]:
    return [*given] if isinstance(given, Iterable) and not isinstance(given, str) else [given]


@contextmanager
def ctrl_c_ends_process() -> Iterator[None]:
    """Python's handler of Ctrl-C cannot run until a native call returns, so this removes it."""
    is_default = signal.getsignal(signal.SIGINT) is signal.default_int_handler
    if not is_default or threading.current_thread() is not threading.main_thread():
        yield
        return
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, signal.default_int_handler)


class Lab:
    """Runs prunelab's commands with heuristics that are written in Python."""

    def __init__(self) -> None:
        self._heuristics = _native.Heuristics()
        self._code: dict[str, bytes] = {}

    def heuristic(
        self,
        puzzle: StrPath,
        name: str | None = None,
        admissible: bool = False,
        *,
        metric: str | None = None,
        moves: str | Iterable[str] | None = None,
        target: StrPath | None = None,
        settings: Mapping[str, float] | None = None,
    ) -> Callable[[Function], Function]:
        """Returns a decorator that makes a function a rule of a puzzle.

        The function gets an array of states, and returns an estimate of each one's distance. Declare
        it `admissible` only if it never overestimates. `settings` maps the names of its keyword
        arguments to their defaults, and those can then be swept.
        """
        if callable(puzzle):
            raise TypeError('name the puzzle, as in @lab.heuristic("tiles15")')

        def register(function: Function) -> Function:
            rule = name or getattr(function, "__name__", "")
            summary = inspect.getdoc(function) if inspect.isroutine(function) else None
            script = script_path()
            code = self._code | {"": script.read_bytes() if script else b""}
            code[f"{puzzle} {metric} {target} {rule}"] = code_of(function)
            self._heuristics = self._heuristics.added(
                function,
                puzzle=puzzle,
                metric=metric,
                moves=moves,
                target=target,
                name=rule,
                help=(summary or "A heuristic in Python.").splitlines()[0],
                admissible=admissible,
                settings=dict(settings or {}),
                script=(
                    shlex.join(["python", script.name]) if script else "prunelab",
                    hashlib.sha256(b"".join(code.values())).hexdigest(),
                ),
            )
            self._code = code
            return function

        return register

    def _execute(self, arguments: Sequence[object]) -> tuple[int, str, BaseException | None]:
        # The command writes to the same files as these streams, but past their buffers.
        sys.stdout.flush()
        sys.stderr.flush()
        return self._heuristics.run(RESTART, [str(argument) for argument in arguments])

    def main(self, arguments: Sequence[object] | None = None) -> int:
        """Runs a command such as `["audit", "tiles15"]`, and returns its exit status.

        Without a list, it takes the script's own arguments, and exits if the status is not 0.
        """
        if isinstance(arguments, str):
            raise TypeError('give the arguments as a list, as in ["rules", "tiles15"]')
        with ctrl_c_ends_process():
            status, message, raised = self._execute(
                sys.argv[1:] if arguments is None else arguments
            )
        if isinstance(raised, KeyboardInterrupt):
            status = INTERRUPTED
        elif status == BAD_INPUT:
            if raised:
                traceback.print_exception(raised)
            print(f"error: {message}", file=sys.stderr)
        if arguments is None and status != 0:
            sys.exit(status)
        return status

    def run(
        self,
        dataset: StrPath,
        output: StrPath,
        rules: str | Iterable[str] | None = None,
        **options: Any,
    ) -> list[dict[str, str]]:
        """Runs `prunelab run`, and returns the rows of `results.csv`.

        `options` are the command's flags, as in `repeats=1` or `sweep={"weight": [1, 2]}`. Bad input
        raises `ValueError`, and an exception of a heuristic is raised again. The same call then
        continues the run, as it does after Ctrl-C.
        """
        options = {"quiet": not options.get("no_report"), "output": os.fspath(output)} | options
        flags = flags_of(options | {"rules": rules})
        status, message, raised = self._execute(["run", *flags, "--", os.fspath(dataset)])
        if raised:
            raise raised
        if status == INTERRUPTED:
            raise KeyboardInterrupt
        if status == BAD_INPUT:
            raise ValueError(message)
        if status == CHECK_FAILED:
            warnings.warn(
                "a sound rule set gave a wrong answer; see the column `wrong`", stacklevel=2
            )
        with (Path(output) / "results.csv").open(newline="", encoding="utf-8") as file:
            return list(csv.DictReader(file))
