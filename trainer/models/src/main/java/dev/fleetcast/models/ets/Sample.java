package dev.fleetcast.models.ets;

import dev.fleetcast.models.Series;
import dev.fleetcast.models.numeric.Slope;
import dev.fleetcast.models.numeric.Sums;
import dev.fleetcast.models.season.Decomposition;
import dev.fleetcast.models.season.SeasonalPattern;
import java.util.EnumMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One history, ready for ETS. Initial states are not searched: each candidate starts from the
 * decomposition, runs backwards over the opening periods, and turns around at the first.
 */
final class Sample {
  private static final int OPENING_PERIODS = 24;
  private static final int OPENING_SEASONS = 2;

  private final Decomposition decomposition;
  private final int opening;
  private final Map<Form.Component, Start> starts = new EnumMap<>(Form.Component.class);
  private final ErrorWeights equalWeights;
  private @Nullable ErrorWeights relativeWeights;

  /** The seasonally adjusted series' mean over the opening periods, and its overall slope. */
  private record Start(SeasonalPattern pattern, double mean, double slope) {}

  /** The state after the last period, and the weighted squared errors on the way there. */
  record Run(State end, double squaredErrors) {}

  Sample(Decomposition decomposition) {
    this.decomposition = decomposition;
    Series history = decomposition.history();
    long wanted = Math.max(OPENING_PERIODS, (long) OPENING_SEASONS * history.seasonLength());
    opening = (int) Math.min(history.length(), wanted);
    equalWeights = ErrorWeights.equal(history.length());
  }

  Series history() {
    return decomposition.history();
  }

  double[] values() {
    return decomposition.values();
  }

  /** The number of periods that the backward run covers. */
  int opening() {
    return opening;
  }

  ErrorWeights weights(Form form) {
    if (!form.multipliesError()) {
      return equalWeights;
    }
    if (relativeWeights == null) {
      relativeWeights = ErrorWeights.relative(decomposition);
    }
    return relativeWeights;
  }

  /** The state that faces the last opening period, looking backwards. */
  State backwardStart(Form form) {
    Start start = start(form.season());
    double[] seasons = start.pattern().indices();
    double slope = form.hasTrend() ? start.slope() : 0;
    double base = start.mean() + slope * (opening - 1) / 2;
    double growth = form.multipliesTrend() ? 1 / (1 + slope / start.mean()) : -slope;
    return new State(form, base, growth, seasons, (opening - 1) % seasons.length);
  }

  /** Runs one set of parameters backwards and then over the whole history, in doubles. */
  Run run(Form form, Smoothing smoothing) {
    double[] values = values();
    State state = backwardStart(form);
    // A trend that fades going forwards does not fade going backwards.
    Smoothing undamped = new Smoothing(smoothing.alpha(), smoothing.beta(), smoothing.gamma(), 1);
    for (int t = opening - 1; t >= 0; t--) {
      state.observe(values[t], undamped, -1);
    }
    state.turnAround();
    float[] weights = weights(form).values();
    double sum = 0;
    for (int t = 0; t < values.length; t++) {
      double error = (values[t] - state.expected()) * weights[t];
      sum += error * error;
      state.observe(values[t], smoothing, 1);
    }
    return new Run(state, sum);
  }

  /** Whether a run ended in a state that is fit to forecast from. */
  boolean isSound(Form form, Run run) {
    // Errors typically larger than the forecast itself are spikes, not noise in proportion to it.
    double most = form.multipliesError() ? values().length : Double.MAX_VALUE;
    return run.squaredErrors() <= most && run.end().isSound(history(), history().scale());
  }

  private Start start(Form.Component season) {
    Start start = starts.get(season);
    if (start == null) {
      SeasonalPattern pattern =
          switch (season) {
            case NONE -> SeasonalPattern.NONE;
            case ADDITIVE -> Objects.requireNonNull(decomposition.additive());
            case MULTIPLICATIVE -> Objects.requireNonNull(decomposition.multiplicative());
          };
      double[] adjusted = pattern.removeFrom(values());
      start = new Start(pattern, Sums.mean(adjusted, 0, opening), Slope.of(adjusted));
      starts.put(season, start);
    }
    return start;
  }
}
