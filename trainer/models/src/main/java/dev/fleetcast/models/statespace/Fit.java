package dev.fleetcast.models.statespace;

import dev.fleetcast.models.Mixture;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * One model of a family, with its regression solved.
 *
 * @param score ranks it among its rivals; see {@link Mixture.Member#score}
 */
@SuppressWarnings("ArrayRecordComponent")
public record Fit(Family family, double[] point, Solution solution, double score)
    implements Mixture.Member {
  @Override
  public double degreesOfFreedom() {
    return Math.max(1, solution.count() - point.length - solution.coefficients().length);
  }

  @Override
  public void project(double[] mean, double[] variance) {
    Sample sample = solution.sample();
    solution.project(mean, variance);
    double noise = solution.squares() / degreesOfFreedom() * sample.unit() * sample.unit();
    for (int step = 0; step < mean.length; step++) {
      mean[step] = sample.centre() + sample.unit() * mean[step];
      variance[step] *= noise;
    }
  }

  @Override
  public void describe(Map<String, Object> parameters) {
    Sample sample = solution.sample();
    family.describe(point, parameters);
    parameters.put("constant", solution.constant().name().toLowerCase(Locale.ROOT));
    parameters.put("fourier_pairs", sample.frequencies().size());
    double logUnit = StrictMath.log(sample.unit()) + StrictMath.log(sample.scale());
    parameters.put("log_likelihood", -solution.deviance() / 2 - solution.count() * logUnit);
  }

  Fit over(Sample longer) {
    return new Fit(family, point, new Solution(solution, longer), score);
  }

  @Override
  public void save(Map<String, Object> state) {
    Sample sample = solution.sample();
    double unit = sample.unit();
    double[] coefficients = solution.coefficients();
    state.put("sigma", Math.sqrt(solution.squares() / degreesOfFreedom()) * unit);
    state.put("next_period", sample.length());
    double constant =
        solution.constant() == Constant.NONE ? 0 : coefficients[coefficients.length - 1] * unit;
    boolean drifts = solution.constant() == Constant.DRIFT;
    state.put("offset", sample.centre() + (drifts ? 0 : constant));
    state.put("drift", drifts ? constant : 0);
    state.put("drivers", sample.design().describe(coefficients, unit));
    List<List<Double>> waves = new ArrayList<>();
    int next = sample.design().columns().length;
    for (double frequency : sample.frequencies()) {
      waves.add(List.of(frequency, coefficients[next] * unit, coefficients[next + 1] * unit));
      next += 2;
    }
    state.put("waves", waves);
    state.put("state", times(solution.state(), unit));
    state.put(
        "covariance", Arrays.stream(solution.covariance()).map(row -> times(row, 1)).toList());
  }

  private static List<Double> times(double[] values, double factor) {
    return Arrays.stream(values).mapToObj(value -> value * factor).toList();
  }
}
