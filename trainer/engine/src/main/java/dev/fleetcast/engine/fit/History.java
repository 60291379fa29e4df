package dev.fleetcast.engine.fit;

import dev.fleetcast.engine.backtest.Fold;
import dev.fleetcast.engine.config.CovariateUse;
import dev.fleetcast.engine.draft.Window;
import dev.fleetcast.engine.grid.Gridded;
import dev.fleetcast.engine.metrics.Scales;
import dev.fleetcast.models.Context;
import dev.fleetcast.models.Driver;
import dev.fleetcast.models.Forecaster;
import dev.fleetcast.models.Series;
import dev.fleetcast.models.transform.BoxCox;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The stretch of a series that one fit may see, and the steps wanted from it. Models share it. */
public final class History {
  private static final String OUTLIER = "is_outlier";

  /** How far back the share of zeros looks, since products start and fade. */
  private static final int RECENT_PERIODS = 96;

  private final Gridded.Ready source;
  private final Fold fold;
  private final int first;
  private final Series plain;
  private final Cleaned cleaned;
  private final Series series;
  private final Map<Set<Driver.Role>, List<Driver>> drivers = new HashMap<>();

  private History(
      String id,
      Gridded.Ready source,
      Fold fold,
      int first,
      Series plain,
      Recipe recipe,
      @Nullable BoxCox frozen) {
    this.source = source;
    this.fold = fold;
    this.first = first;
    this.plain = plain;
    cleaned = Cleaned.of(plain, recipe, frozen);
    int steps = fold.scoreTo() - first - plain.length();
    series =
        cleaned.series().with(new Context(recipe.cycles(), List.of(), steps, recipe.seedOf(id)));
  }

  /**
   * The history of one fold, or null if it has no known value. It is bridged, transformed and
   * cleaned from this stretch alone, so nothing after the cutoff can reach the fit.
   */
  public static @Nullable History of(String id, Gridded.Ready source, Fold fold, Recipe recipe) {
    double[] values = source.values();
    int first = fold.trainFrom();
    int end = fold.trainTo();
    while (first < end && Double.isNaN(values[first])) {
      first++;
    }
    while (first < end && Double.isNaN(values[end - 1])) {
      end--;
    }
    if (first == end) {
      return null;
    }
    Series plain = Series.of(values, first, end, recipe.seasonLength(), recipe.bridge());
    return new History(id, source, fold, first, plain, recipe, null);
  }

  /** This history on an earlier one's scale, or null if its values are outside that scale. */
  @Nullable History onScaleOf(History earlier, String id, Recipe recipe) {
    BoxCox wanted = earlier.cleaned.transform();
    History same =
        Objects.equals(wanted, cleaned.transform())
            ? this
            : new History(id, source, fold, first, plain, recipe, wanted);
    return Objects.equals(wanted, same.cleaned.transform()) ? same : null;
  }

  Fold fold() {
    return fold;
  }

  /** The values as they were read, and bridged. */
  Series plain() {
    return plain;
  }

  Cleaned cleaned() {
    return cleaned;
  }

  /** The position in the whole series of a forecast's first step. */
  int end() {
    return first + plain.length();
  }

  /** What a model is given: the cleaned values, and the drivers that it takes and may use. */
  public Series seriesFor(Forecaster model, CovariateUse use) {
    Set<Driver.Role> roles = model.takes();
    if (roles.isEmpty()) {
      return series;
    }
    List<Driver> allowed =
        drivers.computeIfAbsent(roles, this::driversOf).stream().filter(use::allows).toList();
    return series.with(series.context().withDrivers(allowed));
  }

  private List<Driver> driversOf(Set<Driver.Role> roles) {
    List<Driver> all =
        new ArrayList<>(source.covariates().drivers(first, fold.trainTo(), fold.scoreTo(), roles));
    double[] flags = cleaned.flags();
    if (flags != null && roles.contains(Driver.Role.CALENDAR)) {
      all.add(
          new Driver(
              OUTLIER,
              OUTLIER,
              Driver.Role.CALENDAR,
              0,
              0,
              Arrays.copyOf(flags, fold.scoreTo() - first)));
    }
    return all;
  }

  Window.Traits traits() {
    int zeros = 0;
    int from = Math.max(first, end() - RECENT_PERIODS);
    for (int t = from; t < end(); t++) {
      zeros += plain.value(t - first) == 0 ? 1 : 0;
    }
    return new Window.Traits(
        Scales.of(source.values(), fold.trainFrom(), fold.trainTo(), plain.seasonLength()),
        plain.minimum() >= 0,
        (double) zeros / (end() - from));
  }
}
