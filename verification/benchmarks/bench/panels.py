"""Reads panels, and cuts them into the samples and hold-outs that are measured."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import numpy.typing as npt
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
import pyarrow.parquet as pq

Floats = npt.NDArray[np.float64]
Indices = npt.NDArray[np.int64]

COLUMNS = ["ts_id", "ds", "y"]


@dataclass(frozen=True)
class Task:
    """What every system is asked for."""

    horizon: int
    season: int


PUBLIC_PANELS = {
    "m3_monthly": Task(horizon=18, season=12),
    "m3_quarterly": Task(horizon=8, season=4),
    "m3_yearly": Task(horizon=6, season=1),
    "m3_other": Task(horizon=8, season=1),
    "tourism_monthly": Task(horizon=24, season=12),
    "m4_hourly": Task(horizon=48, season=24),
    "carparts": Task(horizon=12, season=1),
}


class Panel:
    """A long table whose rows are grouped by series, and in date order within each."""

    def __init__(self, table: pa.Table) -> None:
        self.table = table
        runs = pc.run_end_encode(table["ts_id"].combine_chunks())
        self.ids: list[str] = runs.values.to_pylist()
        self.ends: Indices = runs.run_ends.to_numpy().astype(np.int64)
        self.lengths: Indices = np.diff(self.ends, prepend=0)

    def __len__(self) -> int:
        return len(self.ids)

    def series(self) -> list[Floats]:
        return np.split(np.array(self.table["y"], dtype=np.float64), self.ends[:-1])

    def take(self, positions: Indices) -> "Panel":
        return Panel(self.table.take(self.rows_of(positions)))

    def rows_of(self, positions: Indices) -> Indices:
        starts = self.ends - self.lengths
        return np.concatenate([np.arange(starts[i], self.ends[i]) for i in positions])

    def sample(self, count: int) -> "Panel":
        return self.take(self.spread(count))

    def spread(self, count: int) -> Indices:
        """The middle series of `count` equal stretches of the panel."""
        count = min(count, len(self))
        return (2 * np.arange(count) + 1) * len(self) // (2 * count)

    def hold_out(self, horizon: int) -> tuple["Panel", Floats]:
        """The history, and the last `horizon` values with one row a series."""
        if self.lengths.min() <= horizon:
            raise SystemExit(f"Every series needs more than the {horizon} rows that are held out.")
        held = np.repeat(self.ends, self.lengths) - np.arange(self.table.num_rows) <= horizon
        actual = np.array([y[-horizon:] for y in self.series()])
        return Panel(self.table.filter(~held)), actual

    def write(self, path: Path) -> Path:
        pq.write_table(self.table, path, compression="zstd")
        return path


def read_parquet(path: Path) -> Panel:
    return _sorted(pq.read_table(path, columns=COLUMNS))


def public_path(data: Path, name: str) -> Path:
    return data / f"{name}.csv.gz"


def read_public(data: Path, name: str) -> Panel:
    types = {"ts_id": pa.string(), "y": pa.float64()}
    options = pyarrow.csv.ConvertOptions(column_types=types, include_columns=COLUMNS)
    return _sorted(pyarrow.csv.read_csv(public_path(data, name), convert_options=options))


def noisy_copies(panel: Panel, count: int) -> Panel:
    """Copies with 2% noise of their own, so that no system gains from repeated series.

    Each series' copies are adjacent: an evenly spread sample then covers the original evenly.
    """
    originals = np.arange(count) * len(panel) // count
    rows = panel.table.take(panel.rows_of(originals))
    names = pa.array([f"s{i:07d}" for i in range(count)])
    ids = names.take(np.repeat(np.arange(count), panel.lengths[originals]))
    noise = np.random.default_rng(1).lognormal(sigma=0.02, size=rows.num_rows)
    values = np.round(rows["y"].to_numpy() * noise, 2)
    return Panel(pa.table([ids, rows["ds"], values], names=COLUMNS))


def _sorted(table: pa.Table) -> Panel:
    table = table.set_column(0, "ts_id", table["ts_id"].cast(pa.string()))
    return Panel(table.sort_by([("ts_id", "ascending"), ("ds", "ascending")]))
