package dev.fleetcast.models.stl;

import dev.fleetcast.models.Description;
import dev.fleetcast.models.FittedModel;
import dev.fleetcast.models.Forecaster;
import dev.fleetcast.models.Ranges;
import dev.fleetcast.models.Series;
import dev.fleetcast.models.arima.Sarimax;
import dev.fleetcast.models.season.SeasonalParts;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;

/**
 * Takes the season out by robust STL, and averages ARIMA(1,1,1) forecasts of the rest and of copies
 * whose remainders are redrawn in blocks (Bergmeir, Hyndman and Benítez, 2016).
 */
public record StlBagging(
    @Description("How many copies with a redrawn remainder to fit, besides the history itself.")
        int nResamples)
    implements Forecaster {
  /** Every parameter at its default. */
  public static final StlBagging DEFAULTS = new StlBagging(40);

  private static final Forecaster ARIMA = new Sarimax(List.of(1, 1, 1), List.of(0, 0, 0));
  private static final int MOST_RESAMPLES = 1000;

  /** The copies hold only the latest periods, which is plenty for two coefficients. */
  private static final int LONGEST_COPY = 150;

  /** A copy keeps the last of this many parts, because the forecast starts from those values. */
  private static final int KEPT_PART = 5;

  private static final int SHORTEST_BLOCK = 8;

  /** Checks the count. */
  public StlBagging {
    Ranges.between("n_resamples", nResamples, 0, MOST_RESAMPLES);
  }

  @Override
  public FittedModel fit(Series history) {
    int period = history.seasonLength();
    boolean seasonal = period > 1 && history.length() / 2 >= period;
    SeasonalParts seasons =
        SeasonalParts.robust(history.scaledValues(), seasonal ? List.of(period) : List.of());
    FittedModel original = ARIMA.fit(history.part(seasons.adjusted(), period));
    double[] trend = seasons.trend();
    int length = Math.min(LONGEST_COPY, trend.length);
    int block = Math.min(length / 2, Math.max(SHORTEST_BLOCK, seasonal ? 2 * period : 0));
    Random random = new Random(history.context().seed());
    List<Bag.Copy> copies = new ArrayList<>();
    for (int i = 0; i < nResamples; i++) {
      double[] values = redraw(seasons.adjusted(), trend, length, block, random);
      copies.add(new Bag.Copy(values, ARIMA.fit(Series.of(values, 1))));
    }
    return new Reseasoned(history, seasons, new Bag(original, trend.length, copies), 0);
  }

  /** The end of the trend, plus blocks of its remainder from anywhere in that stretch. */
  private static double[] redraw(
      double[] adjusted, double[] trend, int length, int block, Random random) {
    int first = trend.length - length;
    double[] values = Arrays.copyOfRange(adjusted, first, trend.length);
    int redrawn = length - Math.max(1, length / KEPT_PART);
    // A random first cut puts the joins in different places in each copy.
    for (int start = -random.nextInt(block); start < redrawn; start += block) {
      int shift = first + random.nextInt(length - block + 1) - start;
      for (int t = Math.max(0, start); t < Math.min(redrawn, start + block); t++) {
        values[t] = trend[first + t] + (adjusted[shift + t] - trend[shift + t]);
      }
    }
    return values;
  }
}
