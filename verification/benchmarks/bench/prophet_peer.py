"""Runs the Python package prophet at its defaults."""

import logging
import os
from dataclasses import dataclass
from importlib import metadata

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from bench.panels import Floats, Panel, Task
from bench.peer import PeerRun


@dataclass(frozen=True)
class ProphetPeer:
    """It is told no season: it reads its seasons from the dates."""

    @property
    def label(self) -> str:
        return "prophet"

    @property
    def version(self) -> str:
        return metadata.version("prophet")

    def run(self, panel: Panel, task: Task) -> PeerRun:
        from prophet import Prophet  # slow to import, and few runs need it

        for name in ["prophet", "cmdstanpy"]:
            logging.getLogger(name).disabled = True
        table = panel.table.to_pandas().astype({"ds": "datetime64[s]"})
        histories = [rows[["ds", "y"]] for _, rows in table.groupby("ts_id", sort=False)]

        def forecast(history: pd.DataFrame) -> Floats:
            np.random.seed(1)  # its intervals are simulated
            step = pd.infer_freq(history["ds"])
            dates = pd.date_range(history["ds"].iloc[-1], None, task.horizon + 1, step, unit="s")
            result = Prophet().fit(history).predict(pd.DataFrame({"ds": dates[1:]}))
            return np.array(result[["yhat", "yhat_lower", "yhat_upper"]], dtype=np.float64).T

        with threadpool_limits(1):
            forecast(histories[0])  # warm-up
            start = _cpu_seconds()
            rows = [forecast(history) for history in histories]
            return PeerRun(np.array(rows), _cpu_seconds() - start)


def _cpu_seconds() -> float:
    """Stan fits in a child process."""
    times = os.times()
    return times.user + times.system + times.children_user + times.children_system
