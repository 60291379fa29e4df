package dev.fleetcast.engine.calibration;

import static java.util.Objects.requireNonNull;

import dev.fleetcast.engine.config.OutputConfig.CalibrationMethod;
import dev.fleetcast.engine.config.RunConfig;
import dev.fleetcast.engine.draft.Frame;
import dev.fleetcast.engine.draft.ModelDraft;
import dev.fleetcast.engine.draft.SeriesDraft;
import dev.fleetcast.engine.draft.Trajectory;
import dev.fleetcast.engine.draft.Window;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Sets each window's distribution from backtest errors that were known at its cutoff, so a fold's
 * coverage is one that production could have had. Thread-safe.
 */
public final class Calibration {
  /** Sparse series whose shares of zeros fall between the same bounds share a pool. */
  private static final double[] ZERO_SHARES = {0, 0.55, 0.75, 0.88};

  private static final double LEAST_MISS_RATE = 0.02;
  private static final double MOST_MISS_RATE = 0.6;

  private final CalibrationMethod method;
  private final boolean shifts;
  private final double gamma;
  private final int gap;
  private final int folds;
  private final Map<String, List<Residuals>> sample = new HashMap<>();
  private final Map<Key, ErrorPool> pools = new ConcurrentHashMap<>();

  /** A series with no record of its own must allow for any series' errors, as they were. */
  private record Key(String model, int kind, int foldId, boolean hasRecord) {}

  /** Learns from a sample of the fleet, in id order. */
  public Calibration(RunConfig config, List<SeriesDraft> drafts) {
    method = config.output().calibrationMethod();
    shifts = config.output().pointForecast().isShift();
    gamma = config.output().aciGamma();
    gap = config.backtest().gap();
    folds = config.backtest().nFolds();
    for (SeriesDraft series :
        method == CalibrationMethod.NATIVE ? List.<SeriesDraft>of() : drafts) {
      for (ModelDraft model : series.models()) {
        sample
            .computeIfAbsent(model.model(), name -> new ArrayList<>())
            .add(residualsOf(requireNonNull(series.frame()), model));
      }
    }
  }

  /** A model's own band, uncalibrated. */
  public static Distribution ownBand(Window window, Trajectory forecast) {
    return new OwnBand(window, forecast);
  }

  /** One for each window, or null where the model gave no forecast. */
  public List<@Nullable Distribution> distributions(Frame frame, ModelDraft model) {
    Residuals residuals = residualsOf(frame, model);
    List<@Nullable Distribution> made = new ArrayList<>();
    for (int w = 0; w < frame.windows().size(); w++) {
      Window window = frame.windows().get(w);
      double record = residuals.recordAt(w);
      ErrorPool pool =
          residuals.band(w) == null || sample.isEmpty()
              ? null
              : pools.computeIfAbsent(
                  new Key(model.model(), kindOf(window), window.fold().id(), !Double.isNaN(record)),
                  this::pool);
      made.add(
          pool == null || pool.isEmpty()
              ? residuals.band(w)
              : new Conformal(residuals, w, pool, record, gap, missRate(frame, made)));
    }
    return made;
  }

  private Residuals residualsOf(Frame frame, ModelDraft model) {
    return new Residuals(frame, model, method != CalibrationMethod.ACI);
  }

  private static int kindOf(Window window) {
    int kind = 0;
    while (window.history().isSparse()
        && kind < ZERO_SHARES.length
        && window.history().zeroShare() > ZERO_SHARES[kind]) {
      kind++;
    }
    return kind;
  }

  private ErrorPool pool(Key key) {
    List<ErrorPool.Path> paths = new ArrayList<>();
    for (Residuals series : sample.getOrDefault(key.model(), List.of())) {
      List<Window> windows = series.frame().folds();
      double[][] errors = new double[windows.size()][];
      Arrays.setAll(
          errors,
          w -> series.knownAt(w, series.frame().cutoffFor(windows.get(w), key.foldId(), folds)));
      double[] sizes = Arrays.stream(errors).mapToDouble(series::size).toArray();
      for (int w = 0; w < windows.size(); w++) {
        if (errors[w].length > 0 && kindOf(windows.get(w)) == key.kind()) {
          double record = key.hasRecord() ? Residuals.recordWithout(sizes, w) : Double.NaN;
          paths.add(
              new ErrorPool.Path(
                  windows.get(w).fold().id(), errors[w], StrictMath.log(sizes[w]), record));
        }
      }
    }
    return new ErrorPool(paths, new Shape(method != CalibrationMethod.ACI, key.kind() > 0, shifts));
  }

  /** Adaptive conformal inference: each miss in an earlier fold widens, and each hit narrows. */
  private double missRate(Frame frame, List<@Nullable Distribution> earlier) {
    double rate = Conformal.MISS_RATE;
    int cutoff = frame.windows().get(earlier.size()).fold().trainTo();
    for (int w = Math.max(0, earlier.size() - Frame.RECENT_FOLDS);
        method != CalibrationMethod.CONFORMAL && w < earlier.size();
        w++) {
      // A model's own band was not set by this level, so its misses say nothing of it.
      if (!(earlier.get(w) instanceof Conformal fold)) {
        continue;
      }
      Window window = frame.windows().get(w);
      double[] lower = fold.quantiles(Level.LOWER);
      double[] upper = fold.quantiles(Level.UPPER);
      for (int step = 0; step < window.stepsKnownAt(cutoff); step++) {
        double actual = window.actuals()[step];
        double missed = actual < lower[step] || actual > upper[step] ? 1 : 0;
        // The band could not answer within its fold, so the fold's points count for less.
        rate +=
            Double.isNaN(actual)
                ? 0
                : gamma * (Conformal.MISS_RATE - missed) / Math.sqrt(window.steps());
      }
      rate = Math.max(LEAST_MISS_RATE, Math.min(MOST_MISS_RATE, rate));
    }
    return rate;
  }
}
