"""The Python package prophet on 800 days with a bend, two seasons, a regressor and a gap."""

import logging

import numpy as np
import pandas as pd
from prophet import Prophet

from emit import emit

LENGTH = 800
HORIZON = 60

logging.getLogger("cmdstanpy").disabled = True
rng = np.random.default_rng(2)
time = np.arange(LENGTH + HORIZON)
promo = (rng.random(time.size) < 0.1).astype(float)
trend = 100 + 0.2 * time - 0.3 * np.maximum(0, time - 300) + 0.25 * np.maximum(0, time - 560)
effects = 0.1 * np.sin(2 * np.pi * time / 365.25) + 0.08 * (time % 7 == 5) + 0.2 * promo
y = np.round(trend * (1 + effects) + rng.normal(scale=3, size=time.size), 1)
y[400:420] = np.nan
frame = pd.DataFrame({"ds": pd.date_range("2020-01-01", periods=time.size), "y": y, "promo": promo})
emit("y", y[:LENGTH])
emit("promo", promo)

for mode in ["additive", "multiplicative"]:
    np.random.seed(1)
    model = Prophet(seasonality_mode=mode, uncertainty_samples=20_000).add_regressor("promo")
    # At its default tolerances Stan stops further short of the mode.
    model.fit(frame[:LENGTH], tol_rel_obj=1e-3, tol_rel_grad=1e-3, history_size=100)
    forecast = model.predict(frame[LENGTH:])
    emit(f"{mode}.mean", np.round(forecast["yhat"], 3))
    emit(f"{mode}.width", np.round(forecast["yhat_upper"] - forecast["yhat_lower"], 3))
