package dev.fleetcast.models.intermittent;

import dev.fleetcast.models.FittedModel;
import dev.fleetcast.models.Forecaster;
import dev.fleetcast.models.Series;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;

/** The mean of the rates smoothed at a run of bucket widths. Its first fit chooses the alphas. */
final class Aggregation implements Forecaster {
  private static final int UNCHOSEN = -1;

  private final int narrowest;
  private final int widest;

  /** Each width's alpha, as its lane in {@link Buckets}. */
  private final int[] lanes;

  private Aggregation(int narrowest, int widest) {
    this.narrowest = narrowest;
    this.widest = widest;
    lanes = new int[widest - narrowest + 1];
    Arrays.fill(lanes, UNCHOSEN);
  }

  /** Fits the widths from {@code narrowest} to the mean interval between demands. */
  static FittedModel fit(Series history, Demands demands, int narrowest) {
    return new Aggregation(narrowest, demands.interval()).fit(history, demands);
  }

  @Override
  public FittedModel fit(Series longer) {
    return fit(longer, Demands.of(longer));
  }

  private FittedModel fit(Series history, Demands demands) {
    Buckets buckets = new Buckets(history, widest);
    Rate finest = smooth(buckets, narrowest);
    double sum = finest.value();
    for (int width = narrowest + 1; width <= widest; width++) {
      sum += smooth(buckets, width).value();
    }
    // The mean of a bucket varies less than its periods do.
    double squaredErrors = finest.squaredErrors() * narrowest;
    Rate mean = new Rate(sum / lanes.length, finest.alpha(), squaredErrors, finest.errors());
    return new FittedRate(history, demands, mean, () -> parameters(finest.alpha()), this);
  }

  private Rate smooth(Buckets buckets, int width) {
    buckets.smooth(width);
    if (lanes[width - narrowest] == UNCHOSEN) {
      lanes[width - narrowest] = buckets.bestLane();
    }
    return buckets.rate(lanes[width - narrowest]);
  }

  private Map<String, Object> parameters(double alpha) {
    Map<String, Object> parameters = new LinkedHashMap<>();
    parameters.put("bucket", widest);
    parameters.put("alpha", alpha);
    return parameters;
  }
}
