package dev.fleetcast.models.numeric;

/**
 * A search of the unit cube for kernels that score {@link Lanes#COUNT} candidates at once. Each
 * round spreads the candidates over a box, then centres a smaller box on the best so far.
 */
public final class BoxSearch {
  /** A Latin hypercube: each axis takes sixteen distinct values, and no two axes move together. */
  private static final float[][] DESIGN = {
    offsets(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15),
    offsets(6, 13, 1, 10, 4, 15, 8, 2, 12, 0, 7, 14, 3, 9, 11, 5),
    offsets(9, 3, 5, 14, 0, 8, 11, 13, 1, 4, 6, 12, 10, 2, 15, 7),
    offsets(2, 11, 13, 8, 6, 1, 15, 4, 5, 9, 0, 12, 14, 10, 3, 7),
    offsets(6, 12, 0, 13, 7, 4, 3, 10, 5, 9, 15, 8, 14, 11, 2, 1),
    offsets(8, 15, 0, 6, 13, 5, 12, 3, 4, 9, 7, 1, 10, 2, 14, 11),
    offsets(8, 6, 10, 4, 13, 2, 3, 5, 12, 7, 9, 15, 11, 1, 14, 0),
    offsets(7, 4, 11, 6, 12, 15, 8, 2, 0, 1, 13, 9, 14, 5, 3, 10),
    offsets(11, 3, 2, 9, 15, 10, 7, 6, 0, 14, 1, 13, 4, 12, 8, 5),
    offsets(11, 12, 10, 8, 1, 7, 0, 2, 4, 15, 9, 13, 5, 3, 6, 14)
  };

  /** Even a search of one axis deals from this many rows. */
  private static final int FEWEST_ROWS = 4;

  private final float[] centre;
  private final float shrink;
  private final int rows;
  private float width = 1;
  private int rounds;
  private double loss = Double.POSITIVE_INFINITY;

  /**
   * Starts with a box as wide as the cube.
   *
   * @param shrink each box's width over the last one's
   * @param centre one position for each of at most ten axes; it takes over the array
   */
  public BoxSearch(float shrink, float... centre) {
    this.centre = centre;
    this.shrink = shrink;
    rows = Math.max(FEWEST_ROWS, centre.length);
  }

  /** Writes where each of this round's candidates stands on an axis, from 0 to 1. */
  public void positions(int axis, float[] positions) {
    float[] row = row(axis);
    for (int lane = 0; lane < Lanes.COUNT; lane++) {
      positions[lane] = clamp(centre[axis] + width * row[lane]);
    }
  }

  /**
   * Ends a round with its candidates' losses, of which NaN never wins.
   *
   * @return the lane that is the best so far, or -1 if an earlier round's still is
   */
  public int accept(double[] losses) {
    int winner = -1;
    for (int lane = 0; lane < Lanes.COUNT; lane++) {
      if (losses[lane] < loss) {
        loss = losses[lane];
        winner = lane;
      }
    }
    if (winner >= 0) {
      for (int axis = 0; axis < centre.length; axis++) {
        centre[axis] = clamp(centre[axis] + width * row(axis)[winner]);
      }
    }
    width *= shrink;
    rounds++;
    return winner;
  }

  /** The least loss so far; infinite if there was none. */
  public double loss() {
    return loss;
  }

  /** How many rounds have ended. */
  public int rounds() {
    return rounds;
  }

  /** Each round deals the design's rows to other axes, so as to look in other directions. */
  private float[] row(int axis) {
    return DESIGN[(axis + rounds) % rows];
  }

  private static float clamp(float position) {
    return 1 - positivePart(1 - positivePart(position));
  }

  /** The larger of the value and 0, with no branch to mispredict. */
  private static float positivePart(float value) {
    return (value + Math.abs(value)) * 0.5f;
  }

  private static float[] offsets(int... ranks) {
    float[] offsets = new float[ranks.length];
    for (int lane = 0; lane < ranks.length; lane++) {
      offsets[lane] = ranks[lane] / (ranks.length - 1f) - 0.5f;
    }
    return offsets;
  }
}
