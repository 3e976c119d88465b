"""Generate, play and solve cubes, Mayan boards, tiles and puzzles from files as NumPy arrays.

Start with `prunelab.puzzle(name_or_path)`. To search with a heuristic of your own, see `Lab`.
"""

from ._lab import Lab
from ._native import Puzzle, __version__, puzzle
from ._reward import reward
from ._score import Score

__all__ = ["Lab", "Puzzle", "Score", "__version__", "puzzle", "reward"]
