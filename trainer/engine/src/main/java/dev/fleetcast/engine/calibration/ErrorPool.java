package dev.fleetcast.engine.calibration;

import dev.fleetcast.engine.summary.Ratio;
import dev.fleetcast.models.numeric.Sums;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.ToDoubleFunction;

/**
 * The errors that like series made in the folds before one window. Each is first divided by what
 * its own series' other folds suggest, so a series keeps as much of its own record as has proved to
 * last.
 */
final class ErrorPool {
  /** With fewer errors than this, the model's own band stays. */
  private static final int LEAST_ERRORS = 8;

  /** A step borrows the next ones until it has this many errors. */
  private static final int ENOUGH_ERRORS = 400;

  /** How many folds it takes to half believe that series' records last. */
  private static final double FOLDS_TO_BELIEVE = 20;

  /** How far a fleet's log error size is taken to swing between folds, with the weight of two. */
  private static final double USUAL_SWING = 0.2;

  private final List<Bucket> buckets = new ArrayList<>();
  private final Shape shape;
  private final int steps;
  private final Map<Level, double[]> quantiles = new ConcurrentHashMap<>();
  private final double[] means;
  private final double[] medians;
  private double usualSize;
  private double persistence;

  /** One series' errors in one fold, and the logarithms of their size and of its other folds'. */
  @SuppressWarnings("ArrayRecordComponent")
  record Path(int foldId, double[] errors, double size, double record) {}

  ErrorPool(List<Path> paths, Shape shape) {
    this.shape = shape;
    steps = paths.stream().mapToInt(path -> path.errors().length).max().orElse(0);
    learnPersistence(
        paths.stream().filter(path -> !Double.isNaN(path.size() + path.record())).toList());
    double doubt = doubt(paths);
    int[] counts = new int[steps];
    int left = 0;
    for (Path path : paths) {
      for (int step = 0; step < path.errors().length; step++) {
        counts[step] += Double.isNaN(path.errors()[step]) ? 0 : 1;
        left += Double.isNaN(path.errors()[step]) ? 0 : 1;
      }
    }
    for (int from = 0, to = 1, count = 0; to <= steps && left + count >= LEAST_ERRORS; to++) {
      count += counts[to - 1];
      left -= counts[to - 1];
      // Later steps differ less from their neighbours, so their buckets are wider.
      if (to == steps
          || (count >= ENOUGH_ERRORS && left >= ENOUGH_ERRORS && to - from > from / 2)) {
        buckets.add(new Bucket(from, to, errors(paths, from, to, count), shape, doubt));
        from = to;
        count = 0;
      }
    }
    means = byStep(Bucket::mean);
    medians = byStep(Bucket::median);
  }

  private void learnPersistence(List<Path> paths) {
    double after = 0;
    for (Path path : paths) {
      usualSize += path.record() / paths.size();
      after += path.size() / paths.size();
    }
    double products = 0;
    double squares = 0;
    for (Path path : paths) {
      products += (path.record() - usualSize) * (path.size() - after);
      squares += (path.record() - usualSize) * (path.record() - usualSize);
    }
    double slope = squares > 0 ? Math.max(0, Math.min(1, products / squares)) : 0;
    persistence = slope * paths.size() / (paths.size() + FOLDS_TO_BELIEVE);
  }

  /**
   * The variance of the pool's log size, seen as a mean over folds. However many series there are,
   * they lived through the same few spells.
   */
  private static double doubt(List<Path> paths) {
    Map<Integer, Ratio> byFold = new TreeMap<>();
    paths.stream()
        .filter(path -> !Double.isNaN(path.size()))
        .forEach(path -> byFold.merge(path.foldId(), new Ratio(path.size(), 1), Ratio::plus));
    double[] sizes = byFold.values().stream().mapToDouble(Ratio::value).toArray();
    if (sizes.length == 0) {
      return 0;
    }
    double squares = Sums.squaresAbout(sizes, Sums.mean(sizes, 0, sizes.length));
    return (squares + 2 * USUAL_SWING * USUAL_SWING) / (sizes.length + 1) / sizes.length;
  }

  private double[] errors(List<Path> paths, int from, int to, int count) {
    double[] errors = new double[count];
    int next = 0;
    for (Path path : paths) {
      double factor = factor(path.record());
      for (int step = from; step < Math.min(to, path.errors().length); step++) {
        if (!Double.isNaN(path.errors()[step])) {
          double error = path.errors()[step];
          errors[next++] = shape.scales(error) ? error / factor : error;
        }
      }
    }
    return errors;
  }

  boolean isEmpty() {
    return buckets.isEmpty();
  }

  /** The {@code interval_calibration} column. */
  String method() {
    return buckets.size() > 1 ? "oof-per-step" : "oof-flat";
  }

  /** How much larger a series' errors should be than the pool's, given its own earlier ones. */
  double factor(double record) {
    return Double.isNaN(record) ? 1 : StrictMath.exp(persistence * (record - usualSize));
  }

  /** By step. The array is shared. */
  double[] quantiles(Level level) {
    return quantiles.computeIfAbsent(level, this::quantilesOnce);
  }

  /** The same for a level that is unlikely to be asked for again. */
  double[] quantilesOnce(Level level) {
    return byStep(bucket -> bucket.quantile(level));
  }

  /** By step. The array is shared. */
  double[] means() {
    return means;
  }

  /** By step. The array is shared. */
  double[] medians() {
    return medians;
  }

  Shape shape() {
    return shape;
  }

  /** Joins the buckets' values by straight lines, so that a band has no jumps. */
  private double[] byStep(ToDoubleFunction<Bucket> value) {
    double[] values = buckets.stream().mapToDouble(value).toArray();
    double[] line = new double[isEmpty() ? 0 : steps];
    for (int step = 0, next = 0; step < line.length; step++) {
      next += next < values.length && buckets.get(next).middleStep() <= step ? 1 : 0;
      if (next == 0 || next == values.length) {
        line[step] = values[Math.max(0, next - 1)];
      } else {
        double start = buckets.get(next - 1).middleStep();
        line[step] =
            values[next - 1]
                + (values[next] - values[next - 1])
                    * (step - start)
                    / (buckets.get(next).middleStep() - start);
      }
    }
    return line;
  }
}
