package dev.fleetcast.engine.results;

import static java.util.Objects.requireNonNull;

import dev.fleetcast.engine.draft.ModelDraft;
import dev.fleetcast.engine.draft.Provenance;
import dev.fleetcast.engine.grid.Gridded;
import dev.fleetcast.engine.metrics.Errors;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One model's finished results on one series.
 *
 * @param future null if the model failed
 * @param folds those that it forecast, oldest first
 * @param calibration the {@code interval_calibration} column
 * @param stalenessGap the stale arm's loss less the model's own, or NaN
 */
public record Cell(
    ModelDraft draft,
    @Nullable Shipped future,
    List<Scored> folds,
    String calibration,
    PointChoice point,
    double stalenessGap) {

  /** One fold's forecast and its errors. */
  @SuppressWarnings("ArrayRecordComponent")
  public record Scored(Shipped forecast, Errors errors, double @Nullable [] stale) {
    public int foldId() {
      return forecast.window().fold().id();
    }
  }

  /** The folds', and then the future's. */
  public List<Shipped> forecasts() {
    return Stream.concat(folds.stream().map(Scored::forecast), Stream.ofNullable(future)).toList();
  }

  /** This cell with each forecast changed, and scored again. */
  public Cell map(UnaryOperator<Shipped> change) {
    List<Scored> changed = new ArrayList<>();
    for (Scored fold : folds) {
      Shipped forecast = change.apply(fold.forecast());
      changed.add(
          forecast.equals(fold.forecast())
              ? fold
              : new Scored(forecast, forecast.errors(), fold.stale()));
    }
    return new Cell(
        draft,
        future == null ? null : change.apply(future),
        changed,
        calibration,
        point,
        stalenessGap);
  }

  /** Why it has no future. */
  Gridded.Failed failure() {
    boolean own = draft.provenance().engine().equals(Provenance.OWN_ENGINE);
    return new Gridded.Failed(
        own ? Gridded.Fault.NOT_FINITE : Gridded.Fault.NO_PREDICTION,
        requireNonNull(draft.failure()));
  }
}
