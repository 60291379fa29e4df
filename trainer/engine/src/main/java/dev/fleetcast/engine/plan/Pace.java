package dev.fleetcast.engine.plan;

import dev.fleetcast.engine.backtest.FoldPlan;
import dev.fleetcast.engine.backtest.Folds;
import dev.fleetcast.engine.calendar.FixedStep;
import dev.fleetcast.engine.calendar.Times;
import dev.fleetcast.engine.config.RunConfig;
import dev.fleetcast.engine.fit.Contender;
import dev.fleetcast.engine.fit.Recipe;
import dev.fleetcast.engine.fit.SeriesFitter;
import dev.fleetcast.engine.grid.Covariates;
import dev.fleetcast.engine.grid.Gridded;
import java.time.Duration;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** How long this machine takes to backtest and fit one series with a run's models. */
final class Pace {
  /** Long enough for the kernels to be compiled, whose speed is what a real run sees. */
  private static final Duration TRIAL = Duration.ofMillis(1_500);

  private static final int LONGEST_TRIAL_SERIES = 20_000;

  private Pace() {}

  /** The best time on a made-up seasonal series, scaled to the length. */
  static double secondsPerSeries(
      RunConfig config, @Nullable FoldPlan folds, int seasonLength, int length) {
    int points = Math.min(length, LONGEST_TRIAL_SERIES);
    SplittableRandom noise = new SplittableRandom(1);
    double[] values =
        IntStream.range(0, points)
            .mapToDouble(
                t ->
                    100
                        + 20 * StrictMath.sin(2 * Math.PI * t / seasonLength)
                        + 10 * noise.nextDouble())
            .toArray();
    Gridded.Ready series =
        new Gridded.Ready(
            values,
            new FixedStep(Times.DAY).gridFrom(0),
            0,
            0,
            new Gridded.Repairs(0, 0, 0, 0),
            Covariates.NONE);
    Folds trials = folds == null ? Folds.NONE : folds.foldsOf(points);
    SeriesFitter fitter =
        new SeriesFitter(
            config,
            Recipe.of(config, new FixedStep(Times.DAY), seasonLength),
            Contender.of(config));
    long best = Long.MAX_VALUE;
    long deadline = System.nanoTime() + TRIAL.toNanos();
    do {
      best =
          Math.min(
              best,
              fitter.fit("", series, trials, SeriesFitter.Keeper.NONE).models().stream()
                  .mapToLong(model -> model.provenance().nanos())
                  .sum());
    } while (System.nanoTime() - deadline < 0);
    return best / 1e9 * length / points;
  }
}
