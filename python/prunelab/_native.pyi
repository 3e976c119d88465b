from collections.abc import Callable, Iterable, Sequence
from os import PathLike
from typing import TypeAlias, final, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._score import Score

__all__ = ["Heuristics", "Puzzle", "__version__", "main", "puzzle", "puzzle_of_row"]
__version__: str

_States: TypeAlias = NDArray[np.uint8]
_PerRow: TypeAlias = int | Iterable[float | None] | None

@final
class Puzzle:
    @property
    def name(self) -> str: ...
    @property
    def variant(self) -> str: ...
    @property
    def moves(self) -> list[str]: ...
    @property
    def width(self) -> int: ...
    @property
    def values(self) -> int: ...
    @property
    def solved(self) -> _States: ...
    def parse(self, texts: Iterable[str]) -> _States: ...
    def text(self, states: ArrayLike) -> list[str]: ...
    def step(self, states: ArrayLike, moves: ArrayLike) -> _States: ...
    def legal(self, states: ArrayLike) -> NDArray[np.bool_]: ...
    def children(self, states: ArrayLike) -> tuple[_States, NDArray[np.bool_]]: ...
    def scramble(self, depths: ArrayLike, seed: int = 1) -> _States: ...
    def keys(self, states: ArrayLike) -> NDArray[np.uint64]: ...
    def bound(self, states: ArrayLike, rules: str) -> NDArray[np.int32]: ...
    def solve(self, states: ArrayLike, limit: int | None = None) -> list[str | None]: ...
    def is_solved(self, states: ArrayLike) -> NDArray[np.bool_]: ...
    def one_hot(self, states: ArrayLike) -> NDArray[np.uint8]: ...
    def canonical(self, states: ArrayLike) -> _States: ...
    def distance(self, states: ArrayLike, limit: int | None = None) -> NDArray[np.int32]: ...
    def generate(
        self, depth: int | str | None = None, count: int = 1, seed: int = 1, **options: int | None
    ) -> _States: ...
    @overload
    def prompt(self, state_text: str, limit: int | None = None) -> str: ...  # type: ignore[overload-overlap]
    @overload
    def prompt(self, state_text: Iterable[str] | _States, limit: _PerRow = None) -> list[str]: ...
    @overload
    def score(  # type: ignore[overload-overlap]
        self,
        state_text: str,
        response: str,
        limit: int | None = None,
        depth: int | None = None,
        extract: str = "auto",
    ) -> Score: ...
    @overload
    def score(
        self,
        state_text: Iterable[str] | _States,
        response: Iterable[str],
        limit: _PerRow = None,
        depth: _PerRow = None,
        extract: str = "auto",
    ) -> list[Score]: ...

@final
class Heuristics:
    def added(
        self,
        function: Callable[..., ArrayLike],
        *,
        puzzle: str | PathLike[str],
        metric: str | None,
        moves: str | Iterable[str] | None,
        target: str | PathLike[str] | None,
        name: str,
        help: str,
        admissible: bool,
        settings: dict[str, float],
        script: tuple[str, str],
    ) -> Heuristics: ...
    def run(
        self, restart: Sequence[str], arguments: Sequence[str]
    ) -> tuple[int, str, BaseException | None]: ...

def puzzle_of_row(name: str, metric: str, variant: str, folder: str | PathLike[str]) -> Puzzle: ...
def puzzle(
    name: str | PathLike[str],
    metric: str | None = None,
    memory: str = "64M",
    moves: str | Iterable[str] | None = None,
    target: str | PathLike[str] | None = None,
) -> Puzzle: ...
def main(restart: Sequence[str], arguments: Sequence[str]) -> int: ...
