package dev.fleetcast.models.arima;

import dev.fleetcast.models.numeric.LevenbergMarquardt;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/**
 * Hyndman and Khandakar's walk over the orders. Each shape starts from the best one's coefficients,
 * is fitted by conditional squares, and is scored by the exact likelihood there.
 */
final class Stepwise {
  private static final LevenbergMarquardt SEARCH = new LevenbergMarquardt(8, 1e-3);
  private static final int MOST_SHAPES = 48;
  private static final int MOST_COEFFICIENTS = 6;

  /** Changes to p, q, P and Q. */
  private static final int[][] MOVES = {
    {0, 0, -1, 0}, {0, 0, 0, -1}, {0, 0, 1, 0}, {0, 0, 0, 1}, {0, 0, 1, 1}, {0, 0, -1, 1},
    {-1, 0, 0, 0}, {0, -1, 0, 0}, {1, 0, 0, 0}, {0, 1, 0, 0}, {-1, -1, 0, 0}, {1, 1, 0, 0},
    {-1, 1, 0, 0}, {1, -1, 0, 0}
  };

  private final Differenced values;
  private final Shape largest;
  private final int room;
  private final List<Candidate> tried = new ArrayList<>();
  private Candidate best;

  /** A shape, its point with the mean last, and its AICc. */
  @SuppressWarnings("ArrayRecordComponent")
  record Candidate(Shape shape, double[] point, double score) {}

  /**
   * Starts from white noise.
   *
   * @param largest the highest orders, and whether a mean is allowed
   * @param room the known differences, less the regressors
   */
  Stepwise(Differenced values, Shape largest, int room) {
    this.values = values;
    this.largest = largest;
    this.room = room;
    Shape noise = clipped(0, 0, 0, 0);
    best = fit(noise, values.start(noise));
  }

  /** What AICc adds to the deviance of a shape. */
  double penalty(Shape shape) {
    int parameters = shape.estimated() + 1;
    return 2.0 * parameters * room / Math.max(0.5, room - parameters - 1);
  }

  /** Every shape that the walk tried, the best first. */
  List<Candidate> walk() {
    Candidate noise = best;
    consider(clipped(0, 1, 0, 1), noise);
    consider(clipped(1, 0, 1, 0), noise);
    consider(clipped(1, 1, 1, 1), best);
    Candidate centre;
    do {
      centre = best;
      Shape from = centre.shape();
      // Without a difference there is always a mean: zero is no special level.
      if (largest.hasMean() && from.differences().count() > 0) {
        consider(moved(from, new int[Shape.FACTORS], !from.hasMean()), best);
      }
      for (int[] move : MOVES) {
        consider(moved(best.shape(), move, best.shape().hasMean()), best);
      }
    } while (best.score() < centre.score());
    tried.sort(Comparator.comparingDouble(Candidate::score));
    return tried;
  }

  private Shape clipped(int p, int q, int seasonalP, int seasonalQ) {
    return new Shape(
        Math.min(p, largest.p()),
        Math.min(q, largest.q()),
        Math.min(seasonalP, largest.seasonalP()),
        Math.min(seasonalQ, largest.seasonalQ()),
        largest.hasMean(),
        largest.differences());
  }

  private static Shape moved(Shape from, int[] move, boolean hasMean) {
    return new Shape(
        from.p() + move[0],
        from.q() + move[1],
        from.seasonalP() + move[2],
        from.seasonalQ() + move[3],
        hasMean,
        from.differences());
  }

  private void consider(Shape shape, Candidate from) {
    if (tried.size() >= MOST_SHAPES || !isAllowed(shape) || wasTried(shape)) {
      return;
    }
    double[] point = values.start(shape);
    Shape source = from.shape();
    for (int factor = 0; factor < Shape.FACTORS; factor++) {
      int shared = Math.min(shape.order(factor), source.order(factor));
      System.arraycopy(from.point(), source.offset(factor), point, shape.offset(factor), shared);
    }
    Candidate candidate = fit(shape, point);
    if (candidate.score() < best.score()) {
      best = candidate;
    }
  }

  private Candidate fit(Shape shape, double[] point) {
    double deviance = values.approximate(shape, point, SEARCH);
    Candidate candidate = new Candidate(shape, point, deviance + penalty(shape));
    tried.add(candidate);
    return candidate;
  }

  private boolean isAllowed(Shape shape) {
    for (int factor = 0; factor < Shape.FACTORS; factor++) {
      if (shape.order(factor) < 0 || shape.order(factor) > largest.order(factor)) {
        return false;
      }
    }
    return shape.size() <= MOST_COEFFICIENTS && shape.estimated() + 2 < room;
  }

  private boolean wasTried(Shape shape) {
    for (Candidate candidate : tried) {
      // Not by equals, which a record links at run time, slowly.
      Shape other = candidate.shape();
      boolean same = other.hasMean() == shape.hasMean();
      for (int factor = 0; same && factor < Shape.FACTORS; factor++) {
        same = other.order(factor) == shape.order(factor);
      }
      if (same) {
        return true;
      }
    }
    return false;
  }
}
