package dev.fleetcast.engine.plan;

import static java.util.Objects.requireNonNull;

import dev.fleetcast.engine.backtest.Fold;
import dev.fleetcast.engine.backtest.FoldPlan;
import dev.fleetcast.engine.backtest.Folds;
import dev.fleetcast.engine.calendar.FixedStep;
import dev.fleetcast.engine.calendar.Times;
import dev.fleetcast.engine.config.HpoConfig;
import dev.fleetcast.engine.config.RunConfig;
import dev.fleetcast.engine.draft.ModelDraft;
import dev.fleetcast.engine.fit.Contender;
import dev.fleetcast.engine.fit.History;
import dev.fleetcast.engine.fit.Recipe;
import dev.fleetcast.engine.fit.SeriesFitter;
import dev.fleetcast.engine.global.Lesson;
import dev.fleetcast.engine.grid.Covariates;
import dev.fleetcast.engine.grid.Gridded;
import dev.fleetcast.models.FleetForecaster;
import dev.fleetcast.models.Series;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * How long this machine takes to tune, backtest and fit a run's models, timed on made-up series.
 */
final class Pace {
  /** Long enough for the kernels to be compiled, whose speed is what a real run sees. */
  private static final Duration TRIAL = Duration.ofMillis(1_500);

  private static final int LONGEST_TRIAL_SERIES = 20_000;

  /** The periods that a global model learns from while it is timed. */
  private static final int LEARNED_PERIODS = 10_000;

  private final RunConfig config;
  private final PanelSize size;
  private final int points;
  private final Folds folds;
  private final Recipe recipe;

  private Pace(RunConfig config, @Nullable FoldPlan plan, PanelSize size) {
    this.config = config;
    this.size = size;
    points = Math.min(size.meanLength(), LONGEST_TRIAL_SERIES);
    folds = plan == null ? Folds.NONE : plan.foldsOf(points);
    recipe = Recipe.of(config, new FixedStep(Times.DAY), size.seasonLength());
  }

  /** The work of all workers together. */
  static double coreSeconds(RunConfig config, @Nullable FoldPlan plan, PanelSize size) {
    return new Pace(config, plan, size).coreSeconds();
  }

  private double coreSeconds() {
    int fits = folds.list().size() + 1;
    double seconds = 0;
    List<Contender> models = Contender.of(config);
    List<Contender> ready = new ArrayList<>();
    for (Contender model : models) {
      if (config.isGlobal(model.name())) {
        FleetForecaster fleet = (FleetForecaster) model.settings();
        List<Series> sample = sampleFor(model);
        long started = System.nanoTime();
        Lesson lesson = Lesson.learn(fleet, Fold.FUTURE, sample, config.seed(), 1);
        double rows = Math.min(fleet.maxRows(), (double) size.series() * size.meanLength());
        int lessons =
            (config.backtest().scheme().refits() ? fits : Math.min(2, fits)) + tuningFits(model);
        seconds +=
            (System.nanoTime() - started) / 1e9 * lessons * Math.max(1, rows / lesson.periods());
        ready.add(model.taught(Lesson.byFold(fleet, List.of(lesson))));
      } else {
        ready.add(model);
      }
    }
    long[] nanos = bestNanos(ready);
    for (int i = 0; i < nanos.length; i++) {
      Contender model = ready.get(i);
      boolean each =
          config.hpo().granularity() == HpoConfig.Granularity.PER_SERIES
              && !model.learnedFromFleet();
      double tuned = each ? size.series() : Math.min(size.series(), config.hpo().sampleSize());
      seconds +=
          nanos[i]
              / 1e9
              * size.meanLength()
              / points
              * (size.series() + tuned * tuningFits(model) / fits);
    }
    return seconds;
  }

  private int tuningFits(Contender model) {
    return config.hpo().tunes(model.settings())
        ? config.hpo().nTrials() * Math.max(1, folds.list().size() - 1)
        : 0;
  }

  /** Each model's best time for the folds and the future of one series. */
  private long[] bestNanos(List<Contender> models) {
    SeriesFitter fitter = new SeriesFitter(config, recipe, models);
    Gridded.Ready series = series(0);
    long[] best = new long[models.size()];
    Arrays.fill(best, Long.MAX_VALUE);
    long deadline = System.nanoTime() + TRIAL.toNanos();
    do {
      List<ModelDraft> drafts = fitter.fit("", series, folds, SeriesFitter.Keeper.NONE).models();
      Arrays.setAll(best, i -> Math.min(best[i], drafts.get(i).provenance().nanos()));
    } while (System.nanoTime() - deadline < 0);
    return best;
  }

  private List<Series> sampleFor(Contender model) {
    return IntStream.rangeClosed(0, (int) Math.min(size.series() - 1, LEARNED_PERIODS / points))
        .mapToObj(this::series)
        .map(series -> History.of("", series, Fold.future(series, config.data().horizon()), recipe))
        .map(history -> requireNonNull(history).seriesFor(model.settings(), model.use()))
        .toList();
  }

  private Gridded.Ready series(int seed) {
    SplittableRandom noise = new SplittableRandom(seed);
    double[] values =
        IntStream.range(0, points)
            .mapToDouble(
                t ->
                    100
                        + 20 * StrictMath.sin(2 * Math.PI * t / size.seasonLength())
                        + 10 * noise.nextDouble())
            .toArray();
    return new Gridded.Ready(
        values, new FixedStep(Times.DAY).gridFrom(0), 0, 0, Gridded.Repairs.NONE, Covariates.NONE);
  }
}
