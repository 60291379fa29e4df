package dev.fleetcast.engine.global;

import static java.util.Objects.requireNonNull;

import dev.fleetcast.models.CannotFitException;
import dev.fleetcast.models.FleetForecaster;
import dev.fleetcast.models.Forecaster;
import dev.fleetcast.models.Series;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * What a global model learned up to one cutoff. Exactly one of its text and its failure is set.
 *
 * @param text see {@link FleetForecaster#learn}
 * @param periods the known values in its sample
 */
public record Lesson(
    int fold, @Nullable String text, @Nullable String failure, int series, long periods) {

  /** A sample that teaches nothing gives a lesson that says why. */
  public static Lesson learn(
      FleetForecaster model, int fold, List<Series> sample, long seed, int threads) {
    long periods = sample.stream().mapToLong(Series::knownCount).sum();
    try {
      return new Lesson(fold, model.learn(sample, seed, threads), null, sample.size(), periods);
    } catch (CannotFitException e) {
      return new Lesson(
          fold,
          null,
          "could not learn from the fleet: it " + e.getMessage(),
          sample.size(),
          periods);
    }
  }

  /** Forecasters by fold id. A fold with no lesson of its own takes the oldest, which is first. */
  public static IntFunction<Forecaster> byFold(FleetForecaster model, List<Lesson> lessons) {
    Map<Integer, Forecaster> byFold = new HashMap<>();
    lessons.forEach(lesson -> byFold.put(lesson.fold, lesson.forecaster(model)));
    Forecaster oldest = requireNonNull(byFold.get(lessons.get(0).fold));
    return fold -> byFold.getOrDefault(fold, oldest);
  }

  private Forecaster forecaster(FleetForecaster model) {
    if (text != null) {
      return model.using(text);
    }
    return history -> {
      throw new CannotFitException(requireNonNull(failure));
    };
  }
}
