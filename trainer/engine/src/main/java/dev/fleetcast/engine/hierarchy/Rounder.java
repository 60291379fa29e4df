package dev.fleetcast.engine.hierarchy;

import java.util.Arrays;
import java.util.Comparator;
import java.util.stream.IntStream;

/**
 * Rounds each leaf down or up so that the sums stay near their own values: a thousand forecasts of
 * 0.3 make 300, not 0. The total is rounded, and handed down by largest remainders.
 */
final class Rounder {
  /** The leaves, with those of each node of the coarsest level together, and so on within them. */
  private final int[] order;

  /** By depth, where each group's members start among the groups of the next depth. */
  private final int[][] members;

  Rounder(Tree tree) {
    int[] coarseFirst =
        IntStream.range(0, tree.levels())
            .boxed()
            .sorted(
                Comparator.comparingInt(
                    level -> tree.levelStarts()[level + 1] - tree.levelStarts()[level]))
            .mapToInt(Integer::intValue)
            .toArray();
    int[][] paths = new int[tree.parents()[0].length][];
    Arrays.setAll(
        paths, cell -> Arrays.stream(coarseFirst).map(at -> tree.parents()[at][cell]).toArray());
    order =
        IntStream.range(0, tree.leaves())
            .boxed()
            .sorted(Comparator.comparing(leaf -> paths[tree.cells()[leaf]], Arrays::compare))
            .mapToInt(Integer::intValue)
            .toArray();
    members = new int[tree.levels()][];
    int[] finer = Arrays.stream(order).map(leaf -> tree.cells()[leaf]).toArray();
    for (int depth = members.length - 1; depth >= 0; depth--) {
      int[] cells = finer;
      int end = depth + 1;
      members[depth] =
          IntStream.rangeClosed(0, cells.length)
              .filter(
                  i ->
                      i == 0
                          || i == cells.length
                          || !Arrays.equals(paths[cells[i - 1]], 0, end, paths[cells[i]], 0, end))
              .toArray();
      finer =
          Arrays.stream(members[depth], 0, members[depth].length - 1).map(i -> cells[i]).toArray();
    }
  }

  /** Takes finite values by leaf. A whole one stays as it is. */
  double[] round(double[] values) {
    double[][] fractions = new double[members.length + 1][];
    fractions[members.length] = new double[order.length];
    Arrays.setAll(fractions[members.length], i -> fraction(values[order[i]]));
    for (int depth = members.length - 1; depth >= 0; depth--) {
      int[] starts = members[depth];
      fractions[depth] = new double[starts.length - 1];
      for (int group = 0; group < starts.length - 1; group++) {
        for (int i = starts[group]; i < starts[group + 1]; i++) {
          fractions[depth][group] += fractions[depth + 1][i];
        }
      }
    }
    double[] units = {Math.floor(fractions[0][0] + 0.5)};
    for (int depth = 0; depth < members.length; depth++) {
      double[] finer = new double[fractions[depth + 1].length];
      for (int group = 0; group < units.length; group++) {
        share(
            units[group],
            fractions[depth + 1],
            members[depth][group],
            members[depth][group + 1],
            finer);
      }
      units = finer;
    }
    double[] whole = new double[values.length];
    for (int i = 0; i < order.length; i++) {
      whole[order[i]] = Math.floor(values[order[i]]) + units[i];
    }
    return whole;
  }

  private static void share(double units, double[] wanted, int from, int to, double[] given) {
    double[] remainders = new double[to - from];
    double left = units;
    for (int i = from; i < to; i++) {
      given[i] = Math.floor(wanted[i]);
      remainders[i - from] = fraction(wanted[i]);
      left -= given[i];
    }
    int extra = (int) Math.min(left, remainders.length);
    if (extra <= 0) {
      return;
    }
    Arrays.sort(remainders);
    double least = remainders[remainders.length - extra];
    int ties = 0;
    for (int i = remainders.length - extra; i < remainders.length; i++) {
      ties += remainders[i] == least && least > 0 ? 1 : 0;
    }
    for (int i = from; i < to; i++) {
      double own = fraction(wanted[i]);
      if (own > least) {
        given[i]++;
      } else if (own == least && ties > 0) {
        given[i]++;
        ties--;
      }
    }
  }

  private static double fraction(double value) {
    return value - Math.floor(value);
  }
}
