package dev.fleetcast.models.stl;

import dev.fleetcast.models.Band;
import dev.fleetcast.models.FittedModel;
import dev.fleetcast.models.Forecast;
import dev.fleetcast.models.Series;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The mean forecast of a fit to a history and of fits to resampled copies of it. The band is the
 * first one's, since only it has met real errors, widened by its distance from the mean.
 *
 * @param length of the history
 */
record Bag(FittedModel original, int length, List<Copy> copies) implements FittedModel {
  /** Values that end where the history does, and the fit to them. */
  @SuppressWarnings("ArrayRecordComponent")
  record Copy(double[] values, FittedModel fit) {}

  @Override
  public Forecast forecast(int horizon) {
    Forecast own = original.forecast(horizon);
    double[] variance = Band.variances(own);
    double[] mean = own.mean();
    double[] shift = new double[horizon];
    for (Copy copy : copies) {
      double[] other = copy.fit().forecast(horizon).mean();
      for (int step = 0; step < horizon; step++) {
        shift[step] += (other[step] - mean[step]) / (copies.size() + 1);
      }
    }
    for (int step = 0; step < horizon; step++) {
      mean[step] += shift[step];
      variance[step] += shift[step] * shift[step];
    }
    return Band.around(mean, variance, Double.POSITIVE_INFINITY, 1);
  }

  @Override
  public Map<String, Object> parameters() {
    return original.parameters();
  }

  /** Every copy goes on with the real values. */
  @Override
  public Optional<FittedModel> advancedTo(Series longer) {
    int added = longer.length() - length;
    List<Copy> later = new ArrayList<>();
    for (Copy copy : copies) {
      int known = copy.values().length;
      double[] values = Arrays.copyOf(copy.values(), known + added);
      for (int t = 0; t < added; t++) {
        values[known + t] = longer.value(length + t);
      }
      later.add(new Copy(values, copy.fit().advancedTo(Series.of(values, 1)).orElseThrow()));
    }
    return original.advancedTo(longer).map(fit -> new Bag(fit, longer.length(), later));
  }

  @Override
  public Map<String, Object> state() {
    Map<String, Object> state = new LinkedHashMap<>();
    state.put("original", original.state());
    state.put("copies", copies.stream().map(copy -> copy.fit().state()).toList());
    return state;
  }
}
