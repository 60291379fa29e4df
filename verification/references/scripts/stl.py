"""statsmodels' STL at Cleveland's suggested windows and jumps, plain and robust.

R's `stl` gives the same values, except that its robust passes sometimes miss the median of an even
number of remainders.
"""

import math

import numpy as np
from statsmodels.tsa.seasonal import STL

from emit import emit

WINDOW = 11

rng = np.random.default_rng(1)
# Phases shorter and longer than the window, with and without a partial last season.
for length, period in [(53, 12), (150, 8), (72, 36)]:
    time = np.arange(length)
    y = np.round(0.05 * time + 3 * np.sin(2 * np.pi * time / period) + rng.normal(size=length), 2)
    y[19] = 15
    emit(f"{period}.y", y)
    trend = math.ceil(1.5 * period / (1 - 1.5 / WINDOW)) | 1
    windows = {"seasonal": WINDOW, "trend": trend, "low_pass": period | 1}
    jumps = {f"{name}_jump": math.ceil(window / 10) for name, window in windows.items()}
    for kind, inner, outer in [("plain", 2, 0), ("robust", 1, 15)]:
        fit = STL(y, period, seasonal_deg=0, **windows, **jumps).fit(inner, outer)
        emit(f"{period}.{kind}.seasonal", np.round(fit.seasonal, 8))
        emit(f"{period}.{kind}.trend", np.round(fit.trend, 8))
