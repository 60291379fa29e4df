package dev.fleetcast.models.spectrum;

import dev.fleetcast.models.Band;
import dev.fleetcast.models.CannotFitException;
import dev.fleetcast.models.Description;
import dev.fleetcast.models.FittedModel;
import dev.fleetcast.models.Forecast;
import dev.fleetcast.models.Forecaster;
import dev.fleetcast.models.Ranges;
import dev.fleetcast.models.Series;
import dev.fleetcast.models.Tune;
import dev.fleetcast.models.season.Seasons;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Continues a polynomial trend and the strongest waves of the history's spectrum. */
public record Fft(
    @Description("The degree of the trend; 0 for a constant.") @Tune(min = 0, max = 2)
        int trendPolyDegree,
    @Description("How many of the strongest waves to keep.") @Tune(min = 1, max = 40, log = true)
        int nrFreqsToKeep)
    implements Forecaster {
  /** Every parameter at its default. */
  public static final Fft DEFAULTS = new Fft(1, 10);

  private static final int LARGEST_DEGREE = 3;
  private static final int MOST_WAVES = 100;

  /** The band comes from a second fit that has not seen the last of this many parts. */
  private static final int PARTS = 4;

  /** The share of a cycle that the window may lack. */
  private static final double NEARLY_WHOLE = 0.01;

  /** Checks the parameters. */
  public Fft {
    Ranges.between("trend_poly_degree", trendPolyDegree, 0, LARGEST_DEGREE);
    Ranges.between("nr_freqs_to_keep", nrFreqsToKeep, 0, MOST_WAVES);
  }

  @Override
  public FittedModel fit(Series history) {
    CannotFitException.requirePoints(history, PARTS, "a trend and its errors");
    double[] values = history.scaledValues();
    List<Double> seasons = Seasons.of(history);
    // Waves that were picked for their fit flatter it, so their own errors would give a thin band.
    int cut = values.length - values.length / PARTS;
    double[] trial = wavesBefore(cut, values, seasons).over(cut, values.length - cut);
    double squares = 0;
    int known = 0;
    for (int t = cut; t < values.length; t++) {
      if (history.isKnown(t)) {
        squares += (values[t] - trial[t - cut]) * (values[t] - trial[t - cut]);
        known++;
      }
    }
    Waves waves = wavesBefore(values.length, values, seasons);
    return new Fitted(waves, values.length, squares / known, known, history.scale());
  }

  /** A season is a wave of the window only if the window holds it a whole number of times. */
  private Waves wavesBefore(int end, double[] values, List<Double> seasons) {
    double length = end;
    for (int i = seasons.size() - 1; i >= 0; i--) {
      double period = seasons.get(i);
      // A year is never exact, so 1,460 days count as four of them.
      double slack = period % 1 == 0 ? 0 : NEARLY_WHOLE * period;
      length = Math.min(length, Math.floor((length + slack) / period) * period);
    }
    return new Waves(this, values, Math.max(0, end - (int) Math.round(length)), end);
  }

  private record Fitted(Waves waves, int first, double variance, int errors, double scale)
      implements FittedModel {
    @Override
    public Forecast forecast(int horizon) {
      double[] variances = new double[horizon];
      Arrays.fill(variances, variance);
      return Band.around(waves.over(first, horizon), variances, errors, scale);
    }

    @Override
    public Optional<FittedModel> advancedTo(Series longer) {
      return Optional.of(new Fitted(waves, longer.length(), variance, errors, scale));
    }

    @Override
    public Map<String, Object> parameters() {
      List<Double> periods = waves.periods();
      Map<String, Object> parameters = new LinkedHashMap<>();
      parameters.put("waves", periods.size());
      if (!periods.isEmpty()) {
        parameters.put("strongest_period", periods.get(0));
      }
      return parameters;
    }

    @Override
    public Map<String, Object> state() {
      Map<String, Object> state = waves.state();
      state.put("first_step", first);
      state.put("variance", variance);
      state.put("degrees_of_freedom", errors);
      state.put("scale", scale);
      return state;
    }
  }
}
