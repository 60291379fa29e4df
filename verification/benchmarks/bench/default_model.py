"""Scores the default run, points and band, beside statsforecast."""

from dataclasses import dataclass
from pathlib import Path
from statistics import geometric_mean

import numpy as np

from bench import cache, learners, product, report
from bench.panels import PUBLIC_PANELS, Floats, Indices, Panel, Task, public_path, read_public
from bench.scoring import score
from bench.statsforecast_peer import StatsforecastPeer

TASKS = {**PUBLIC_PANELS, learners.JUICE: Task(horizon=8, season=1)}

# On the last hold-out, the MASE of the best statsforecast 2.0.3 model or median of models.
_BEST_IN_HINDSIGHT = {
    "m3_monthly": 0.834,
    "m3_quarterly": 1.086,
    "m3_yearly": 2.576,
    "m3_other": 1.793,
    "tourism_monthly": 1.464,
}
_SETTINGS = {
    "m3_other": ["data.season_length=1"],  # its dates are invented
    learners.JUICE: ['features.future_covariates=["price","deal","feat"]'],
}
# The peer takes seconds for each hourly series.
_PEER_SAMPLE = {"m4_hourly": 100}
_TAIL = 0.1


@dataclass(frozen=True)
class _Trial:
    history: Panel
    actual: Floats
    task: Task

    def take(self, positions: Indices) -> "_Trial":
        return _Trial(self.history.take(positions), self.actual[positions], self.task)

    def changes(self) -> list[Floats]:
        season = self.task.season
        return [y[season:] - y[:-season] for y in self.history.series()]

    def band_penalties(self, forecasts: Floats) -> Floats:
        """Each series' mean interval score: the width, and ten times any miss."""
        _, lower, upper = forecasts.swapaxes(0, 1)
        misses = np.maximum(lower - self.actual, 0) + np.maximum(self.actual - upper, 0)
        return np.asarray((upper - lower + misses / _TAIL).mean(axis=1))

    def interval_score(self, forecasts: Floats) -> float:
        scales = np.array([np.abs(change).mean() for change in self.changes()])
        return float(np.nanmean(self.band_penalties(forecasts)[scales > 0] / scales[scales > 0]))

    def pinball(self, forecasts: Floats) -> float:
        return float(np.nanmean(self.band_penalties(forecasts)) * _TAIL / 2)

    def rmsse(self, forecasts: Floats) -> float:
        scales = np.array([np.square(change).mean() for change in self.changes()])
        errors = np.square(forecasts[:, 0] - self.actual).mean(axis=1)
        return float(np.sqrt(errors[scales > 0] / scales[scales > 0]).mean())


def run(fleetcast: product.Fleetcast, data: Path, earlier: bool) -> None:
    rows, ratios = [], []
    peers = fleetcast.work / "peer-forecasts"
    for name, task in TASKS.items():
        report.progress(f"scoring the default run on {name}")
        trial, source = _hold_out(data, name, earlier, fleetcast.work / f"{name}-default.parquet")
        job = product.Job(source, trial.history.ids, task, _SETTINGS.get(name, ()))
        ours = fleetcast.run(job, product.DEFAULT).forecasts
        scored = score(ours, trial.history, trial.actual, task.season)
        row = [
            name,
            report.number(scored.mase, 4),
            "",
            report.number(100 * scored.coverage, 1, "%"),
        ]
        rows.append(row)
        if earlier:
            continue
        if name in _BEST_IN_HINDSIGHT:
            ratios.append(scored.mase / _BEST_IN_HINDSIGHT[name])
            row[2] = f"{ratios[-1] - 1:+.1%}"
        positions = trial.history.spread(_PEER_SAMPLE.get(name, len(trial.history)))
        shared = trial.take(positions)
        ets = cache.forecasts(StatsforecastPeer("AutoETS"), shared.history, task, peers)
        row += [report.number(shared.interval_score(each)) for each in (ours[positions], ets)]
        if name == "carparts":
            _print_sparse(trial, ours, ets, peers)
    window = "the hold-out before the last" if earlier else "the last hold-out"
    notes = [f"On {window}."]
    if ratios:
        notes.append(f"Against the best, in geometric mean: {geometric_mean(ratios) - 1:+.1%}.")
    report.section("The default run", " ".join(notes))
    header = ["Panel", "MASE", "Against the best in hindsight", "80% band's coverage"]
    report.table(header if earlier else [*header, "Interval score", "AutoETS's"], rows)


def _hold_out(data: Path, name: str, earlier: bool, source: Path) -> tuple[_Trial, Path]:
    task = TASKS[name]
    juice = name == learners.JUICE
    panel = learners.read_juice(public_path(data, name)) if juice else read_public(data, name)
    if earlier:
        panel, _ = panel.hold_out(task.horizon)
    if not juice:
        history, actual = panel.hold_out(task.horizon)
        return _Trial(history, actual, task), history.write(source)
    # Rows are held out, so only series with no absent week among them can be scored.
    days = panel.table["ds"].to_numpy().astype("datetime64[D]").astype(np.int64)
    whole = days[panel.ends - 1] - days[panel.ends - 1 - task.horizon] == 7 * task.horizon
    held = learners.HoldOut.of(panel.take(np.flatnonzero(whole)), task.horizon, [], source)
    return _Trial(held.history, held.actual, task), held.source


def _print_sparse(trial: _Trial, ours: Floats, ets: Floats, peers: Path) -> None:
    peer = StatsforecastPeer("IMAPA", intermittent=True)
    systems = {
        product.label(product.DEFAULT): ours,
        "statsforecast AutoETS": ets,
        peer.label: cache.forecasts(peer, trial.history, trial.task, peers),
    }
    report.section("The default run on carparts")
    rows = (
        [
            name,
            f"{trial.rmsse(each):.4f}",
            "" if name == peer.label else f"{trial.pinball(each):.4f}",
        ]
        for name, each in systems.items()
    )
    report.table(["System", "RMSSE", "Pinball loss"], rows)
