"""Scores every system on the end of each public series, which none of them has seen."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from bench import cache, product, report
from bench.models import PEERS
from bench.panels import PUBLIC_PANELS, read_public
from bench.scoring import Score, score

# By system, with one score for each public panel.
Scores = dict[str, list[Score]]


def run(fleetcast: product.Fleetcast, models: Sequence[str], data: Path, work: Path) -> None:
    for model in models:
        scores = _measure(fleetcast, model, data, work)
        _print_mase(model, scores)
        _print_coverage(model, scores)


def _measure(fleetcast: product.Fleetcast, model: str, data: Path, work: Path) -> Scores:
    scores: Scores = defaultdict(list)
    for name, task in PUBLIC_PANELS.items():
        report.progress(f"scoring {model} on {name}")
        history, actual = read_public(data, name).hold_out(task.horizon)
        job = product.Job(history.write(work / f"{name}-history.parquet"), history.ids, task)
        forecasts = {product.label(model): fleetcast.run(job, model).forecasts}
        for peer in PEERS[model]:
            forecasts[peer.label] = cache.forecasts(peer, history, task, work / "peer-forecasts")
        for system, values in forecasts.items():
            scores[system].append(score(values, history, actual, task.season))
    return scores


def _print_mase(model: str, scores: Scores) -> None:
    mase = {}
    for system, row in scores.items():
        values = np.array([cell.mase for cell in row])
        mase[system] = np.append(values, np.exp(np.log(values).mean()))
    mase["**Fleetcast / statsforecast**"] = mase[product.label(model)] / mase[PEERS[model][0].label]
    notes = [
        f"{system} failed on {cell.failed_series} series of {name}, which its score leaves out."
        for system, row in scores.items()
        for name, cell in zip(PUBLIC_PANELS, row, strict=True)
        if cell.failed_series
    ]
    report.section(f"Held-out MASE: {model}", " ".join(["Lower is better.", *notes]))
    report.table(
        ["System", *PUBLIC_PANELS, "Geometric mean"],
        ([system, *(report.number(value, 4) for value in row)] for system, row in mase.items()),
    )


def _print_coverage(model: str, scores: Scores) -> None:
    rows = []
    for system, row in scores.items():
        values = [100 * cell.coverage for cell in row]
        values.append(sum(values) / len(values))
        rows.append([system, *(report.number(value, 1, "%") for value in values)])
    report.section(f"Coverage of the 80% intervals: {model}")
    report.table(["System", *PUBLIC_PANELS, "Mean"], rows)
