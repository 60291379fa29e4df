package dev.fleetcast.models.learn;

import dev.fleetcast.models.CannotFitException;
import dev.fleetcast.models.Series;
import dev.fleetcast.models.learn.Features.Input;
import dev.fleetcast.models.learn.LagModel.Strategy;
import dev.fleetcast.models.learn.Learner.Predictor;
import dev.fleetcast.models.learn.Learner.Rows;
import dev.fleetcast.models.learn.RowSample.Part;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;

/** Trains a learner on one series or on many, and measures its errors. */
final class Training {
  private static final int FEWEST_POINTS = 6;
  private static final int FEWEST_ROWS = 3;

  /** Stands in for a horizon that the context does not give. */
  private static final int USUAL_HORIZON = 16;

  /** A fleet's errors and typical noise are measured on this many of its series. */
  private static final int MEASURED_SERIES = 300;

  /** A fleet's pilot trains on at most this many rows. */
  private static final int PILOT_ROWS = 30_000;

  private static final int LOCAL_HELD_OUT = 120;

  /** A fleet's held-out periods share their shocks, so they are less evidence than they seem. */
  private static final double LEAST_FLEET_TRUST = 0.5;

  /** With this share of zeros, the typical value is far below the mean. */
  private static final double SPARSE = 0.3;

  private final LagModel model;
  private final List<Scaled> sample;
  private final List<Scaled> measured;
  private final Features features;
  private final int horizon;
  private final long seed;
  private final int threads;

  private Training(LagModel model, List<Series> histories, boolean global, long seed, int threads) {
    this.model = model;
    this.seed = seed;
    this.threads = threads;
    sample =
        Tasks.map(
            histories, history -> new Scaled(history, Scale.of(history, model.scaling())), threads);
    int count = Math.min(MEASURED_SERIES, sample.size());
    measured =
        IntStream.range(0, count)
            .mapToObj(i -> sample.get((int) ((long) i * sample.size() / count)))
            .toList();
    int asked = histories.stream().mapToInt(history -> history.context().horizon()).max().orElse(0);
    horizon = asked == 0 ? USUAL_HORIZON : asked;
    Series longest = Collections.max(histories, Comparator.comparingInt(Series::length));
    List<Input> inputs = sharedInputs(histories);
    boolean direct =
        model.strategy() == null
            ? inputs.stream().anyMatch(input -> input.monotone() != 0)
            : model.strategy() == Strategy.DIRECT;
    features =
        new Features(Lags.of(model, longest, global), inputs, global, direct, typicalNoise());
  }

  static Learned local(LagModel model, Series history) {
    CannotFitException.requirePoints(history, FEWEST_POINTS, "learning from lags");
    for (int lag : Objects.requireNonNullElse(model.lags(), List.<Integer>of())) {
      CannotFitException.requirePoints(history, lag + 1L, "a lag of " + lag);
    }
    return new Training(model, List.of(history), false, history.context().seed(), 1).learn();
  }

  static Learned global(LagModel model, List<Series> sample, long seed, int threads) {
    if (sample.isEmpty()) {
      throw new CannotFitException("has no series to learn from");
    }
    return new Training(model, sample, true, seed, threads).learn();
  }

  private Learned learn() {
    Learner learner = model.learner(isSparse());
    Stepper stepper =
        train(learner, Scaled::length, model.maxRows())
            .orElseThrow(
                () ->
                    new CannotFitException(
                        "needs "
                            + FEWEST_ROWS
                            + " known values that follow another, but has fewer"));
    FleetEffects fleet = features.global ? FleetEffects.of(measured, threads) : FleetEffects.NONE;
    Stepper pilot =
        train(learner.pilot(), this::cut, Math.min(model.maxRows(), PILOT_ROWS)).orElse(null);
    if (pilot == null) {
      return new Learned(model.scaling(), fleet, stepper, Spread.UNMEASURED);
    }
    List<Trial> trials =
        Tasks.map(measured, series -> Trial.of(pilot, series, cut(series)), threads);
    double trust = Math.max(features.global ? LEAST_FLEET_TRUST : 0, Trial.trust(trials));
    int origins = features.global ? 4 : 12;
    List<Spread.Errors> errors =
        Tasks.map(trials, trial -> trial.errors(trust, horizon, origins), threads);
    return new Learned(model.scaling(), fleet, stepper.trusted(trust), Spread.of(errors, horizon));
  }

  private boolean isSparse() {
    long zeros = 0;
    long known = 0;
    for (Scaled series : measured) {
      Series history = series.history();
      zeros +=
          IntStream.range(0, history.length())
              .filter(t -> history.value(t) == 0 && history.isKnown(t))
              .count();
      known += history.knownCount();
    }
    return zeros > SPARSE * known;
  }

  /** The periods that the pilot sees. */
  private int cut(Scaled series) {
    long wanted = Math.max(2L * horizon, features.global ? 0 : LOCAL_HELD_OUT);
    return series.length() - (int) Math.min(wanted, series.length() / 4);
  }

  /** Steps further ahead than the histories can teach are served by the last model. */
  private Optional<Stepper> train(Learner learner, ToIntFunction<Scaled> end, int maxRows) {
    SplittableRandom random = new SplittableRandom(seed);
    List<Part> parts = new ArrayList<>();
    sample.forEach(
        series -> parts.add(new Part(series, end.applyAsInt(series), random.nextDouble())));
    int longest = parts.stream().mapToInt(Part::end).max().orElseThrow();
    NavigableMap<Integer, Predictor> predictors = new TreeMap<>();
    int reach = features.direct ? Math.min(horizon, Math.max(1, longest / 2)) : 1;
    for (Steps steps : Steps.upTo(reach, learner.singleSteps())) {
      Rows rows = RowSample.draw(parts, features, steps, maxRows, seed + steps.first(), threads);
      if (rows.count() < FEWEST_ROWS) {
        break;
      }
      predictors.put(steps.last(), learner.train(rows, seed, threads));
    }
    return predictors.isEmpty()
        ? Optional.empty()
        : Optional.of(new Stepper(features, predictors, 1));
  }

  /** The median of the series that have any. */
  private double typicalNoise() {
    double[] noises =
        Tasks.map(measured, series -> Track.over(series, series.length()).noise, threads).stream()
            .mapToDouble(Double::doubleValue)
            .filter(noise -> noise > 0)
            .sorted()
            .toArray();
    return noises.length == 0 ? Double.MIN_NORMAL : noises[noises.length / 2];
  }

  private static List<Input> sharedInputs(List<Series> histories) {
    List<Input> inputs = new ArrayList<>(inputs(histories.get(0)));
    histories.forEach(history -> inputs.retainAll(inputs(history)));
    return inputs;
  }

  private static List<Input> inputs(Series history) {
    return history.context().drivers().stream().map(Input::of).toList();
  }
}
