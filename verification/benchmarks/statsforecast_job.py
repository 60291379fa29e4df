"""A monthly job as a statsforecast user would write it, to be timed from a cold start.

It imports nothing of the benchmark's, so that only the peer's own start-up is counted.
"""

import json
import sys

import pandas as pd
from statsforecast import StatsForecast, models


def main(source: str, output: str, horizon: str, model: str, arguments: str, level: str) -> None:
    panel = pd.read_parquet(source).astype({"ds": "datetime64[ns]"})
    engine = StatsForecast([getattr(models, model)(**json.loads(arguments))], freq="MS")
    result = engine.forecast(df=panel, h=int(horizon), level=json.loads(level), id_col="ts_id")
    result.to_parquet(output)


if __name__ == "__main__":
    main(*sys.argv[1:])
