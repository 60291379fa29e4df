"""Runs anofox-forecast, through the program in `anofox/`."""

import tomllib
from dataclasses import dataclass

import numpy as np

from bench import paths, process
from bench.panels import Panel, Task
from bench.peer import PeerRun

_PROGRAM = paths.HERE / "anofox/target/release/anofox-peer"


def version() -> str:
    lock = tomllib.loads((paths.HERE / "anofox/Cargo.lock").read_text())
    return next(str(p["version"]) for p in lock["package"] if p["name"] == "anofox-forecast")


@dataclass(frozen=True)
class AnofoxPeer:
    """A model that `anofox/src/main.rs` knows by this name."""

    model: str

    @property
    def label(self) -> str:
        return f"anofox-forecast {self.model}"

    @property
    def version(self) -> str:
        return version()

    def run(self, panel: Panel, task: Task) -> PeerRun:
        lines = "\n".join(" ".join(map(str, y.tolist())) for y in panel.series())
        output = process.run([_PROGRAM, self.model, task.horizon, task.season], stdin=lines)
        seconds, *rows = output.splitlines()
        return PeerRun(np.loadtxt(rows).reshape(len(panel), 3, task.horizon), float(seconds))
