package dev.fleetcast.engine.tuning;

import static java.util.Objects.requireNonNull;

import dev.fleetcast.engine.Workers;
import dev.fleetcast.engine.backtest.FoldPlan;
import dev.fleetcast.engine.backtest.Folds;
import dev.fleetcast.engine.calendar.Frequency;
import dev.fleetcast.engine.config.CovariateUse;
import dev.fleetcast.engine.config.RunConfig;
import dev.fleetcast.engine.fit.Contender;
import dev.fleetcast.engine.fit.Recipe;
import dev.fleetcast.engine.fit.Rehearsal;
import dev.fleetcast.engine.global.Cutoff;
import dev.fleetcast.engine.global.FleetLearner;
import dev.fleetcast.engine.global.Lesson;
import dev.fleetcast.engine.grid.Gridded;
import dev.fleetcast.engine.metrics.Metric;
import dev.fleetcast.engine.panel.Draw;
import dev.fleetcast.engine.panel.PanelReader;
import dev.fleetcast.engine.source.SeriesExtent;
import dev.fleetcast.engine.store.Manifest;
import dev.fleetcast.engine.summary.Ratio;
import dev.fleetcast.models.FleetForecaster;
import dev.fleetcast.models.Forecaster;
import java.util.List;
import java.util.function.Function;

/** Searches models' parameters on folds that end at the newest fold's cutoff. Thread-safe. */
public final class Tuner {
  /** Bounds the memory of a fleetwide sample of very long series. */
  private static final long MOST_PERIODS = 4_000_000;

  private final RunConfig config;
  private final Frequency frequency;
  private final Recipe recipe;
  private final FoldPlan plan;

  /** For a run with a backtest. */
  public Tuner(Manifest manifest, Recipe recipe) {
    config = manifest.config();
    frequency = manifest.profile().frequency();
    this.recipe = recipe;
    plan = requireNonNull(manifest.foldPlan()).forTuning(frequency, manifest.profile().lastTime());
  }

  /** A sample spread over the ids, of series that are long enough to search on. */
  public List<Rehearsal> sample(Draw draw, PanelReader reader) {
    List<SeriesExtent> drawn =
        draw.first(
            this::isLongEnough,
            config.hpo().sampleSize(),
            series -> periods(series) * plan.folds(),
            MOST_PERIODS);
    return reader.histories(drawn).entrySet().stream()
        .map(series -> rehearsalOf(series.getKey(), series.getValue()))
        .toList();
  }

  public Rehearsal rehearsalOf(String id, Gridded.Ready series) {
    // With no calendar, the newest fold's steps and gap are the end of each series.
    Folds folds =
        plan.cutoffs().isEmpty()
            ? plan.foldsOf(series.values().length - plan.horizon() - plan.gap())
            : plan.foldsOf(series);
    return new Rehearsal(id, series, folds, recipe);
  }

  /** Tunes a model that is fitted to each series, on one series or on a sample. */
  public Tuned local(
      String name, Forecaster authored, CovariateUse use, List<Rehearsal> sample, int threads) {
    return search(
        name,
        authored,
        model -> Contender.local(name, model, use),
        sample,
        threads,
        sample.stream().mapToLong(Rehearsal::folds).sum());
  }

  /** Tunes a global model. Each trial learns from the fleet, and is scored on the sample. */
  public Tuned global(
      String name, Forecaster authored, FleetLearner learner, List<Rehearsal> sample, int threads) {
    CovariateUse use = config.covariateUse(name);
    List<Cutoff> cutoffs = Cutoff.ofFolds(plan, config.backtest().scheme());
    Function<Forecaster, Contender> ready =
        model -> {
          FleetForecaster fleet = (FleetForecaster) model;
          return Contender.local(name, model, use)
              .taught(Lesson.byFold(fleet, learner.learn(fleet, use, cutoffs, lesson -> {})));
        };
    boolean scorable = sample.stream().anyMatch(series -> series.folds() > 0);
    return search(name, authored, ready, sample, threads, scorable ? cutoffs.size() : 0);
  }

  private Tuned search(
      String name,
      Forecaster authored,
      Function<Forecaster, Contender> ready,
      List<Rehearsal> sample,
      int threads,
      long fitsPerTrial) {
    return Study.run(
        authored,
        config.keysThatSetApart(name),
        config.hpo(),
        config.seed(),
        model -> loss(ready.apply(model), sample, threads),
        fitsPerTrial);
  }

  private double loss(Contender model, List<Rehearsal> sample, int threads) {
    Metric metric = config.backtest().decisionMetric();
    Function<Rehearsal, Ratio> score =
        series -> Ratio.of(metric, series.errors(model, config.backtest().scheme()));
    List<Ratio> scores =
        threads == 1 ? sample.stream().map(score).toList() : Workers.map(threads, sample, score);
    return metric.loss(scores.stream().reduce(Ratio::plus).orElseThrow().value());
  }

  private boolean isLongEnough(SeriesExtent series) {
    boolean reachesFolds =
        plan.cutoffs().isEmpty() || requireNonNull(series.targets()).last() > plan.cutoffs().get(0);
    return reachesFolds
        && periods(series) >= (long) plan.minTrainFloor() + plan.gap() + plan.horizon();
  }

  /** Those before the newest fold's cutoff. */
  private long periods(SeriesExtent series) {
    long newest = (long) plan.horizon() + plan.gap();
    return plan.cutoffs().isEmpty()
        ? series.length(frequency) - newest
        : frequency
                .gridFrom(requireNonNull(series.targets()).first())
                .floorIndex(plan.cutoffs().get(plan.folds() - 1))
            + 1
            + newest;
  }
}
