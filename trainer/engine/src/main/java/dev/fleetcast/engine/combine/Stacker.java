package dev.fleetcast.engine.combine;

import dev.fleetcast.engine.draft.Trajectory;
import dev.fleetcast.engine.draft.Window;
import dev.fleetcast.models.learn.Learner;
import dev.fleetcast.models.learn.XgBoost;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/**
 * Boosted trees that correct the members' mean by how the members stand to it and to each other,
 * and by the step. Everything is in units of the series' mean change, so one model serves the
 * fleet.
 */
final class Stacker {
  private static final Learner LEARNER = XgBoost.stacker();

  /** Bounds the time that each fold's stacker takes. */
  private static final int MOST_ROWS = 50_000;

  /** Keeps a few wild series from deciding the trees. */
  private static final double LARGEST = 10;

  private final Learner.Predictor trees;

  Stacker(List<Evidence> folds, long seed) {
    double share = (double) MOST_ROWS / folds.stream().mapToLong(Evidence::known).sum();
    SplittableRandom random = new SplittableRandom(seed);
    List<float[]> rows = new ArrayList<>();
    List<Float> labels = new ArrayList<>();
    for (Evidence fold : folds) {
      double[] mean = mean(fold.forecasts());
      for (int step : fold.steps()) {
        if (rows.isEmpty() || random.nextDouble() < share) {
          rows.add(row(fold.window(), fold.forecasts(), mean, step));
          labels.add(inUnits(fold.window().actuals()[step] - mean[step], fold.window()));
        }
      }
    }
    int width = rows.get(0).length;
    float[] cells = new float[rows.size() * width];
    float[] targets = new float[rows.size()];
    for (int i = 0; i < targets.length; i++) {
      System.arraycopy(rows.get(i), 0, cells, i * width, width);
      targets[i] = labels.get(i);
    }
    List<Learner.Column> columns =
        IntStream.range(0, width).mapToObj(i -> new Learner.Column("x" + i, 0, 0)).toList();
    trees = LEARNER.train(new Learner.Rows(columns, cells, targets), seed, 1);
  }

  double[] forecast(Window window, List<Trajectory> forecasts) {
    double[] mean = mean(forecasts);
    return IntStream.range(0, mean.length)
        .mapToDouble(
            step ->
                mean[step]
                    + window.history().change() * trees.predict(row(window, forecasts, mean, step)))
        .toArray();
  }

  private static double[] mean(List<Trajectory> forecasts) {
    return Mix.average(
        forecasts.stream().map(Trajectory::mean).toList(), Mix.equal(forecasts.size()));
  }

  private static float[] row(Window window, List<Trajectory> forecasts, double[] mean, int step) {
    float[] row = new float[forecasts.size() + 1];
    for (int member = 0; member < forecasts.size(); member++) {
      row[member] = inUnits(forecasts.get(member).mean()[step] - mean[step], window);
    }
    row[forecasts.size()] = window.lead() + step;
    return row;
  }

  private static float inUnits(double distance, Window window) {
    double unit = window.history().change();
    return unit > 0 ? (float) Math.max(-LARGEST, Math.min(LARGEST, distance / unit)) : 0;
  }
}
