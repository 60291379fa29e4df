package dev.fleetcast.engine.results;

import static java.util.Objects.requireNonNull;

import dev.fleetcast.engine.backtest.Fold;
import dev.fleetcast.engine.calibration.Calibration;
import dev.fleetcast.engine.calibration.Distribution;
import dev.fleetcast.engine.combine.Blend;
import dev.fleetcast.engine.combine.Ensembles;
import dev.fleetcast.engine.config.OutputConfig.PointForecast;
import dev.fleetcast.engine.config.RunConfig;
import dev.fleetcast.engine.draft.Frame;
import dev.fleetcast.engine.draft.ModelDraft;
import dev.fleetcast.engine.draft.SeriesDraft;
import dev.fleetcast.engine.draft.Trajectory;
import dev.fleetcast.engine.draft.Window;
import dev.fleetcast.engine.metrics.Errors;
import dev.fleetcast.engine.metrics.Metric;
import dev.fleetcast.engine.summary.Ratio;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Takes a series' drafts to its published results, by what a sample of the fleet teaches.
 * Thread-safe.
 */
public final class Finisher {
  private final RunConfig config;
  private final Shipping shipping;
  private final Blend blend;
  private final @Nullable Ensembles ensembles;
  private final Calibration calibration;
  private final PointChoice usualChoice;
  private final Map<String, PointChoice> choices = new HashMap<>();
  private final Set<String> rivals = new HashSet<>();

  /** Learns from a sample in id order, which may be empty unless {@link #needsFleet}. */
  public Finisher(RunConfig config, List<SeriesDraft> drafts) {
    this.config = config;
    shipping = new Shipping(config.output());
    usualChoice = PointChoice.of(config);
    blend = new Blend(config, drafts);
    List<SeriesDraft> blended = drafts.stream().map(blend::applyTo).toList();
    ensembles = config.ensemble().enabled() ? new Ensembles(config, blended) : null;
    List<SeriesDraft> sample =
        ensembles == null ? blended : blended.stream().map(ensembles::addTo).toList();
    calibration = new Calibration(config, sample);
    for (SeriesDraft series : sample) {
      for (ModelDraft model : series.models()) {
        if (model.trajectories().stream()
            .limit(series.windows().size() - 1L)
            .anyMatch(Objects::nonNull)) {
          rivals.add(model.model());
        }
      }
    }
    for (String model : PointChoice.isOpen(config) ? rivals : Set.<String>of()) {
      choices.put(
          model,
          usualChoice.decided(
              losses(sample, model, usualChoice), losses(sample, model, usualChoice.shifted())));
    }
  }

  /** Whether a series' results depend on other series or families, and so must wait for them. */
  public static boolean needsFleet(RunConfig config) {
    return config.backtest().enabled()
        || config.hierarchy().enabled()
        || !config.cloudModels().isEmpty();
  }

  /** The results of any series of a run that has no hierarchy. */
  public Finished results(SeriesDraft series) {
    Frame frame = series.frame();
    List<Cell> cells = frame == null ? List.of() : finish(series);
    return new Finished(series, cells, frame == null ? Map.of() : sharedFolds(frame, cells), null);
  }

  /** One cell for each model and ensemble of a series that has a frame. */
  public List<Cell> finish(SeriesDraft draft) {
    SeriesDraft series =
        ensembles == null ? blend.applyTo(draft) : ensembles.addTo(blend.applyTo(draft));
    Frame frame = requireNonNull(series.frame());
    List<Cell> cells = new ArrayList<>();
    for (ModelDraft model : series.models()) {
      // A choice made on the folds is not applied to them, or their scores would flatter it.
      cells.add(
          finish(frame, model, usualChoice, choices.getOrDefault(model.model(), usualChoice)));
    }
    return cells;
  }

  /**
   * Seasonal naive's errors in the folds that the leaderboard counts, by fold id: those that every
   * model with a backtest forecast.
   */
  public Map<Integer, Errors> sharedFolds(Frame frame, List<Cell> cells) {
    Map<Integer, Errors> shared = new TreeMap<>();
    for (int w = 0; w < frame.folds().size(); w++) {
      Window window = frame.windows().get(w);
      boolean all = config.isHeldOut(window.fold().id());
      for (Cell cell : cells) {
        all &= cell.draft().trajectories().get(w) != null || !rivals.contains(cell.draft().model());
      }
      if (all && window.naive() != null) {
        shared.put(window.fold().id(), uncalibrated(window, window.naive()).errors());
      }
    }
    return shared;
  }

  private Cell finish(Frame frame, ModelDraft model, PointChoice inFolds, PointChoice choice) {
    List<@Nullable Distribution> distributions = calibration.distributions(frame, model);
    List<Cell.Scored> folds = new ArrayList<>();
    List<Errors> staleErrors = new ArrayList<>();
    Shipped future = null;
    String method = "";
    for (int w = 0; w < distributions.size(); w++) {
      Window window = frame.windows().get(w);
      Trajectory raw = model.trajectories().get(w);
      Distribution distribution = distributions.get(w);
      if (raw == null || distribution == null) {
        continue;
      }
      if (window.fold().id() == Fold.FUTURE) {
        future = shipping.ship(window, raw, distribution, choice.shift(), choice.shipsShift());
        method = distribution.method();
      } else {
        Shipped shipped =
            shipping.ship(window, raw, distribution, inFolds.shift(), inFolds.shipsShift());
        Shipped stale = raw.stale() == null ? null : uncalibrated(window, raw.stale());
        folds.add(new Cell.Scored(shipped, shipped.errors(), stale == null ? null : stale.point()));
        if (stale != null) {
          staleErrors.add(stale.errors());
        }
      }
    }
    return new Cell(model, future, folds, method, choice, stalenessGap(staleErrors, folds));
  }

  private Shipped uncalibrated(Window window, Trajectory raw) {
    return shipping.ship(window, raw, Calibration.ownBand(window, raw), PointForecast.RAW, false);
  }

  private double stalenessGap(List<Errors> stale, List<Cell.Scored> folds) {
    if (stale.isEmpty()) {
      return Double.NaN;
    }
    Metric metric = config.backtest().decisionMetric();
    List<Errors> own = folds.stream().map(Cell.Scored::errors).toList();
    return metric.loss(metric.meanOf(stale)) - metric.loss(metric.meanOf(own));
  }

  /** The decision loss of the whole sample, by fold id. */
  private Map<Integer, Double> losses(List<SeriesDraft> sample, String name, PointChoice choice) {
    Metric metric = config.backtest().decisionMetric();
    Map<Integer, Ratio> scores = new TreeMap<>();
    for (SeriesDraft series : sample) {
      ModelDraft model = series.model(name);
      if (model != null && series.frame() != null) {
        for (Cell.Scored fold : finish(series.frame(), model, choice, choice).folds()) {
          scores.merge(fold.foldId(), Ratio.of(metric, List.of(fold.errors())), Ratio::plus);
        }
      }
    }
    Map<Integer, Double> losses = new TreeMap<>();
    scores.forEach((fold, score) -> losses.put(fold, metric.loss(score.value())));
    return losses;
  }
}
