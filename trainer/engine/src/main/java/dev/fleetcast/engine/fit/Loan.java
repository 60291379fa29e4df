package dev.fleetcast.engine.fit;

import dev.fleetcast.engine.backtest.Fold;
import dev.fleetcast.engine.grid.Gridded;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * History that a young series borrows for one fit.
 *
 * @param longer the borrowed periods, and then its own up to the cutoff
 * @param periods how many are borrowed
 * @param lenders the ids that they come from
 * @param doubt what each side of a band must allow for, beyond the errors that the history shows
 */
public record Loan(
    Gridded.Ready longer, int periods, Kind kind, List<String> lenders, double doubt) {
  /** Who lends; its name is the {@code cold_start} column. */
  public enum Kind {
    PREDECESSOR,
    PEERS
  }

  /** Finds a fit's loan from nothing that happened after its cutoff. Thread-safe. */
  public interface Lender {
    Lender NONE = (id, series, fold) -> null;

    /** Null if the series needs none, or nobody can lend. */
    @Nullable Loan lend(String id, Gridded.Ready series, Fold fold);
  }
}
