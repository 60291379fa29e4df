package dev.fleetcast.models.numeric;

/** What {@link LevenbergMarquardt} minimises. */
public interface SumOfSquares {
  /** The sum of the squared residuals at a point; infinite or NaN where they are undefined. */
  double at(double[] point);

  /**
   * Writes J'J (its lower triangle) and J'r, where r holds the residuals and J their derivatives.
   *
   * @param point the one last given to {@link #at}
   */
  void linearise(double[] point, double[][] gram, double[] gradient);
}
