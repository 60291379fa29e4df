package dev.fleetcast.engine.grid;

import dev.fleetcast.engine.InputException;
import dev.fleetcast.engine.Text;
import dev.fleetcast.engine.calendar.Frequency;
import dev.fleetcast.engine.calendar.FrequencyInference;
import dev.fleetcast.engine.calendar.Span;
import dev.fleetcast.engine.calendar.Times;
import dev.fleetcast.engine.config.DataConfig;
import dev.fleetcast.engine.config.RunConfig;
import dev.fleetcast.engine.features.CalendarFeatures;
import dev.fleetcast.engine.features.Covariate;
import dev.fleetcast.engine.source.CovariateFacts;
import dev.fleetcast.engine.source.PanelScan;
import dev.fleetcast.engine.source.SeriesExtent;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * What the whole panel tells each series.
 *
 * @param firstTime the earliest time with a target
 * @param lastTime the latest time with a target: the panel's end
 * @param typicalLength the median periods in a series
 * @param covariates in the projection's order
 * @param hints sentences for the run's summary, on what was assumed or may have been overlooked
 */
public record Profile(
    Frequency frequency,
    int seasonLength,
    long firstTime,
    long lastTime,
    int typicalLength,
    int series,
    long rows,
    Vitals vitals,
    List<CovariateFacts> covariates,
    List<String> hints) {

  /** Above this share of absent dates, counts with no zero may simply leave their zeros out. */
  private static final double AMBIGUOUS_ABSENT_SHARE = 0.1;

  /** Above this share of absent dates, an inferred frequency is more likely wrong than right. */
  private static final double DOUBTFUL_ABSENT_SHARE = 0.75;

  /** Settles the calendar, and refuses a panel whose meaning is not clear. */
  public static Profile of(PanelScan scan, RunConfig config) {
    DataConfig data = config.data();
    List<Span> targets =
        scan.series().stream().map(SeriesExtent::targets).filter(Objects::nonNull).toList();
    if (targets.isEmpty()) {
      throw new InputException(
          Text.format(
              "%s has no row with a value in column %s%s. Check the source and data.target_col.",
              Text.quote(data.sourceTable()),
              Text.quote(data.targetCol()),
              data.asOf() == null ? "" : " up to " + data.asOf()));
    }
    FrequencyInference inference =
        new FrequencyInference(
            scan.timeline(), scan.series().stream().map(SeriesExtent::span).toList());
    Frequency frequency = data.freq() == null ? inference.infer() : inference.confirm(data.freq());
    int[] lengths =
        scan.series().stream()
            .mapToInt(series -> series.length(frequency))
            .filter(length -> length > 0)
            .sorted()
            .toArray();
    long lastTime = targets.stream().mapToLong(Span::last).max().orElseThrow();
    long firstTime = targets.stream().mapToLong(Span::first).min().orElseThrow();
    checkHorizon(data.horizon(), frequency, lastTime);
    List<CovariateFacts> covariates =
        scan.covariates().stream()
            .filter(facts -> config.features().covariates().contains(facts.name()))
            .toList();
    covariates.forEach(facts -> Covariate.of(facts, config));
    CalendarFeatures calendar = new CalendarFeatures(config, frequency, firstTime, lastTime);
    Profile profile =
        new Profile(
            frequency,
            Objects.requireNonNullElse(data.seasonLength(), frequency.seasonLength()),
            firstTime,
            lastTime,
            lengths[lengths.length / 2],
            scan.series().size(),
            scan.series().stream().mapToLong(SeriesExtent::rows).sum(),
            Vitals.of(scan.targetsDigest(), targets, frequency, lastTime),
            covariates,
            Stream.concat(scan.hints().stream(), calendar.hints().stream()).toList());
    if (!data.exactIds()) {
      SplitIds.refuse(scan.series(), frequency);
    }
    profile.checkAbsentDates(scan.series(), data);
    return profile;
  }

  /** One line for a person. */
  public String describe() {
    return Text.format(
        "%,d series, %s, %s to %s, frequency %s, season length %d",
        series,
        Text.count(rows, "row"),
        Times.format(firstTime),
        Times.format(lastTime),
        frequency.code(),
        seasonLength);
  }

  private void checkAbsentDates(List<SeriesExtent> all, DataConfig data) {
    if (data.gridPolicy() != null) {
      return;
    }
    long periods = 0;
    long absent = 0;
    for (SeriesExtent each : all) {
      long own = each.span().periods(frequency);
      periods += own;
      absent += Math.max(0, own - each.span().times());
    }
    double share = (double) absent / periods;
    if (share > AMBIGUOUS_ABSENT_SHARE && all.stream().allMatch(SeriesExtent::positiveCounts)) {
      throw new InputException(
          Text.format(
              "%.0f%% of the dates (%,d of %,d at frequency %s) have no row, and %s holds counts with no zero, so"
                  + " an absent date may mean zero or unknown. Add --set data.grid_policy=fill_zero"
                  + " if it means zero, or --set data.grid_policy=bridge if it means unknown.",
              100 * share, absent, periods, frequency.code(), Text.quote(data.targetCol())));
    }
    if (share > DOUBTFUL_ABSENT_SHARE && data.freq() == null) {
      throw new InputException(
          Text.format(
              "The times, from %s to %s, suggest frequency %s, but then %.0f%% of the dates have no"
                  + " row. Look for mistyped dates, or set data.freq to confirm the step.",
              Times.format(firstTime), Times.format(lastTime), frequency.code(), 100 * share));
    }
  }

  private static void checkHorizon(int horizon, Frequency frequency, long lastTime) {
    long room = frequency.gridFrom(lastTime).floorIndex(Times.LATEST);
    if (horizon >= room) {
      throw new InputException(
          Text.format(
              "data.horizon is %,d, but that many %s periods after %s pass the year 9999. Lower it,"
                  + " or correct that date.",
              horizon, frequency.code(), Times.format(lastTime)));
    }
  }
}
