package dev.fleetcast.models.numeric;

/** Least squares with no negative coefficient, by the active-set method of Lawson and Hanson. */
public final class NonNegative {
  private NonNegative() {}

  /** Solves normal equations from their lower triangle. */
  public static double[] solve(double[][] gram, double[] moments) {
    double[] x = new double[moments.length];
    boolean[] free = new boolean[x.length];
    for (int round = 0; round < 3 * x.length; round++) {
      int steepest = steepest(gram, moments, x, free);
      if (steepest < 0) {
        break;
      }
      free[steepest] = true;
      for (int blocked = steepest; blocked >= 0; ) {
        blocked = moveTowards(solveFree(gram, moments, free), x);
        if (blocked >= 0) {
          free[blocked] = false;
        }
      }
    }
    return x;
  }

  /** The fixed coefficient that most wants to rise, or -1. */
  private static int steepest(double[][] gram, double[] moments, double[] x, boolean[] free) {
    int steepest = -1;
    double most = 0;
    for (int i = 0; i < x.length; i++) {
      double slope = moments[i];
      for (int j = 0; j < x.length; j++) {
        slope -= gram[Math.max(i, j)][Math.min(i, j)] * x[j];
      }
      if (!free[i] && slope > most) {
        steepest = i;
        most = slope;
      }
    }
    return steepest;
  }

  private static double[] solveFree(double[][] gram, double[] moments, boolean[] free) {
    double[][] part = new double[free.length][free.length];
    for (int i = 0; i < free.length; i++) {
      for (int j = 0; j <= i; j++) {
        part[i][j] = free[i] && free[j] ? gram[i][j] : 0;
      }
    }
    return NormalEquations.solve(part, moments);
  }

  /** Moves as far as it can, and returns the coefficient that reached zero first, or -1. */
  private static int moveTowards(double[] goal, double[] x) {
    int blocked = -1;
    double share = 1;
    for (int i = 0; i < x.length; i++) {
      if (goal[i] < 0 && x[i] / (x[i] - goal[i]) < share) {
        blocked = i;
        share = x[i] / (x[i] - goal[i]);
      }
    }
    for (int i = 0; i < x.length; i++) {
      x[i] = i == blocked ? 0 : Math.max(0, x[i] + share * (goal[i] - x[i]));
    }
    return blocked;
  }
}
