"""Reconciled forecasts from hierarchicalforecast, for a table of three by four leaves."""

import numpy as np
from hierarchicalforecast.methods import MiddleOut, MinTrace, TopDown
from scipy.optimize import nnls

from emit import emit

random = np.random.default_rng(8)
rows, columns = np.kron(np.eye(3), np.ones(4)), np.kron(np.ones(3), np.eye(4))
summing = np.vstack([np.ones(12), rows, columns, np.eye(12)])
sizes = random.uniform(0.2, 3, 12) ** 3
history = (sizes[:, None] * random.uniform(0.5, 1.5, (12, 10))).round(3)
# The sums' forecasts are low, which pushes small leaves below zero.
base = (summing @ sizes * random.uniform(0.7, 1.3, 20) * np.repeat([0.6, 1], [8, 12])).round(3)
shocks = random.normal(size=(12, 16)) + random.normal(size=16)
errors = (summing @ shocks + random.normal(size=(20, 16))).round(3)
emit("history", history.ravel())
emit("base", base)
emit("errors", errors.ravel())

for name in ["ols", "wls_struct", "wls_var", "mint_shrink"]:
    method = MinTrace(name)
    result = method.fit_predict(summing, base[:, None], errors, np.zeros_like(errors))
    emit(name, result["mean"][-12:, 0])

# The peer's covariance, with an exact solver in the place of its own.
root = np.linalg.cholesky(method.W)
emit("mint_nonneg", nnls(np.linalg.solve(root, summing), np.linalg.solve(root, base))[0])

nested = [*range(4), *range(8, 20)]
tags = {"total": np.arange(1), "row": np.arange(1, 4), "leaf": np.arange(4, 16)}
for name, split in [
    ("top_down", TopDown("average_proportions")),
    ("middle_out", MiddleOut("row", "average_proportions")),
]:
    result = split.fit_predict(
        S=summing[nested], y_hat=base[nested, None], tags=tags, y_insample=summing[nested] @ history
    )
    emit(name, result["mean"][-12:, 0])
