"""Runs other programs."""

import shlex
import subprocess
import time
from collections.abc import Sequence


def run(command: Sequence[object], stdin: str = "") -> str:
    """Returns the output; a failure ends the benchmark with the program's own words."""
    words = [str(word) for word in command]
    try:
        done = subprocess.run(words, input=stdin, capture_output=True, text=True, check=False)
    except OSError as error:
        raise SystemExit(f"Cannot run {words[0]}: {error.strerror}.") from error
    if done.returncode != 0:
        raise SystemExit(
            f"{shlex.join(words)} exited with {done.returncode}:\n{done.stdout}{done.stderr}"
        )
    return done.stdout


def wall_seconds(command: Sequence[object]) -> float:
    start = time.perf_counter()
    run(command)
    return time.perf_counter() - start
