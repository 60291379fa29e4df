package dev.fleetcast.engine.combine;

import dev.fleetcast.models.Explanation;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Weighted sums of forecasts and of their explanations. */
final class Mix {
  private Mix() {}

  /** A member's weight at a step. */
  interface Weights {
    double of(int member, int step);
  }

  static Weights equal(int members) {
    return (member, step) -> 1.0 / members;
  }

  static double[] sum(List<double[]> members, Weights weights) {
    double[] sum = new double[members.get(0).length];
    for (int member = 0; member < members.size(); member++) {
      add(sum, members.get(member), weights, member);
    }
    return sum;
  }

  /** Members that agree give exactly their value, which a sum of rounded products would not. */
  static double[] average(List<double[]> members, Weights shares) {
    double[] first = members.get(0);
    double[] average = first.clone();
    for (int member = 1; member < members.size(); member++) {
      double[] values = members.get(member);
      for (int step = 0; step < average.length; step++) {
        double share = shares.of(member, step);
        average[step] += share * values[step] - share * first[step];
      }
    }
    return average;
  }

  /**
   * Null if no member has drivers. Whatever they leave unexplained is the baseline.
   *
   * @param mean the combined forecast
   */
  static @Nullable Explanation explain(
      double[] mean, List<@Nullable Explanation> members, Weights weights) {
    Map<String, double[]> parts = new LinkedHashMap<>();
    for (int member = 0; member < members.size(); member++) {
      Explanation own = members.get(member);
      for (Map.Entry<String, double[]> part :
          (own == null ? Map.<String, double[]>of() : own.attributions()).entrySet()) {
        add(
            parts.computeIfAbsent(part.getKey(), name -> new double[mean.length]),
            part.getValue(),
            weights,
            member);
      }
    }
    if (parts.isEmpty()) {
      return null;
    }
    double[] baseline = mean.clone();
    parts.values().forEach(part -> add(baseline, part, (member, step) -> -1, 0));
    return new Explanation(baseline, parts);
  }

  private static void add(double[] sum, double[] values, Weights weights, int member) {
    for (int step = 0; step < sum.length; step++) {
      sum[step] += weights.of(member, step) * values[step];
    }
  }
}
