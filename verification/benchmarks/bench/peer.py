"""What the benchmarks need from a peer."""

from dataclasses import dataclass
from typing import Protocol

from bench.panels import Floats, Panel, Task


@dataclass(frozen=True)
class PeerRun:
    forecasts: Floats  # by series, then (point, lower, upper), then step
    cpu_seconds: float


class Peer(Protocol):
    """One model of one library."""

    @property
    def label(self) -> str: ...

    @property
    def version(self) -> str: ...

    def run(self, panel: Panel, task: Task) -> PeerRun:
        """Times the fits, forecasts and 80% intervals alone, warm and on one thread."""
