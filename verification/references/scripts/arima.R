# Likelihoods, forecasts and intervals of ARIMA models, at fixed and at estimated coefficients.
suppressMessages(library(forecast))
source("emit.R")
set.seed(6)
n <- 96
horizon <- 14
ahead <- n + seq_len(horizon)

price <- round(5 + rnorm(n + horizon), 2)
season <- rep_len(c(-4, -6, -1, 2, 5, 9, 7, 3, -2, -5, -8, 0), n)
stationary <- as.numeric(arima.sim(list(ar = c(0.5, -0.3), ma = 0.4), n))
wandering <- cumsum(0.3 + arima.sim(list(ar = 0.6, ma = 0.3), n))
seasonal <- season + cumsum(rnorm(n, 0, 0.5)) + diffinv(rnorm(n - 12, 0, 0.7), 12) + rnorm(n)
holes <- c(20, 21, 22, 47, 60, 72, 95)
series <- lapply(list(
  stationary = 10 + stationary,
  wandering = wandering,
  curving = cumsum(wandering) / 10,
  seasonal = seasonal,
  gappy = replace(seasonal, holes, NA),
  priced = seasonal - 3 * price[1:n],
  gappy_priced = replace(seasonal - 3 * price[1:n], holes, NA)
), round, 3)
emit("price", price)
for (name in names(series)) emit(name, series[[name]])

for (name in c("stationary", "wandering", "curving", "seasonal")) {
  y <- ts(series[[name]], frequency = 12)
  seasonal_differences <- nsdiffs(y)
  if (seasonal_differences > 0) y <- diff(y, 12)
  emit(paste0(name, ".differences"), c(ndiffs(y), seasonal_differences))
}

# The coefficients, after the leading 1, of the polynomial with these reflection coefficients.
polynomial <- function(reflections) {
  Reduce(function(a, k) c(a + k * rev(a), k), reflections, numeric(0))
}

# With no reflections, every coefficient is estimated. A mean and regressors always are.
compare <- function(case, name, order, seasonal = c(0, 0, 0), reflections = NULL, drift = FALSE) {
  x <- cbind(if (grepl("priced", name)) price, if (drift) seq_len(n + horizon))
  regressors <- (if (is.null(x)) 0 else ncol(x)) + (order[2] + seasonal[2] == 0)
  sizes <- c(order[1], order[3], seasonal[1], seasonal[3])
  fixed <- rep(NA, sum(sizes))
  if (!is.null(reflections)) {
    factors <- split(reflections, factor(rep(1:4, sizes), 1:4))
    fixed <- unlist(Map(function(k, sign) sign * polynomial(k), factors, c(-1, 1, -1, 1)))
    emit(paste0(case, ".reflections"), reflections)
  }
  # do.call stores the regressors in the fit's call, where predict looks for them.
  fit <- do.call(arima, list(
    series[[name]], order, list(order = seasonal, period = 12),
    xreg = x[1:n, , drop = FALSE], fixed = c(fixed, rep(NA, regressors)), method = "ML",
    transform.pars = is.null(reflections), kappa = 1e9, SSinit = "Rossignol2011",
    optim.control = list(reltol = 1e-12, maxit = 1000)
  ))
  predicted <- predict(fit, horizon, newxreg = x[ahead, , drop = FALSE])
  # Fleetcast's band is Student's, with the variance corrected for the coefficients.
  freedom <- fit$nobs - length(fit$coef)
  emit(paste0(case, ".orders"), c(order, seasonal))
  emit(paste0(case, ".coefficients"), fit$coef[seq_len(sum(sizes))])
  emit(paste0(case, ".log_likelihood"), fit$loglik)
  emit(paste0(case, ".mean"), predicted$pred)
  emit(paste0(case, ".reach"), qt(0.9, freedom) * predicted$se * sqrt(fit$nobs / freedom))
}

compare("plain", "wandering", c(3, 1, 2), reflections = c(-0.6, 0.3, -0.2, 0.5, 0.2))
compare("twice", "curving", c(1, 2, 0), reflections = -0.7)
compare("airline", "seasonal", c(0, 1, 1), c(0, 1, 1), c(-0.6, -0.98))
compare("full", "seasonal", c(2, 1, 1), c(2, 1, 1), c(0.3, 0.1, -0.5, -0.3, 0.2, -0.6))
compare("gaps", "gappy", c(1, 1, 1), c(1, 1, 1), c(0.2, -0.5, -0.3, -0.6))
compare("mean", "stationary", c(2, 0, 1), c(1, 0, 0), c(-0.4, 0.3, 0.4, -0.2))
compare("drift", "wandering", c(1, 1, 1), reflections = c(-0.6, 0.3), drift = TRUE)
compare("seasonal_drift", "seasonal", c(1, 0, 0), c(0, 1, 1), c(-0.5, -0.4), drift = TRUE)
compare("regressor", "gappy_priced", c(0, 1, 1), c(0, 1, 1), c(-0.6, -0.5))

compare("fitted_stationary", "stationary", c(2, 0, 1))
compare("fitted_wandering", "wandering", c(1, 1, 1))
for (name in c("seasonal", "gappy", "priced", "gappy_priced")) {
  compare(paste0("fitted_", name), name, c(1, 1, 1), c(0, 1, 1))
}
