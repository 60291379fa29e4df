"""Times Fleetcast's whole process against the peers' fitting alone."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from statistics import median

import numpy as np

from bench import machine, product, report
from bench.models import PEERS
from bench.panels import PUBLIC_PANELS, Panel, Task, noisy_copies, read_parquet, read_public
from bench.peer import Peer
from bench.scoring import answered

MONTHLY_SOURCE = "m3_monthly"

_MONTHLY = PUBLIC_PANELS[MONTHLY_SOURCE]
_DAILY = Task(horizon=28, season=7)
_REPEATS = 3
_PILOT_SERIES = 3
_MIN_SAMPLE = 5
_MAX_SAMPLE = 2_000


@dataclass(frozen=True)
class SpeedBenchmark:
    fleetcast: product.Fleetcast
    models: Sequence[str]
    work: Path
    peer_seconds: float

    def run(self, data: Path, daily: Path | None) -> None:
        report.progress("making the panels")
        daily = daily or self.fleetcast.sample(10_000, 1_460, self.work / "daily.parquet")
        m3 = read_public(data, MONTHLY_SOURCE)
        monthly = noisy_copies(m3, 100_000).write(self.work / "monthly.parquet")
        self._time_panel("monthly", monthly, _MONTHLY)
        self._time_panel("daily", daily, _DAILY)
        self._time_small_job(m3.sample(10))

    def _time_panel(self, kind: str, source: Path, task: Task) -> None:
        panel = read_parquet(source)
        job = product.Job(source, panel.ids, task)
        rows = []
        for model in self.models:
            ours = self._our_seconds(job, model)
            rows.append([product.label(model), f"{len(panel):,}", "", report.number(ours, 2), ""])
            rows += [self._peer_row(peer, panel, task, ours) for peer in PEERS[model]]
        report.section(
            f"Speed: {len(panel):,} {kind} series",
            f"{panel.table.num_rows:,} rows, horizon {task.horizon}, season {task.season}."
            " Fleetcast's seconds are the wall time of its whole process, Parquet in to Parquet"
            f" out, without backtests, median of {_REPEATS}. A peer's are its warm CPU time on a"
            f" sample, scaled to the panel and divided by the core count ({machine.cores()}).",
        )
        header = ["System", "Series timed", "CPU ms a series", "Seconds", "Peer / Fleetcast"]
        report.table(header, rows)

    def _peer_row(self, peer: Peer, panel: Panel, task: Task, ours: float) -> list[str]:
        report.progress(f"timing {peer.label}")
        sample = panel.sample(self._sample_size(peer, panel, task))
        result = peer.run(sample, task)
        each = result.cpu_seconds / len(sample)
        seconds = each * len(panel) / machine.cores()
        failed = np.count_nonzero(~answered(result.forecasts))
        point_only = not failed and np.isnan(result.forecasts[:, 1:]).all()
        return [
            peer.label + (" (no intervals)" if point_only else ""),
            f"{len(sample):,}" + (f" ({failed} failed)" if failed else ""),
            report.number(1000 * each),
            report.number(seconds, 2),
            report.number(seconds / ours, 1, "x"),
        ]

    def _sample_size(self, peer: Peer, panel: Panel, task: Task) -> int:
        """The peers' costs span three orders of magnitude, so no one size suits them all."""
        pilot = panel.sample(_PILOT_SERIES)
        each = peer.run(pilot, task).cpu_seconds / len(pilot)
        return int(np.clip(self.peer_seconds / max(each, 1e-9), _MIN_SAMPLE, _MAX_SAMPLE))

    def _time_small_job(self, panel: Panel) -> None:
        job = product.Job(panel.write(self.work / "small.parquet"), panel.ids, _MONTHLY)
        output = self.work / "small-statsforecast.parquet"
        seconds = {product.label(None): self._our_seconds(job, None)}
        for model in self.models:
            peer = PEERS[model][0]
            seconds[product.label(model)] = self._our_seconds(job, model)
            cold_start = partial(peer.cold_seconds, job.source, job.task, output)
            seconds[peer.label] = _median_seconds(peer.label, cold_start)
        report.section(
            f"Speed: {len(panel)} monthly series",
            f"Wall time from a cold start, Parquet in to Parquet out, median of {_REPEATS}.",
        )
        rows = ([system, report.number(value, 2)] for system, value in seconds.items())
        report.table(["System", "Seconds"], rows)

    def _our_seconds(self, job: product.Job, model: str | None) -> float:
        return _median_seconds(
            product.label(model), lambda: self.fleetcast.run(job, model).wall_seconds
        )


def _median_seconds(label: str, measure: Callable[[], float]) -> float:
    report.progress(f"timing {label}")
    return median(measure() for _ in range(_REPEATS))
