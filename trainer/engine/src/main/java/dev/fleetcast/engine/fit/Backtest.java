package dev.fleetcast.engine.fit;

import dev.fleetcast.engine.config.BacktestConfig.Scheme;
import dev.fleetcast.engine.draft.Provenance;
import dev.fleetcast.engine.draft.Trajectory;
import dev.fleetcast.models.CannotFitException;
import dev.fleetcast.models.Forecaster;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One model's forecasts of one series' folds, under the run's scheme. */
final class Backtest {
  private final Contender model;
  private final Trials trials;
  private final Fit.Wanted wanted;
  private int fits;
  private int advances;

  Backtest(Contender model, Trials trials, Fit.Wanted wanted) {
    this.model = model;
    this.trials = trials;
    this.wanted = wanted;
  }

  /** One trajectory a fold, or null where even the fallbacks failed. */
  List<@Nullable Trajectory> run(Scheme scheme, boolean controlArm) {
    List<@Nullable Trajectory> made = new ArrayList<>();
    List<History> folds = trials.folds();
    boolean stale = scheme == Scheme.EXPANDING_STALE;
    Fit blind = !folds.isEmpty() && (stale || controlArm) ? fit(trials.blind()) : null;
    Fit oldest = null;
    for (History history : folds) {
      Fit fit = stale ? blind : oldest == null ? null : advance(oldest, history);
      if (fit == null && !stale) {
        fit = fit(history);
      }
      if (made.isEmpty()
          && scheme == Scheme.EXPANDING_FROZEN
          && fit != null
          && fit.fallback() == null) {
        oldest = fit;
      }
      Trajectory trajectory = fit == null ? null : fit.trajectory(history.fold(), wanted);
      made.add(
          trajectory == null || blind == null || stale
              ? trajectory
              : trajectory.withStale(blind.band(history.fold())));
    }
    return made;
  }

  int fits() {
    return fits;
  }

  /** The {@code backtest_refit} column. */
  String refit(Scheme scheme) {
    int later = trials.folds().size() - 1;
    return switch (scheme) {
      case EXPANDING, SLIDING -> Provenance.PER_FOLD;
      case EXPANDING_STALE -> "none";
      case EXPANDING_FROZEN ->
          advances == later ? "recondition" : advances == 0 ? "unsupported" : "mixed";
    };
  }

  private @Nullable Fit fit(History history) {
    fits++;
    try {
      return model.fit(history);
    } catch (CannotFitException unscored) {
      return null;
    }
  }

  private @Nullable Fit advance(Fit oldest, History history) {
    History same = trials.onOldestScale(history);
    Forecaster forecaster = model.forecasters().apply(oldest.history().fold().id());
    Fit advanced =
        same == null ? null : Guard.advance(oldest, same.seriesFor(forecaster, model.use()), same);
    advances += advanced == null ? 0 : 1;
    return advanced;
  }
}
