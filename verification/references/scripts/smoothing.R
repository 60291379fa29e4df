# Exponential smoothing and Croston's method at fixed smoothing parameters.
suppressMessages(library(forecast))
source("emit.R")
set.seed(20270104)

time <- 1:48
season <- rep(c(1.1, 0.85, 0.95, 1.1), 12)
y <- ts(round((80 + time + cumsum(rnorm(48))) * season * (1 + rnorm(48, sd = 0.02)), 2), frequency = 4)
emit("y", y)

for (name in c("ANN", "AAN", "AAdN", "ANA", "AAA", "AAdA", "MNN", "MAdN", "MAA", "MNM", "MAM", "MAdM")) {
  damped <- grepl("d", name)
  form <- sub("d", "", name)
  fit <- ets(
    y,
    model = form, damped = damped, alpha = 0.4,
    beta = if (substr(form, 2, 2) != "N") 0.1,
    gamma = if (substr(form, 3, 3) != "N") 0.2,
    phi = if (damped) 0.9
  )
  ahead <- forecast(fit, h = 10, level = 80)
  # The level, any slope, then the seasons from the latest back.
  emit(paste0(name, ".start"), fit$initstate)
  emit(paste0(name, ".loglik"), fit$loglik)
  emit(paste0(name, ".variance"), fit$sigma2)
  # The path with no errors. With a multiplicative season, ahead$mean has second-order terms too.
  emit(paste0(name, ".mean"), simulate(fit, nsim = 10, innov = rep(0, 10)))
  emit(paste0(name, ".lower"), ahead$lower)
  emit(paste0(name, ".upper"), ahead$upper)
}

# It ends in a zero: version 9.0.2 leaves a demand in the last period out of its forecast.
demand <- c(0, 0, rbinom(58, 1, 0.3) * (1 + rpois(58, 3)), 0)
emit("demand", demand)
alphas <- c(0.05, 0.1, 0.35)
emit("croston.alpha", alphas)
for (type in c("croston", "sba")) {
  emit(paste0(type, ".mean"), sapply(alphas, function(alpha) croston(demand, 1, alpha, type)$mean))
}
