from typing import TypedDict


class Score(TypedDict):
    """What a model's text earns on one position: a row of `answers.csv`."""

    extracted: str
    legal: bool
    solving: bool
    within_limit: bool
    optimal: bool
    length: int | None
    reward: float
