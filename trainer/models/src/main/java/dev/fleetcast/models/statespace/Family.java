package dev.fleetcast.models.statespace;

import dev.fleetcast.models.numeric.Box;
import dev.fleetcast.models.numeric.FiniteDifferences;
import dev.fleetcast.models.numeric.LevenbergMarquardt;
import java.util.Map;

/** The state-space models of one shape, each named by a point: the parameters to search. */
public interface Family {
  /** The model at a point. */
  StateSpace at(double[] point);

  /** The points that are allowed. */
  Box box();

  /** Whether the filter keeps enough digits at a point in the box. */
  default boolean isSound(double[] point) {
    return true;
  }

  /** The level or slope that is left to the regression. */
  Constant constant();

  /** Adds the shape and a point's parameters, as a user knows them. */
  void describe(double[] point, Map<String, Object> parameters);

  /** The regression at a point. */
  default Solution solve(Sample sample, double[] point) {
    return new Solution(at(point), sample, constant());
  }

  /**
   * Moves a point towards the greatest likelihood, in place. The point and the regression take
   * turns, which converges fast because their estimates are nearly independent.
   */
  default Solution maximise(Sample sample, double[] point, LevenbergMarquardt search, int turns) {
    Solution solution = solve(sample, point);
    for (int turn = 0; turn < (solution.coefficients().length == 0 ? 1 : turns); turn++) {
      double[] values = solution.residuals();
      FiniteDifferences.Residuals likelihood =
          (trial, residuals) -> {
            KalmanFilter filter = new KalmanFilter(at(trial), sample, values);
            System.arraycopy(filter.errors()[0], 0, residuals, 0, residuals.length);
            filter.determinant().scale(residuals, filter.count());
            return isSound(trial);
          };
      search.minimise(new FiniteDifferences(likelihood, solution.errorCount()), point, box());
      solution = solve(sample, point);
    }
    return solution;
  }
}
