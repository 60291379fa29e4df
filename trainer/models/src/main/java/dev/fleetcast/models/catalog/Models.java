package dev.fleetcast.models.catalog;

import dev.fleetcast.models.Forecaster;
import dev.fleetcast.models.naive.NaiveDrift;
import dev.fleetcast.models.naive.NaiveMean;
import dev.fleetcast.models.naive.NaiveMovingAverage;
import dev.fleetcast.models.naive.NaiveSeasonal;
import java.util.List;

/** The models that a config can name. */
public final class Models {
  private static final List<Entry> ALL =
      List.of(
          new Entry("naive_mean", "The mean of the history", new NaiveMean()),
          new Entry("naive_seasonal", "The last season, repeated", new NaiveSeasonal()),
          new Entry("naive_drift", "The line through the first and last values", new NaiveDrift()),
          new Entry("naive_moving_average", "The recent mean", new NaiveMovingAverage(null)));

  private Models() {}

  /** Every model, in the order to list them. */
  public static List<Entry> all() {
    return ALL;
  }

  /**
   * One model.
   *
   * @param name what a config calls it
   * @param description one line for a listing
   * @param defaults its record with every parameter at the default
   */
  public record Entry(String name, String description, Forecaster defaults) {}
}
