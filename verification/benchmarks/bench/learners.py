"""Scores and times the learners beside mlforecast's LightGBM, on panels with covariates."""

import json
import resource
import sys
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from importlib.metadata import version
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
import pyarrow.parquet as pq

from bench import paths, process, report
from bench.panels import Floats, Panel
from bench.product import Fleetcast
from bench.scoring import score

JUICE = "orange_juice_weekly"
_JUICE_PEER = {
    "freq": None,
    "lags": [1, 2, 3, 4, 8],
    "rolling_means": [4, 13],
    "date_features": [],
    "trees": {"n_estimators": 300, "learning_rate": 0.05},
}
_GLOBAL = {"training_mode": "global"}

# Both systems know these by the same names.
_TREES = {
    "n_estimators": 300,
    "learning_rate": 0.05,
    "num_leaves": 31,
    "min_child_samples": 20,
    "colsample_bytree": 1,
    "max_bin": 63,
}
_INPUTS = {"lags": [1, 2, 3, 7, 14, 28], "rolling_means": [7, 28]}
_ROWS = 250_000
_DAILY_SERIES = 2_000


@dataclass(frozen=True)
class Outcome:
    mase: float
    wape: float
    wall_seconds: float
    cpu_seconds: float


@dataclass(frozen=True)
class HoldOut:
    """A panel whose last rows keep their covariates, and have lost their target."""

    source: Path
    history: Panel
    actual: Floats
    future: Sequence[str]
    static: Sequence[str] = ()

    @staticmethod
    def of(panel: Panel, horizon: int, future: Sequence[str], source: Path) -> "HoldOut":
        history, actual = panel.hold_out(horizon)
        held = np.repeat(panel.ends, panel.lengths) - np.arange(panel.table.num_rows) <= horizon
        target = pa.array(np.array(panel.table["y"]), mask=held)
        table = panel.table.set_column(panel.table.column_names.index("y"), "y", target)
        return HoldOut(Panel(table).write(source), history, actual, future)

    def ours(self, product: Fleetcast, model: str, parameters: Mapping[str, object]) -> Outcome:
        config = {
            "run_name": "learners",
            "data": {"source_table": str(self.source), "horizon": self.actual.shape[1]},
            "features": {"future_covariates": self.future, "static_covariates": self.static},
            "backtest": {"enabled": False},
            "models": [model],
            "model_params": {model: parameters},
        }
        # A used store would resume the finished run and skip the work.
        with tempfile.TemporaryDirectory(dir=product.work) as scratch:
            file, store, output = (Path(scratch, n) for n in ("run.json", "store", "out.parquet"))
            file.write_text(json.dumps(config))
            command = [product.launcher, "run", file, "--store", store, "--output", output]
            return self._measure(command, output, "forecast_date")

    def peer(self, settings: Mapping[str, object]) -> Outcome:
        job = {"future": self.future, "static": self.static, "horizon": self.actual.shape[1]}
        output = self.source.with_name("mlforecast.parquet")
        command = [sys.executable, paths.HERE / "mlforecast_job.py", self.source, output]
        return self._measure([*command, json.dumps({**settings, **job})], output, "ds")

    def _measure(self, command: Sequence[object], output: Path, date: str) -> Outcome:
        before = _cpu_seconds()
        wall = process.wall_seconds(command)
        cpu = _cpu_seconds() - before
        rows = pq.read_table(output).sort_by([("ts_id", "ascending"), (date, "ascending")])
        point = np.array(rows["yhat"], dtype=np.float64)
        if point.size != self.actual.size or not np.isfinite(point).all():
            raise SystemExit(f"{command[0]} did not forecast every series of {self.source}.")
        point = point.reshape(self.actual.shape)
        mase = score(np.stack([point] * 3, axis=1), self.history, self.actual, season=1).mase
        wape = np.abs(point - self.actual).sum() / np.abs(self.actual).sum()
        return Outcome(mase, float(wape), wall, cpu)


def read_juice(path: Path) -> Panel:
    text = dict.fromkeys(["ts_id", "store", "brand"], pa.string())
    options = pyarrow.csv.ConvertOptions(column_types={**text, "y": pa.float64()})
    return _sorted(pyarrow.csv.read_csv(path, convert_options=options))


def score_juice(product: Fleetcast, path: Path) -> None:
    panel = read_juice(path)
    data = HoldOut.of(panel, 8, ["price", "deal", "feat"], product.work / "juice.parquet")
    data = replace(data, static=["store", "brand"])
    report.progress("orange juice")
    peer = data.peer(_JUICE_PEER)
    ours = {
        "regression_lags": data.ours(product, "regression_lags", {}),
        "lightgbm, global": data.ours(product, "lightgbm", _GLOBAL),
        "xgboost, global": data.ours(product, "xgboost", _GLOBAL),
    }
    report.section("Orange juice", "The last 8 weeks, with price, deal and feat known ahead.")
    rows = [
        [name, report.number(each.mase), f"{each.mase / peer.mase - 1:+.1%}"]
        for name, each in {_peer_name(): peer, **ours}.items()
    ]
    report.table(["Model", "MASE", "Against mlforecast"], rows)


def measure_daily(product: Fleetcast, path: Path, shrink: int) -> None:
    table = pq.read_table(path, columns=["ts_id", "ds", "y", "promo"])
    ids = pc.unique(table["ts_id"]).sort()[: max(1, _DAILY_SERIES // shrink)]
    panel = _sorted(table.filter(pc.is_in(table["ts_id"], ids)))
    data = HoldOut.of(panel, 28, ["promo"], product.work / "promoted.parquet")
    equal = {**_TREES, **_INPUTS, **_GLOBAL, "objective": "squared", "max_rows": _ROWS}
    calendar = ["dayofweek", "month", "day", "dayofyear"]
    peer = {**_INPUTS, "trees": _TREES, "freq": "D", "date_features": calendar}
    # Each series loses its first rows to the longest lag.
    few_rows = {**peer, "last_rows": _ROWS // len(panel) + max(_INPUTS["lags"])}
    report.progress("the daily panel")
    outcomes = {
        "autoets": data.ours(product, "autoets", {}),
        "regression_lags": data.ours(product, "regression_lags", {}),
        "lightgbm, global": data.ours(product, "lightgbm", _GLOBAL),
        f"lightgbm, global, the peer's trees, {_ROWS:,} rows": data.ours(
            product, "lightgbm", equal
        ),
        f"{_peer_name()}, every row": data.peer(peer),
        f"{_peer_name()}, the last {_ROWS:,} rows": data.peer(few_rows),
    }
    report.section(
        "Daily sales with promotions",
        f"{len(panel):,} series, {panel.table.num_rows:,} rows, 28 days held out. Whole processes."
        " With the peer's trees, Fleetcast has the peer's inputs and nine of its own, and it also"
        " makes intervals.",
    )
    rows = [
        [name, f"{each.wape:.4f}", f"{each.wall_seconds:.1f} s", f"{each.cpu_seconds:.1f} s"]
        for name, each in outcomes.items()
    ]
    report.table(["Model", "WAPE", "Wall clock", "CPU"], rows)


def _peer_name() -> str:
    return f"mlforecast {version('mlforecast')}, LightGBM {version('lightgbm')}"


def _cpu_seconds() -> float:
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    return used.ru_utime + used.ru_stime


def _sorted(table: pa.Table) -> Panel:
    return Panel(table.sort_by([("ts_id", "ascending"), ("ds", "ascending")]))
