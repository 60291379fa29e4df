"""Likelihoods, forecasts and intervals of structural models, at fixed and estimated variances."""

from typing import Any

import numpy as np
from scipy import stats
from statsmodels.tsa.statespace.structural import UnobservedComponents

from emit import emit

LENGTH = 120
HORIZON = 14
PERIOD = 12
PHASES = {"seasonal": PERIOD}
WAVES = {"freq_seasonal": [{"period": PERIOD, "harmonics": 3}], "autoregressive": 1}

random = np.random.default_rng(6)
price = np.round(5 + random.normal(size=LENGTH + HORIZON), 2)
level = np.cumsum(np.cumsum(random.normal(0, 0.04, LENGTH)) + random.normal(0, 0.7, LENGTH))
angle = 2 * np.pi * np.arange(LENGTH) / PERIOD
season = (5 + np.cumsum(random.normal(0, 0.3, LENGTH))) * np.sin(angle) + 2 * np.cos(2 * angle)
whole = np.round(level + season + random.normal(size=LENGTH), 3)
gappy = whole.copy()
gappy[[20, 21, 22, 47, 60, 72, 118]] = np.nan
SERIES = {"whole": whole, "gappy": gappy, "priced": np.round(whole - 3 * price[:LENGTH], 3)}


def compare(case: str, name: str, parts: dict[str, Any], ratios: list[float] | None) -> None:
    """`ratios` holds the other variances over the noise's, then any autoregression."""
    priced = name == "priced"
    model = UnobservedComponents(
        SERIES[name],
        "local linear trend",
        exog=price[:LENGTH] if priced else None,
        use_exact_diffuse=True,
        **parts,
    )
    if ratios is None:
        is_lag = [parameter.startswith("ar.") for parameter in model.param_names]
        # The likelihood has more than one peak along the autoregression.
        starts = [np.where(is_lag, lag, 0.1) for lag in (-0.5, 0.5)]
        fits = [model.fit(start, disp=False, maxiter=500) for start in starts]
        fit = max(fits, key=lambda each: each.llf)
    else:
        fit = model.filter([1, *ratios])
    counted = (np.arange(LENGTH) >= fit.nobs_diffuse) & ~np.isnan(SERIES[name])
    errors = fit.forecasts_error[0, counted]
    variances = fit.forecasts_error_cov[0, 0, counted]
    squares = np.sum(errors**2 / variances)
    # Fleetcast's band is Student's, with the variance corrected for the parameters.
    freedom = counted.sum() - (len(fit.params) - 1)
    ahead = fit.get_forecast(HORIZON, exog=price[LENGTH:] if priced else None)
    deviations = np.sqrt(variances * squares / counted.sum())
    opening = fit.filter_results.forecasts_error_diffuse_cov[0, 0, : fit.nobs_diffuse]
    likelihood = stats.norm.logpdf(errors, scale=deviations).sum() - np.log(opening).sum() / 2
    emit(f"{case}.log_likelihood", [likelihood])
    emit(f"{case}.mean", ahead.predicted_mean)
    emit(f"{case}.reach", stats.t.ppf(0.9, freedom) * ahead.se_mean * np.sqrt(squares / freedom))


emit("price", price)
for series, values in SERIES.items():
    emit(series, values)
    compare(f"ucm_{series}", series, PHASES, None)
    compare(f"kalman_{series}", series, WAVES, None)
for series in ("whole", "gappy"):
    compare(f"phases_{series}", series, PHASES, [0.5, 0.01, 0.1])
    compare(
        f"waves_{series}", series, WAVES | {"autoregressive": 2}, [0.5, 0.01, 0.1, 2, 0.6, -0.2]
    )
