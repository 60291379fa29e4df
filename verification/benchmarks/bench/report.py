"""Prints Markdown to standard output, and progress to standard error."""

import math
import sys
from collections.abc import Iterable, Sequence


def section(title: str, note: str = "") -> None:
    print(f"## {title}\n" + (f"\n{note}\n" if note else ""), flush=True)


def table(header: Sequence[str], rows: Iterable[Sequence[str]], align: str = "--:") -> None:
    rule = ["---"] + [align] * (len(header) - 1)
    for row in [header, rule, *rows]:
        print(f"| {' | '.join(row)} |")
    print(flush=True)


def number(value: float, digits: int = 3, unit: str = "") -> str:
    return "none" if math.isnan(value) else f"{value:,.{digits}f}{unit}"


def progress(message: str) -> None:
    print(f"... {message}", file=sys.stderr, flush=True)
