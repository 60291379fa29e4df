package dev.fleetcast.engine.fit;

import dev.fleetcast.engine.InputException;
import dev.fleetcast.engine.RunException;
import dev.fleetcast.engine.Text;
import dev.fleetcast.engine.config.CovariateUse;
import dev.fleetcast.engine.draft.Trajectory;
import dev.fleetcast.models.CannotFitException;
import dev.fleetcast.models.Forecaster;
import dev.fleetcast.models.Series;
import dev.fleetcast.models.naive.LastValue;
import dev.fleetcast.models.naive.NaiveSeasonal;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Fits a model, and when that fails tries simpler ones, so that no series ends a run. */
final class Guard {
  /** A forecast this many ranges outside the history, in its first history-length, is wild. */
  private static final double WILD_RANGES = 10;

  private static final List<Map.Entry<String, Forecaster>> LAST_RESORT =
      List.of(Map.entry("last_value", new LastValue()));
  private static final List<Map.Entry<String, Forecaster>> SEASONAL_RESORTS =
      List.of(Map.entry("naive_seasonal", new NaiveSeasonal()), LAST_RESORT.get(0));

  private Guard() {}

  /**
   * The model's fit, or that of the first fallback that can be trusted.
   *
   * @throws CannotFitException if not even the last value can be
   */
  static Fit fit(String name, Forecaster model, CovariateUse use, History history) {
    Series given = history.seriesFor(model, use);
    String reason;
    try {
      return checked(Fit.of(history, given, model.fit(given), null));
    } catch (InputException | RunException notTheSeriesFault) {
      throw notTheSeriesFault;
    } catch (RuntimeException e) {
      // A bug met by one odd series is reported on its row, like any other reason.
      reason = name + " " + (e instanceof CannotFitException ? e.getMessage() : "failed with " + e);
    }
    Fit simpler = simplest(history, reason);
    if (simpler == null) {
      throw new CannotFitException(
          reason + ", and so did every fallback. Check the size of its values");
    }
    return simpler;
  }

  /** Seasonal naive where there is a season to repeat, else the last value. */
  static @Nullable Fit simplest(History history, String reason) {
    for (Map.Entry<String, Forecaster> resort :
        history.plain().seasonLength() > 1 ? SEASONAL_RESORTS : LAST_RESORT) {
      try {
        Series given = history.seriesFor(resort.getValue(), CovariateUse.ALL);
        return checked(
            Fit.of(
                history,
                given,
                resort.getValue().fit(given),
                new Trajectory.Fallback(resort.getKey(), reason)));
      } catch (CannotFitException unsuitable) {
        // The next one needs less.
      }
    }
    return null;
  }

  /** An earlier fit with its parameters frozen, on a longer history; null if that cannot be. */
  static @Nullable Fit advance(Fit earlier, Series longer, History history) {
    try {
      return earlier
          .model()
          .advancedTo(longer)
          .map(model -> checked(Fit.of(history, longer, model, null)))
          .orElse(null);
    } catch (RuntimeException unsuitable) {
      // The caller fits afresh, and that is guarded too.
      return null;
    }
  }

  private static Fit checked(Fit fit) {
    Trajectory made = fit.band(fit.history().fold());
    Series history = fit.history().plain();
    double least = history.minimum();
    double most = history.maximum();
    double reach =
        WILD_RANGES
            * Math.max(most - least, Math.max(most, -least))
            * (1 + (double) fit.all().mean().length / history.length());
    for (int step = 0; step < made.mean().length; step++) {
      double point = made.mean()[step];
      double lower = made.lower()[step];
      double upper = made.upper()[step];
      if (!(Double.isFinite(lower) && lower <= point && point <= upper && Double.isFinite(upper))) {
        throw new CannotFitException("gave a forecast or band that is not finite and ordered");
      }
      if (point > most + reach || point < least - reach) {
        throw new CannotFitException(
            Text.format("forecast %.4g for a history between %.4g and %.4g", point, least, most));
      }
    }
    return fit;
  }
}
