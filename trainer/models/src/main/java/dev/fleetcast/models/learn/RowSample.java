package dev.fleetcast.models.learn;

import dev.fleetcast.models.Driver;
import dev.fleetcast.models.learn.Learner.Rows;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;

/**
 * Draws training rows: an origin, a step, and the known value there. In a fleet each row's baseline
 * is fitted only to periods up to its origin, as a forecast's is. That teaches the learner how far
 * to trust a baseline of each age, and what to do for a series too young to have one.
 */
final class RowSample {
  /** A baseline is fitted again when the history has grown by this factor. */
  private static final double REFIT_GROWTH = 1.5;

  /** 256 MB of floats, which a native library copies once. */
  private static final int MOST_CELLS = 1 << 26;

  private static final double LEAST_KEPT = 0.1;

  /** The first periods of a series, and a number from 0 to 1 that staggers which rows it gives. */
  record Part(Scaled series, int end, double phase) {}

  private RowSample() {}

  /** At most {@code maxRows}, spread evenly over the parts' known periods. */
  static Rows draw(
      List<Part> parts, Features features, Steps steps, int maxRows, long seed, int threads) {
    int width = features.columns.size();
    long[] before = new long[parts.size() + 1];
    for (int i = 0; i < parts.size(); i++) {
      before[i + 1] = before[i] + targets(parts.get(i), features, steps).length;
    }
    long available = before[parts.size()];
    int count = (int) Math.min(available, Math.min(maxRows, MOST_CELLS / width));
    Rows rows = new Rows(features.columns, new float[count * width], new float[count]);
    SplittableRandom seeds = new SplittableRandom(seed);
    List<Runnable> tasks = new ArrayList<>();
    for (int i = 0; i < parts.size() && count > 0; i++) {
      Part part = parts.get(i);
      int from = (int) (before[i] * count / available);
      int wanted = (int) (before[i + 1] * count / available) - from;
      SplittableRandom random = seeds.split();
      tasks.add(
          () -> fill(part, features, choose(part, features, steps, wanted, random), rows, from));
    }
    Tasks.run(tasks, threads);
    return rows;
  }

  private static int[] targets(Part part, Features features, Steps steps) {
    // Alone, a series' first periods would only teach what it is like to have no lags.
    int warmUp = features.global ? 0 : Math.min(part.end / 8, 8);
    int[] targets = new int[part.end];
    int count = 0;
    double credit = part.phase;
    for (int t = warmUp + steps.first(); t < part.end; t++) {
      // A fleet's early rows, whose baselines are poor, are thinned so that they do not dominate.
      double age = 2.0 * t / part.end;
      credit += features.global && age < 1 ? Math.max(LEAST_KEPT, age * age) : 1;
      if (credit >= 1) {
        credit--;
        targets[count] = t;
        count += part.series.history().isKnown(t) ? 1 : 0;
      }
    }
    return Arrays.copyOf(targets, count);
  }

  /** Origins in the high halves and steps in the low, in order. */
  private static long[] choose(
      Part part, Features features, Steps steps, int wanted, SplittableRandom random) {
    int[] targets = targets(part, features, steps);
    long[] chosen = new long[wanted];
    int count = 0;
    for (int i = 0; count < wanted; i++) {
      if (random.nextInt(targets.length - i) < wanted - count) {
        int step = random.nextInt(steps.first(), Math.min(steps.last(), targets[i]) + 1);
        chosen[count++] = (long) (targets[i] - step) << Integer.SIZE | step;
      }
    }
    Arrays.sort(chosen);
    return chosen;
  }

  private static void fill(Part part, Features features, long[] chosen, Rows rows, int from) {
    Scaled series = part.series;
    List<Driver> drivers = series.history().context().drivers();
    int[] places = features.places(series.history());
    int next = 0;
    int fitted = features.global ? 1 : part.end;
    while (next < chosen.length) {
      int refit = (int) Math.ceil(fitted * REFIT_GROWTH);
      int stop = next;
      int length = fitted;
      for (; stop < chosen.length && origin(chosen[stop]) + 1 < refit; stop++) {
        length = Math.max(length, origin(chosen[stop]) + (int) chosen[stop] + 1);
      }
      if (stop > next) {

        Track track = new Track(series, Baseline.fit(series, fitted), drivers, length, length);
        for (; next < stop; next++) {
          int origin = origin(chosen[next]);
          int step = (int) chosen[next];
          features.fill(
              track, places, origin, step, rows.cells(), (from + next) * features.columns.size());
          rows.labels()[from + next] = features.label(track, origin, step);
        }
      }
      fitted = refit;
    }
  }

  private static int origin(long choice) {
    return (int) (choice >> Integer.SIZE);
  }
}
