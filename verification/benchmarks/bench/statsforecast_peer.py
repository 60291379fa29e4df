"""Runs statsforecast."""

import json
import sys
import time
from collections.abc import Mapping
from dataclasses import dataclass, field
from importlib import metadata
from pathlib import Path

import numpy as np
from statsforecast import models
from threadpoolctl import threadpool_limits

from bench import paths, process
from bench.panels import Floats, Panel, Task
from bench.peer import PeerRun


def version() -> str:
    return metadata.version("statsforecast")


@dataclass(frozen=True)
class StatsforecastPeer:
    """A class of `statsforecast.models`, which is given the season length and these options."""

    model: str
    options: Mapping[str, object] = field(default_factory=dict)
    intermittent: bool = False  # such models take no season and have no intervals of their own

    @property
    def label(self) -> str:
        options = (f"{key}={value}" for key, value in self.options.items())
        return " ".join(["statsforecast", self.model, *options])

    @property
    def version(self) -> str:
        return version()

    def run(self, panel: Panel, task: Task) -> PeerRun:
        series = panel.series()
        # Calling the model directly spares the peer the cost of its data frames.
        model = getattr(models, self.model)(**self._arguments(task))

        nothing = np.full(task.horizon, np.nan)

        def forecast(y: Floats) -> list[Floats]:
            try:
                result = model.forecast(y=y, h=task.horizon, level=self._level)
            except Exception:  # noqa: BLE001 - the peer refuses a series with a bare Exception
                return [nothing] * 3
            return [result.get(key, nothing) for key in ["mean", "lo-80", "hi-80"]]

        with threadpool_limits(1):
            forecast(series[0])  # warm-up
            start = time.process_time()
            rows = [forecast(y) for y in series]
            seconds = time.process_time() - start
        return PeerRun(np.array(rows, dtype=np.float64), seconds)

    def cold_seconds(self, monthly_source: Path, task: Task, output: Path) -> float:
        """The wall time of a new process, Parquet in to Parquet out."""
        script = paths.HERE / "statsforecast_job.py"
        model = [self.model, json.dumps(self._arguments(task)), json.dumps(self._level)]
        return process.wall_seconds(
            [sys.executable, script, monthly_source, output, task.horizon, *model]
        )

    @property
    def _level(self) -> list[int] | None:
        return None if self.intermittent else [80]

    def _arguments(self, task: Task) -> dict[str, object]:
        season = {} if self.intermittent else {"season_length": task.season}
        return {**season, **self.options}
