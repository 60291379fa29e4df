package dev.fleetcast.models.auto;

import dev.fleetcast.models.Band;
import dev.fleetcast.models.CannotFitException;
import dev.fleetcast.models.FittedModel;
import dev.fleetcast.models.Forecast;
import dev.fleetcast.models.Series;
import dev.fleetcast.models.ets.AutoEts;
import dev.fleetcast.models.numeric.Sums;
import dev.fleetcast.models.season.Decomposition;
import dev.fleetcast.models.season.Seasons;
import dev.fleetcast.models.theta.AutoTheta;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;

/**
 * Forecasts each cycle's mean as a series of its own, and spreads it by the smoothed shape of a
 * cycle. Where cycles repeat in a longer season, as days do in a week, each has its own variation.
 */
final class ShapeAndLevel implements FittedModel {
  private static final int LEAST_CYCLES = 5;
  private static final int MOST_CYCLES = 400;
  private static final double[] COMMON_RATES = {0.05, 0.15, 0.3, 0.6, 1};
  private static final double[] OWN_RATES = {0, 0.3, 0.6};

  private final int period;
  private final int cycles;
  private final int kinds;
  private final boolean multiplies;
  private final double scale;
  private final Shape shape;
  private final Committee levels;

  /**
   * The outcome of smoothing the shapes.
   *
   * @param own by kind of cycle, its distance from the common shape
   * @param error the mean absolute one, a cycle ahead
   */
  @SuppressWarnings("ArrayRecordComponent")
  private record Shape(double[] common, double[][] own, double error) {}

  ShapeAndLevel(Series history) {
    List<Double> seasons = Seasons.of(history);
    if (seasons.isEmpty()) {
      throw new CannotFitException("needs a season");
    }
    period = (int) Math.round(seasons.get(0));
    CannotFitException.requirePoints(history, (long) LEAST_CYCLES * period, "the cycles' means");
    cycles = Math.min(MOST_CYCLES, history.length() / period);
    kinds =
        seasons.size() > 1 && seasons.get(1) % period == 0 ? (int) (seasons.get(1) / period) : 1;
    scale = history.scale();
    double[] values =
        Arrays.copyOfRange(
            history.scaledValues(), history.length() - cycles * period, history.length());
    double[] means = new double[cycles];
    Arrays.setAll(means, cycle -> Sums.mean(values, cycle * period, (cycle + 1) * period));
    Series series = Series.of(means, kinds);
    multiplies = history.minimum() >= 0 && Decomposition.suitsRatios(series);
    Arrays.setAll(
        values, t -> multiplies ? values[t] / means[t / period] : values[t] - means[t / period]);
    shape = bestShape(values);
    Decomposition parts = new Decomposition(series);
    levels =
        new Committee(
            List.of(
                new Committee.Member("autoets", 1, AutoEts.DEFAULTS.fit(parts)),
                new Committee.Member("auto_theta", 1, AutoTheta.DEFAULTS.fit(parts))),
            series);
  }

  private Shape bestShape(double[] shapes) {
    List<Shape> tried = new ArrayList<>();
    for (double commonRate : COMMON_RATES) {
      for (double ownRate : kinds > 1 ? OWN_RATES : new double[1]) {
        tried.add(smooth(shapes, commonRate, ownRate));
      }
    }
    return Collections.min(tried, Comparator.comparingDouble(Shape::error));
  }

  private Shape smooth(double[] shapes, double commonRate, double ownRate) {
    double[] common = Arrays.copyOf(shapes, period);
    double[][] own = new double[kinds][period];
    int firstScored = Math.min(cycles / 2, kinds + 1);
    double errors = 0;
    for (int cycle = 1; cycle < cycles; cycle++) {
      double rate = Math.max(commonRate, 1.0 / (cycle + 1));
      double[] kind = own[cycle % kinds];
      for (int phase = 0; phase < period; phase++) {
        double error = shapes[cycle * period + phase] - common[phase] - kind[phase];
        errors += cycle >= firstScored ? Math.abs(error) : 0;
        common[phase] += rate * (1 - ownRate / 2) * error;
        kind[phase] += ownRate * (1 - rate / 2) * error;
      }
    }
    return new Shape(common, own, errors / ((cycles - firstScored) * period));
  }

  @Override
  public Forecast forecast(int horizon) {
    Forecast level = levels.forecast((horizon + period - 1) / period);
    double[] doubts = Band.variances(level);
    double[] mean = new double[horizon];
    double[] variances = new double[horizon];
    for (int step = 0; step < horizon; step++) {
      int cycle = step / period;
      double share =
          shape.common()[step % period] + shape.own()[(cycles + cycle) % kinds][step % period];
      double error = shape.error() * (multiplies ? level.mean()[cycle] : 1);
      mean[step] = multiplies ? level.mean()[cycle] * share : level.mean()[cycle] + share;
      // A normal error's variance is pi / 2 times its squared mean size.
      variances[step] =
          doubts[cycle] * (multiplies ? share * share : 1) + Math.PI / 2 * error * error;
    }
    return Band.around(mean, variances, Double.POSITIVE_INFINITY, scale);
  }

  @Override
  public Map<String, Object> parameters() {
    return new TreeMap<>(
        Map.of("scale", scale, "multiplicative", multiplies, "shape_error", shape.error()));
  }

  @Override
  public Map<String, Object> state() {
    Map<String, Object> state = parameters();
    state.put("levels", levels.state());
    state.put(
        "shapes",
        IntStream.range(0, kinds * period)
            .mapToObj(
                step ->
                    shape.common()[step % period]
                        + shape.own()[(cycles + step / period) % kinds][step % period])
            .toList());
    return state;
  }
}
