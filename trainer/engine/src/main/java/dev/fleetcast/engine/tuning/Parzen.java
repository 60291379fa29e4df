package dev.fleetcast.engine.tuning;

import java.util.List;
import java.util.SplittableRandom;

/**
 * The tree-structured Parzen estimator of Bergstra and others (2011): of some points drawn near the
 * best trials, it proposes the one that is likeliest among those and least likely among the rest.
 */
final class Parzen {
  private static final int CANDIDATES = 24;
  private static final double GOOD_SHARE = 0.2;

  /** The part of each kernel that is spread over the whole line, so that no place is ruled out. */
  private static final double ANYWHERE = 0.1;

  private final int[] choices;
  private final List<double[]> good;
  private final List<double[]> rest;
  private final double width;

  /**
   * Sorts the trials into the good and the rest.
   *
   * @param choices see {@link Space#choices}
   * @param ranked two or more points, best first
   */
  Parzen(int[] choices, List<double[]> ranked) {
    this.choices = choices;
    int split = (int) Math.ceil(GOOD_SHARE * ranked.size());
    good = ranked.subList(0, split);
    rest = ranked.subList(split, ranked.size());
    width = 1 / Math.sqrt(ranked.size());
  }

  double[] propose(SplittableRandom random) {
    double[] best = near(good.get(0), random);
    double bestOdds = odds(best);
    for (int i = 1; i < CANDIDATES; i++) {
      double[] point = near(good.get(random.nextInt(good.size())), random);
      double odds = odds(point);
      if (odds > bestOdds) {
        best = point;
        bestOdds = odds;
      }
    }
    return best;
  }

  private double odds(double[] point) {
    return density(good, point) / density(rest, point);
  }

  private double[] near(double[] centre, SplittableRandom random) {
    double[] point = centre.clone();
    for (int i = 0; i < point.length; i++) {
      if (Double.isNaN(centre[i]) || random.nextDouble() < ANYWHERE) {
        point[i] = random.nextDouble();
      } else if (choices[i] == 0) {
        double moved = centre[i] + width * (random.nextDouble() + random.nextDouble() - 1);
        point[i] = Math.max(0, Math.min(1, moved));
      }
    }
    return point;
  }

  private double density(List<double[]> centres, double[] point) {
    double sum = 0;
    for (double[] centre : centres) {
      double product = 1;
      for (int i = 0; i < point.length; i++) {
        product *=
            Double.isNaN(centre[i])
                ? 1
                : ANYWHERE + (1 - ANYWHERE) * kernel(choices[i], centre[i], point[i]);
      }
      sum += product;
    }
    return sum / centres.size();
  }

  /** A triangle for a number, and the same stretch for a choice. */
  private double kernel(int count, double centre, double place) {
    if (count == 0) {
      return Math.max(0, 1 - Math.abs(place - centre) / width) / width;
    }
    return (int) (centre * count) == (int) (place * count) ? count : 0;
  }
}
