package dev.fleetcast.models;

import java.util.ArrayList;
import java.util.List;

/** Runs the searches of rival forms round by round, and drops those that fall far behind. */
public final class Race {
  /** No form is true, so the likelihood overstates its case: scores are divided by this. */
  public static final double TEMPERATURE = 2;

  /** The most that later rounds are expected to gain on the first, in score for each period. */
  private static final double FIRST_SLACK = 0.1;

  private static final double SLACK_DECAY = 0.3;

  /** One form's search. */
  public interface Entrant {
    /** Whether it has had all its rounds. */
    boolean isFinished();

    /** Runs one round. */
    void refine();

    /** Its best so far, as a {@link Mixture.Member#score}. */
    double score();
  }

  private Race() {}

  /** Those that end near enough to the best to count in a {@link Mixture}, in their order. */
  public static <T extends Entrant> List<T> finalists(List<T> starters, int periods) {
    List<T> entrants = new ArrayList<>(starters);
    double slack = FIRST_SLACK * periods;
    while (refineAll(entrants)) {
      dropThoseBehind(entrants, Mixture.NEGLIGIBLE + slack);
      slack *= SLACK_DECAY;
    }
    dropThoseBehind(entrants, Mixture.NEGLIGIBLE);
    return entrants;
  }

  /** Runs a round of each unfinished search, and says whether there was one. */
  private static boolean refineAll(List<? extends Entrant> entrants) {
    boolean ran = false;
    for (Entrant entrant : entrants) {
      if (!entrant.isFinished()) {
        entrant.refine();
        ran = true;
      }
    }
    return ran;
  }

  private static void dropThoseBehind(List<? extends Entrant> entrants, double margin) {
    double best = Double.POSITIVE_INFINITY;
    for (Entrant entrant : entrants) {
      best = entrant.score() < best ? entrant.score() : best;
    }
    for (int i = entrants.size() - 1; i >= 0; i--) {
      if (entrants.get(i).score() > best + margin) {
        entrants.remove(i);
      }
    }
  }
}
