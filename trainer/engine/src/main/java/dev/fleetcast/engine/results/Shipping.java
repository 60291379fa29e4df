package dev.fleetcast.engine.results;

import dev.fleetcast.engine.calibration.Distribution;
import dev.fleetcast.engine.calibration.Level;
import dev.fleetcast.engine.config.OutputConfig;
import dev.fleetcast.engine.config.OutputConfig.PointForecast;
import dev.fleetcast.engine.draft.Trajectory;
import dev.fleetcast.engine.draft.Window;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Takes a distribution to the published numbers: a point, a band and quantiles that never cross.
 */
final class Shipping {
  private final OutputConfig config;
  private final List<Level> asked;
  private final @Nullable Level service;
  private final List<Level> levels;

  Shipping(OutputConfig config) {
    this.config = config;
    asked = config.quantiles().stream().map(Level::of).toList();
    service = Double.isNaN(config.serviceLevel()) ? null : Level.of(config.serviceLevel());
    levels = withBand(asked);
  }

  /**
   * Ships one window.
   *
   * @param shift which shifted forecast to work out: the median, the mean, or none
   * @param shipsShift whether that is the point to publish
   */
  Shipped ship(
      Window window,
      Trajectory raw,
      Distribution distribution,
      PointForecast shift,
      boolean shipsShift) {
    double[] adjusted =
        shift == PointForecast.RAW
            ? null
            : shift == PointForecast.MEAN ? distribution.means() : distribution.medians();
    Bounds bounds = new Bounds(config, window);
    double[] centre =
        bounds.points((shipsShift && adjusted != null ? adjusted : raw.mean()).clone());
    List<Level> published =
        asked.isEmpty() && raw.quantiles() != null ? levelsOf(raw.quantiles()) : asked;
    List<Level> all = published.equals(asked) ? levels : withBand(published);
    double[][] values = quantiles(all, distribution, bounds, centre);
    Map<String, double[]> quantiles = published.isEmpty() ? Map.of() : new LinkedHashMap<>();
    published.forEach(level -> quantiles.put(level.label(), values[all.indexOf(level)]));
    return new Shipped(
        window,
        raw,
        service == null ? centre : values[all.indexOf(service)],
        centre,
        adjusted,
        values[all.indexOf(Level.LOWER)],
        values[all.indexOf(Level.UPPER)],
        quantiles);
  }

  /** The band always holds the point forecast, and each quantile is at least the one before it. */
  private static double[][] quantiles(
      List<Level> levels, Distribution distribution, Bounds bounds, double[] centre) {
    double[][] values = new double[levels.size()][];
    for (int i = 0; i < values.length; i++) {
      Level level = levels.get(i);
      double[] row =
          Shipped.holding(
              centre, bounds.quantiles(distribution.quantiles(level)), level.probability());
      values[i] = row;
      for (int step = 0; step < centre.length; step++) {

        row[step] = i == 0 ? row[step] : Math.max(row[step], values[i - 1][step]);
      }
    }
    return values;
  }

  private static List<Level> levelsOf(Map<String, double[]> given) {
    return given.keySet().stream().map(Double::valueOf).sorted().map(Level::of).toList();
  }

  private List<Level> withBand(List<Level> wanted) {
    return Stream.of(
            wanted.stream(), Stream.of(Level.LOWER, Level.UPPER), Stream.ofNullable(service))
        .flatMap(Function.identity())
        .distinct()
        .sorted(Comparator.comparingDouble(Level::probability))
        .toList();
  }
}
