package dev.fleetcast.automl.collect;

import dev.fleetcast.engine.branch.BranchForecast;
import dev.fleetcast.engine.calendar.Times;
import dev.fleetcast.models.Explanation;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** One series' forecast for one cut, while its periods arrive. */
final class SeriesForecast {
  private final ServiceOutput output;
  private final long[] times;
  private final double[] mean;
  private final double[][] parts;

  /** Vertex AI holds the levels as floats, so 0.1 comes back as 0.10000000149. */
  private final Map<Float, double[]> quantiles = new TreeMap<>();

  private int length;
  private int rows;
  private @Nullable String reason;

  SeriesForecast(ServiceOutput output) {
    this.output = output;
    times = new long[output.cut().horizon()];
    mean = new double[times.length];
    parts = new double[output.partNames().size()][times.length];
  }

  void put(int place, long time, double value) {
    times[place] = time;
    mean[place] = value;
    length = Math.max(length, place + 1);
    rows++;
  }

  void putQuantiles(int place, double[] levels, double[] values) {
    for (int i = 0; i < Math.min(levels.length, values.length); i++) {
      quantiles.computeIfAbsent((float) levels[i], level -> unknown())[place] = values[i];
    }
  }

  void putParts(int place, double[] values) {
    for (int i = 0; i < values.length; i++) {
      parts[i][place] = values[i];
    }
  }

  void reason(String given) {
    reason = given;
  }

  BranchForecast finish(String id) {
    int fold = output.cut().fold();
    if (rows > length) {
      return BranchForecast.failed(
          id, fold, "the service gave more than one forecast for a period");
    }
    for (int place = 0; place < length; place++) {
      if (!Double.isFinite(mean[place])) {
        return BranchForecast.failed(
            id,
            fold,
            Objects.requireNonNullElse(
                reason,
                "the service gave no forecast for "
                    + Times.format(times[place])
                    + ", and no reason"));
      }
    }
    return new BranchForecast(
        id, fold, Arrays.copyOf(times, length), kept(mean), wholeQuantiles(), explanation(), null);
  }

  private Map<String, double[]> wholeQuantiles() {
    Map<String, double[]> whole = new LinkedHashMap<>();
    quantiles.forEach(
        (level, values) -> {
          if (Arrays.stream(values, 0, length).allMatch(Double::isFinite)) {
            whole.put(
                new BigDecimal(level.toString()).stripTrailingZeros().toPlainString(),
                kept(values));
          }
        });
    return whole;
  }

  /** The baseline is what the attributions leave, so that the parts sum to the forecast. */
  private @Nullable Explanation explanation() {
    double[] baseline = kept(mean);
    Map<String, double[]> attributions = new LinkedHashMap<>();
    for (int i = 0; i < parts.length; i++) {
      attributions.put(output.partNames().get(i), kept(parts[i]));
      for (int place = 0; place < length; place++) {
        baseline[place] -= parts[i][place];
      }
    }
    return parts.length > 0 && Arrays.stream(baseline).allMatch(Double::isFinite)
        ? new Explanation(baseline, attributions)
        : null;
  }

  private double[] unknown() {
    double[] values = new double[times.length];
    Arrays.fill(values, Double.NaN);
    return values;
  }

  private double[] kept(double[] values) {
    return Arrays.copyOf(values, length);
  }
}
