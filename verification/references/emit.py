"""Prints expected values in the form that the tests' Reference class reads."""

from collections.abc import Iterable


def emit(key: str, values: Iterable[float]) -> None:
    """One line: the key, then the numbers."""
    print(key, *(f"{value:.12g}".replace("nan", "NaN") for value in values))
