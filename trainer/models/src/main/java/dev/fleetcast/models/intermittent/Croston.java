package dev.fleetcast.models.intermittent;

import dev.fleetcast.models.Description;
import dev.fleetcast.models.FittedModel;
import dev.fleetcast.models.Forecaster;
import dev.fleetcast.models.Ranges;
import dev.fleetcast.models.Series;
import dev.fleetcast.models.Tune;
import java.util.LinkedHashMap;
import java.util.Map;

/** Smooths how large demands are and how often they come, apart. Any value but zero is a demand. */
public record Croston(
    @Description("The weight of the newest demand, above 0 and at most 1.")
        @Tune(min = 0.02, max = 0.5, log = true)
        double alpha,
    @Description("classic; sba, which removes its upward bias; or tsb, which fades in a silence.")
        @Tune
        Variant variant)
    implements Forecaster {
  /** Every parameter at its default. */
  public static final Croston DEFAULTS = new Croston(0.1, Variant.CLASSIC);

  /** Keeps a fading chance clear of subnormals. */
  private static final double SMALLEST_CHANCE = 1e-100;

  /** How a size and a frequency become a forecast. */
  public enum Variant {
    /** Croston (1972): the size over the interval between demands. */
    CLASSIC,
    /** Syntetos and Boylan (2005): the same, times {@code 1 - alpha / 2}. */
    SBA,
    /** Teunter, Syntetos and Babai (2011): the size times a chance that every period updates. */
    TSB
  }

  /** Checks the parameters. */
  public Croston {
    Ranges.share("alpha", alpha);
    if (variant == null) {
      throw new IllegalArgumentException("variant must be classic, sba or tsb, but is null");
    }
  }

  @Override
  public FittedModel fit(Series history) {
    double[] values = history.scaledValues();
    double size = 0;
    double interval = 1;
    double chance = values[0] == 0 ? 0 : 1;
    double rate = values[0];
    double squaredErrors = 0;
    int lastDemand = -1;
    for (int t = 0; t < values.length; t++) {
      double value = values[t];
      squaredErrors += (value - rate) * (value - rate);
      if (value != 0) {
        double gain = lastDemand < 0 ? 1 : alpha;
        size += gain * (value - size);
        interval += gain * (t - lastDemand - interval);
        lastDemand = t;
        chance += alpha * (1 - chance);
      } else {
        chance = chance < SMALLEST_CHANCE ? 0 : chance * (1 - alpha);
      }
      rate =
          switch (variant) {
            case CLASSIC -> size / interval;
            case SBA -> (1 - alpha / 2) * size / interval;
            case TSB -> size * chance;
          };
    }
    Map<String, Object> parameters = new LinkedHashMap<>();
    parameters.put("size", size * history.scale());
    parameters.put("chance", variant == Variant.TSB ? chance : 1 / interval);
    Rate smoothed = new Rate(rate, alpha, squaredErrors, values.length - 1);
    return new FittedRate(history, Demands.of(history), smoothed, () -> parameters, this);
  }
}
