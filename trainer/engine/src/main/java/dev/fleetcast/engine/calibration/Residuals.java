package dev.fleetcast.engine.calibration;

import static java.util.Objects.requireNonNull;

import dev.fleetcast.engine.draft.Frame;
import dev.fleetcast.engine.draft.ModelDraft;
import dev.fleetcast.engine.draft.Trajectory;
import dev.fleetcast.engine.draft.Window;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * One model's backtest errors in one series. They are measured in the model's own band widths, or
 * in the series' mean change, so that series of any size can be pooled.
 */
final class Residuals {
  /** Keeps the logarithm of a perfect fold finite. */
  private static final double LEAST_SIZE = 0.05;

  /** One wild error must not decide a fold's size, or the mean error. */
  static final double LARGEST = 6;

  private final Frame frame;
  private final boolean normalised;
  private final @Nullable OwnBand[] bands;
  private final double[][] errors;

  Residuals(Frame frame, ModelDraft model, boolean normalised) {
    this.frame = frame;
    this.normalised = normalised;
    bands = new OwnBand[frame.windows().size()];
    errors = new double[bands.length][];
    for (int w = 0; w < bands.length; w++) {
      Window window = frame.windows().get(w);
      Trajectory forecast = model.trajectories().get(w);
      bands[w] = forecast == null ? null : new OwnBand(window, forecast);
      errors[w] = new double[forecast == null ? 0 : window.actuals().length];
      for (int step = 0; forecast != null && step < errors[w].length; step++) {
        double error = window.actuals()[step] - forecast.mean()[step];
        double units = error / unit(w, step, error);
        errors[w][step] = Double.isFinite(units) ? units : Double.NaN;
      }
    }
  }

  Frame frame() {
    return frame;
  }

  boolean normalised() {
    return normalised;
  }

  /** Null where the model gave no forecast. */
  @Nullable OwnBand band(int window) {
    return bands[window];
  }

  /** What an error of 1 is in the target's units, on the side that has this sign. */
  double unit(int window, int step, double side) {
    OwnBand band = requireNonNull(bands[window]);
    if (side < 0 && band.window().history().isSparse()) {
      // A zero is then an error of exactly -1 in every series.
      return Math.max(0, band.forecast().mean()[step]);
    }
    return normalised ? band.width(step, side) : band.window().history().change();
  }

  /** A window's errors that had happened by a cutoff; NaN where unknown. */
  double[] knownAt(int window, int cutoff) {
    int known = Math.min(errors[window].length, frame.windows().get(window).stepsKnownAt(cutoff));
    return known == errors[window].length ? errors[window] : Arrays.copyOf(errors[window], known);
  }

  /** Its record at a window: the logarithm of its typical error in the folds before, or NaN. */
  double recordAt(int window) {
    int cutoff = frame.windows().get(window).fold().trainTo();
    double[] sizes = new double[Math.min(window, Frame.RECENT_FOLDS)];
    Arrays.setAll(sizes, back -> size(knownAt(window - 1 - back, cutoff)));
    return recordWithout(sizes, -1);
  }

  /** The record that some folds' sizes make, one of them aside. */
  static double recordWithout(double[] sizes, int left) {
    double sum = 0;
    int folds = 0;
    for (int w = 0; w < sizes.length; w++) {
      if (w != left && !Double.isNaN(sizes[w])) {
        sum += sizes[w];
        folds++;
      }
    }
    return StrictMath.log(sum / folds);
  }

  /** The typical one of some errors, or NaN if none is known. */
  double size(double[] some) {
    double sum = 0;
    int count = 0;
    for (double error : some) {
      if (!Double.isNaN(error)) {
        sum += normalised ? Math.min(LARGEST, Math.abs(error)) : Math.abs(error);
        count++;
      }
    }
    return LEAST_SIZE + sum / count;
  }
}
