package dev.fleetcast.models.numeric;

/**
 * Damped Gauss-Newton steps within a box. The damping treats all parameters alike, so a change of
 * about 1 should be a large one for each.
 *
 * @param mostSteps the bound on its work
 * @param tolerance it stops when a step lowers the sum by less than this share
 */
public record LevenbergMarquardt(int mostSteps, double tolerance) {
  private static final double FIRST_DAMPING = 3e-3;
  private static final double DAMPING_FACTOR = 8;
  private static final int MOST_RETRIES = 7;

  /** Moves a point within the box downhill, in place, and returns the sum of squares there. */
  public double minimise(SumOfSquares problem, double[] point, Box box) {
    int size = point.length;
    double[][] gram = new double[size][size];
    double[][] damped = new double[size][size];
    double[] gradient = new double[size];
    double[] trial = new double[size];
    double damping = FIRST_DAMPING;
    double sum = problem.at(point);
    for (int step = 0; step < mostSteps && sum > 0 && Double.isFinite(sum); step++) {
      problem.linearise(point, gram, gradient);
      holdAtBounds(point, box, gram, gradient);
      double trialSum = sum;
      for (int retry = 0; !(trialSum < sum); retry++) {
        for (int i = 0; i < size; i++) {
          System.arraycopy(gram[i], 0, damped[i], 0, i + 1);
          damped[i][i] += damping * sum;
        }
        double[] move = NormalEquations.solve(damped, gradient);
        double promised = Sums.dot(move, gradient, size);
        if (retry == MOST_RETRIES || !(promised > tolerance * sum / DAMPING_FACTOR)) {
          return sum;
        }
        for (int i = 0; i < size; i++) {
          trial[i] = box.clamp(i, point[i] - move[i]);
        }
        trialSum = problem.at(trial);
        if (!(sum - trialSum > promised / 4)) {
          damping *= DAMPING_FACTOR;
        } else if (sum - trialSum > promised / 2) {
          damping /= DAMPING_FACTOR / 2;
        }
      }
      System.arraycopy(trial, 0, point, 0, size);
      if (sum - trialSum < tolerance * sum) {
        return trialSum;
      }
      sum = trialSum;
    }
    return sum;
  }

  /** Takes out of the step each parameter that the gradient presses against its bound. */
  private static void holdAtBounds(double[] point, Box box, double[][] gram, double[] gradient) {
    for (int i = 0; i < point.length; i++) {
      if (gradient[i] > 0 ? point[i] <= box.lower()[i] : point[i] >= box.upper()[i]) {
        gradient[i] = 0;
        for (int j = 0; j < point.length; j++) {
          gram[i][j] = 0;
          gram[j][i] = 0;
        }
      }
    }
  }
}
