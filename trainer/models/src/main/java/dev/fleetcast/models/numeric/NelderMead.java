package dev.fleetcast.models.numeric;

import java.util.function.ToDoubleFunction;

/**
 * The simplex search, within a box. It needs no derivatives, but several times the evaluations of
 * {@link LevenbergMarquardt}.
 *
 * @param mostEvaluations the bound on its work, give or take one simplex
 * @param tolerance it stops when the values at the corners differ by less than this
 */
public record NelderMead(int mostEvaluations, double tolerance) {
  /**
   * Moves a point within the box downhill, in place, and returns the value there.
   *
   * @param cost infinite or NaN where it is undefined
   * @param steps how far the first simplex reaches along each parameter
   */
  public double minimise(ToDoubleFunction<double[]> cost, double[] point, double[] steps, Box box) {
    Simplex simplex = new Simplex(cost, box, point, steps);
    while (simplex.evaluations < mostEvaluations && simplex.spread() > tolerance) {
      simplex.improve();
    }
    System.arraycopy(simplex.corners[0].point(), 0, point, 0, point.length);
    return simplex.corners[0].value();
  }

  @SuppressWarnings("ArrayRecordComponent")
  private record Corner(double[] point, double value) {}

  private static final class Simplex {
    private final ToDoubleFunction<double[]> cost;
    private final Box box;

    /** The best first. */
    private final Corner[] corners;

    private final int worst;
    private int evaluations;

    Simplex(ToDoubleFunction<double[]> cost, Box box, double[] start, double[] steps) {
      this.cost = cost;
      this.box = box;
      worst = start.length;
      corners = new Corner[worst + 1];
      corners[0] = evaluate(start.clone());
      for (int i = 0; i < worst; i++) {
        double[] point = start.clone();
        double forward = point[i] + steps[i];
        point[i] = box.clamp(i, forward) == forward ? forward : box.clamp(i, point[i] - steps[i]);
        insert(evaluate(point), i + 1);
      }
    }

    double spread() {
      return corners[worst].value() - corners[0].value();
    }

    void improve() {
      double[] centre = new double[worst];
      for (int corner = 0; corner < worst; corner++) {
        for (int i = 0; i < worst; i++) {
          centre[i] += corners[corner].point()[i] / worst;
        }
      }
      Corner reflected = along(centre, corners[worst], -1);
      if (reflected.value() < corners[0].value()) {
        Corner expanded = along(centre, corners[worst], -2);
        insert(expanded.value() < reflected.value() ? expanded : reflected, worst);
      } else if (reflected.value() < corners[worst - 1].value()) {
        insert(reflected, worst);
      } else {
        contract(centre, reflected.value() < corners[worst].value() ? reflected : corners[worst]);
      }
    }

    private void contract(double[] centre, Corner outer) {
      Corner contracted = along(centre, outer, 0.5);
      if (contracted.value() < outer.value()) {
        insert(contracted, worst);
        return;
      }
      double[] best = corners[0].point();
      for (int corner = 1; corner <= worst; corner++) {
        insert(along(best, corners[corner], 0.5), corner);
      }
    }

    private Corner along(double[] origin, Corner target, double share) {
      double[] point = new double[worst];
      for (int i = 0; i < worst; i++) {
        point[i] = box.clamp(i, origin[i] + share * (target.point()[i] - origin[i]));
      }
      return evaluate(point);
    }

    private Corner evaluate(double[] point) {
      evaluations++;
      double value = cost.applyAsDouble(point);
      return new Corner(point, Double.isNaN(value) ? Double.POSITIVE_INFINITY : value);
    }

    /** Replaces a corner, and keeps those up to it in order. */
    private void insert(Corner corner, int replaced) {
      int place = replaced;
      for (; place > 0 && corner.value() < corners[place - 1].value(); place--) {
        corners[place] = corners[place - 1];
      }
      corners[place] = corner;
    }
  }
}
