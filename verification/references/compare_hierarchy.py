"""Runs Fleetcast on the Australian tourism panel and checks its reconciled forecasts.

Each method is compared with hierarchicalforecast's, given the run's own base forecasts and backtest
errors, and is then scored by level on the last quarters, which the run does not see.
"""

import argparse
import json
import shlex
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
from hierarchicalforecast.methods import BottomUp, MiddleOut, MinTrace, TopDown
from scipy.optimize import nnls

HORIZON = 8
TOTAL, LEAVES = "__total__", "__leaf__"
NESTED = [["state"], ["state", "region"]]
CROSSED = [*NESTED, ["purpose"], ["state", "purpose"]]
# The peer splits only nested levels.
SPLITS = {
    "top_down": TopDown("average_proportions"),
    "middle_out": MiddleOut("state", "average_proportions"),
}
OTHERS = {
    "bottom_up": BottomUp(),
    **{name: MinTrace(name) for name in ["ols", "wls_struct", "wls_var", "mint_shrink"]},
    "mint_nonneg": MinTrace("mint_shrink", nonnegative=True),
}
TOLERANCE = 1e-6


@dataclass
class Run:
    """A run's rows, and its hierarchy as a dense summing matrix."""

    model: str
    nodes: list[str]
    summing: np.ndarray
    tags: dict[str, np.ndarray]
    actuals: np.ndarray
    forecasts: pd.DataFrame
    backtests: pd.DataFrame

    def wide(self, rows: pd.DataFrame, method: str, column: str) -> np.ndarray:
        """One row a node and one column a quarter. No method gives the base model."""
        own = rows[rows.model_type == "_".join(filter(None, [self.model, method]))]
        return (
            own.pivot(index="ts_id", columns="forecast_time", values=column).loc[self.nodes].values
        )


def forecast(args: argparse.Namespace, levels: list[list[str]], *settings: str) -> Run:
    """Runs every method on all but the last quarters."""
    panel = pd.read_csv(args.panel)
    dates = sorted(panel.ds.unique())
    dates = dates[: len(dates) - args.earlier]
    hierarchy = {"enabled": True, "levels": levels, "reconciliation_methods": [*SPLITS, *OTHERS]}
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        panel[panel.ds < dates[-HORIZON]].to_csv(folder / "panel.csv", index=False)
        command = [*shlex.split(args.fleetcast), "run", f"--source={folder / 'panel.csv'}"]
        command += [f"--store={folder}", f"--horizon={HORIZON}", f"--models={args.model}"]
        command += [f"--set={each}" for each in (f"hierarchy={json.dumps(hierarchy)}", *settings)]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        forecasts, backtests = (
            pd.concat(map(pd.read_parquet, (folder / "registry" / table).rglob("*.parquet")))
            for table in ["forecast_predictions", "backtest_oof"]
        )
    leaves = panel.groupby("ts_id").first()
    groups = {TOTAL: [TOTAL] * len(leaves)}
    for level in levels:
        groups["/".join(level)] = [
            "/".join(f"{column}={row[column].replace('/', '%2F')}" for column in level)
            for _, row in leaves.iterrows()
        ]
    groups[LEAVES] = list(leaves.index)
    nodes: list[str] = []
    rows, tags = [], {}
    for level_name, parents in groups.items():
        names = sorted(set(parents))
        tags[level_name] = np.arange(len(nodes), len(nodes) + len(names))
        nodes += names
        rows += [np.array(parents) == node for node in names]
    summing = np.array(rows, dtype=float)
    values = panel.pivot(index="ts_id", columns="ds", values="y").loc[leaves.index, dates].values
    return Run(args.model, nodes, summing, tags, summing @ values, forecasts, backtests)


def distance(ours: np.ndarray, theirs: np.ndarray) -> float:
    """The largest difference, as a share of the node's forecast or of 1 if that is smaller."""
    return float(np.max(np.abs(ours - theirs) / np.maximum(1, np.abs(theirs))))


def agrees(run: Run, method: str) -> bool:
    """Prints how far a method is from the peer's."""
    inputs = {"S": run.summing, "y_hat": run.wide(run.forecasts, "", "yhat")}
    if method in SPLITS:
        inputs |= {"tags": run.tags, "y_insample": run.actuals[:, :-HORIZON]}
    elif method != "bottom_up":
        inputs["y_insample"] = run.wide(run.backtests, "", "y_true")
        inputs["y_hat_insample"] = run.wide(run.backtests, "", "yhat")
    ours = run.wide(run.forecasts, method, "yhat")
    theirs = (SPLITS | OTHERS)[method].fit_predict(**inputs)["mean"]
    if method == "mint_nonneg":
        # The peer's bounded solver stops early, so its problem is solved again, exactly.
        print(f"{method:12} is within {distance(ours, theirs):.1e} of the peer's own solver")
        plain = MinTrace("mint_shrink").fit(**inputs)
        whiten = np.linalg.inv(np.linalg.cholesky(plain.W))
        steps = whiten @ inputs["y_hat"]
        theirs = run.summing @ np.array([nnls(whiten @ run.summing, y)[0] for y in steps.T]).T
    gap = distance(ours, theirs)
    print(f"{method:12} differs by at most {gap:.1e} (allowed: {TOLERANCE:.0e})")
    return gap <= TOLERANCE


def score(run: Run) -> None:
    """Prints held-out errors and coverage by level."""
    actuals = run.actuals[:, -HORIZON:]
    wape, coverage = {}, {}
    for method in ["", *SPLITS, *OTHERS]:
        point, lower, upper = (
            run.wide(run.forecasts, method, column)
            for column in ["yhat", "yhat_lower", "yhat_upper"]
        )
        errors, inside = np.abs(point - actuals), (lower <= actuals) & (actuals <= upper)
        name = method or "base"
        wape[name] = {key: errors[at].sum() / actuals[at].sum() for key, at in run.tags.items()}
        coverage[name] = {key: inside[at].mean() for key, at in run.tags.items()}
    for title, table in [("WAPE", wape), ("Coverage", coverage)]:
        print(f"\n{title}, held out\n{pd.DataFrame(table).T.round(3).to_string()}")


def main() -> int:
    """Exits with 1 if a method disagrees."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("panel", help="CSV with ts_id, ds, y, state, region and purpose")
    parser.add_argument("--model", default="auto")
    parser.add_argument("--earlier", type=int, default=0, help="quarters to drop from the end")
    parser.add_argument("--fleetcast", default=str(Path(__file__).parents[2] / "fleetcast"))
    parser.add_argument("--only-scores", action="store_true")
    args = parser.parse_args()
    floored = forecast(args, CROSSED)
    results = []
    if not args.only_scores:
        # The peer has no floor, except in its bounded method.
        for levels, methods in [(NESTED, SPLITS), (CROSSED, OTHERS)]:
            run = forecast(args, levels, "output.floor=-1e30")
            results += [agrees(floored if name == "mint_nonneg" else run, name) for name in methods]
    score(floored)
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
