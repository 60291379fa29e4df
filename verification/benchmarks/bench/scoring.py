"""Scores forecasts against held-out values."""

from dataclasses import dataclass

import numpy as np
import numpy.typing as npt

from bench.panels import Floats, Panel


@dataclass(frozen=True)
class Score:
    """NaN marks a figure that the system gave nothing for."""

    mase: float
    coverage: float
    failed_series: int


def answered(forecasts: Floats) -> npt.NDArray[np.bool_]:
    """Which series have all their point forecasts."""
    return np.asarray(np.isfinite(forecasts[:, 0]).all(axis=1))


def score(forecasts: Floats, history: Panel, actual: Floats, season: int) -> Score:
    """`forecasts` is indexed by series, then (point, lower, upper), then step."""
    point, lower, upper = forecasts.swapaxes(0, 1)
    scale = np.array([np.abs(y[season:] - y[:-season]).mean() for y in history.series()])
    scaled = answered(forecasts) & (scale > 0)
    bounded = np.isfinite(lower) & np.isfinite(upper)
    return Score(
        mase=_mean(np.abs(point - actual)[scaled] / scale[scaled, None]),
        coverage=_mean(((lower <= actual) & (actual <= upper))[bounded].astype(np.float64)),
        failed_series=int((~answered(forecasts)).sum()),
    )


def _mean(values: Floats) -> float:
    return float(values.mean()) if values.size else np.nan
