"""Generate, play and solve cubes, Mayan boards, tiles and puzzles from files as NumPy arrays.

Start with `prunelab.puzzle(name_or_path)`.
"""

from ._native import Puzzle, __version__, puzzle
from ._score import Score

__all__ = ["Puzzle", "Score", "__version__", "puzzle"]
