"""Rubik's cubes, Mayan boards and sliding tiles in batches, with proven distances."""

from ._native import Puzzle, __version__, puzzle
from ._score import Score

__all__ = ["Puzzle", "Score", "__version__", "puzzle"]
