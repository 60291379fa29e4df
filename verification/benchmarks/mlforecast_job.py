"""One global LightGBM as an mlforecast user would write it, to be timed from a cold start.

It imports nothing of the benchmark's, so that only the peer's own start-up is counted.
"""

import json
import sys

import numpy as np
import pandas as pd
from lightgbm import LGBMRegressor
from mlforecast import MLForecast
from mlforecast.lag_transforms import RollingMean


def main(source: str, output: str, settings: str) -> None:
    job = json.loads(settings)
    panel = pd.read_parquet(source).astype(dict.fromkeys(job["static"], "category"))
    panel["ds"] = pd.to_datetime(panel.ds) if job["freq"] else panel.groupby("ts_id").cumcount()
    ahead = panel.y.isna()
    history = panel[~ahead].assign(y=lambda rows: np.log1p(rows.y))
    if "last_rows" in job:
        history = history.groupby("ts_id").tail(job["last_rows"])
    engine = MLForecast(
        [LGBMRegressor(verbosity=-1, **job["trees"])],
        freq=job["freq"] or 1,
        lags=job["lags"],
        lag_transforms={1: [RollingMean(window) for window in job["rolling_means"]]},
        date_features=job["date_features"],
    )
    engine.fit(history, id_col="ts_id", static_features=job["static"])
    result = engine.predict(job["horizon"], X_df=panel.loc[ahead, ["ts_id", "ds", *job["future"]]])
    result.assign(yhat=np.expm1(result.LGBMRegressor)).to_parquet(output)


if __name__ == "__main__":
    main(*sys.argv[1:])
