"""Scores every system on the end of each public series, which none of them has seen."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from bench import cache, product, report
from bench.models import COMPARISONS, Comparison
from bench.panels import PUBLIC_PANELS, read_public
from bench.scoring import Score, score


@dataclass(frozen=True)
class _Results:
    """Each list has one element for each of the comparison's panels."""

    model: str
    comparison: Comparison
    scores: dict[str, list[Score]] = field(default_factory=lambda: defaultdict(list))  # by system
    fallback_shares: list[float] = field(default_factory=list)


def run(fleetcast: product.Fleetcast, models: Sequence[str], data: Path, work: Path) -> None:
    for model in models:
        for comparison in COMPARISONS[model]:
            results = _Results(model, comparison)
            for name in comparison.panels:
                _measure(fleetcast, results, name, data, work)
            _print_mase(results)
            _print_coverage(results)


def _measure(
    fleetcast: product.Fleetcast, results: _Results, name: str, data: Path, work: Path
) -> None:
    report.progress(f"scoring {results.model} on {name}")
    task = PUBLIC_PANELS[name]
    panel = read_public(data, name)
    history, actual = panel.sample(results.comparison.sample or len(panel)).hold_out(task.horizon)
    job = product.Job(history.write(work / f"{name}-history.parquet"), history.ids, task)
    ours = fleetcast.run(job, results.model)
    results.fallback_shares.append(ours.fallback_share)
    forecasts = {product.label(results.model): ours.forecasts}
    for peer in results.comparison.peers:
        forecasts[peer.label] = cache.forecasts(peer, history, task, work / "peer-forecasts")
    for system, values in forecasts.items():
        results.scores[system].append(score(values, history, actual, task.season))


def _print_mase(results: _Results) -> None:
    comparison = results.comparison
    mase = {}
    for system, row in results.scores.items():
        values = np.array([cell.mase for cell in row])
        mase[system] = np.append(values, np.exp(np.log(values).mean()))
    baseline = comparison.peers[0].label
    mase[f"**Fleetcast / {baseline}**"] = mase[product.label(results.model)] / mase[baseline]
    notes = ["Lower is better."]
    if comparison.sample:
        notes.append(f"Up to {comparison.sample} evenly spread series of each panel.")
    notes += [
        f"{system} failed on {cell.failed_series} series of {name}, which its score leaves out."
        for system, row in results.scores.items()
        for name, cell in zip(comparison.panels, row, strict=True)
        if cell.failed_series
    ]
    rows = [[system, *(report.number(value, 4) for value in row)] for system, row in mase.items()]
    shares = (report.number(100 * share, 1, "%") for share in results.fallback_shares)
    rows.append(["Series on which Fleetcast fell back", *shares, ""])
    report.section(f"Held-out MASE: {results.model}", " ".join(notes))
    report.table(["System", *comparison.panels, "Geometric mean"], rows)


def _print_coverage(results: _Results) -> None:
    rows = []
    for system, row in results.scores.items():
        values = [100 * cell.coverage for cell in row]
        values.append(sum(values) / len(values))
        rows.append([system, *(report.number(value, 1, "%") for value in values)])
    report.section(f"Coverage of the 80% intervals: {results.model}")
    report.table(["System", *results.comparison.panels, "Mean"], rows)
