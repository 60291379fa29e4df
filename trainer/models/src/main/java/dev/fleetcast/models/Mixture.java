package dev.fleetcast.models;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The rival fits of one model, averaged with weights that fall off with their scores. */
public final class Mixture implements FittedModel {
  /** A fit whose score is this far behind the best would get under 2% of its weight. */
  public static final double NEGLIGIBLE = 8;

  private final List<Member> members = new ArrayList<>();
  private final double[] weights;
  private final double scale;

  /** One fit, in scaled units. */
  public interface Member {
    /** An information criterion: lower is better, and two points are a factor of e in weight. */
    double score();

    /** How much evidence its error variance rests on. */
    double degreesOfFreedom();

    /** Writes each coming step's mean and error variance. */
    void project(double[] mean, double[] variance);

    /** Adds what it chose to the parameters. */
    void describe(Map<String, Object> parameters);
  }

  /**
   * Mixes one fit or more.
   *
   * @param scale the history's {@link Series#scale()}
   */
  public Mixture(List<? extends Member> fits, double scale) {
    Member leader = fits.get(0);
    for (Member fit : fits) {
      if (fit.score() < leader.score()) {
        leader = fit;
      }
    }
    members.add(leader);
    weights = new double[fits.size()];
    weights[0] = 1;
    for (Member fit : fits) {
      double behind = fit.score() - leader.score();
      if (fit != leader && behind < NEGLIGIBLE) {
        weights[members.size()] = StrictMath.exp(-behind / 2);
        members.add(fit);
      }
    }
    this.scale = scale;
  }

  @Override
  public Forecast forecast(int horizon) {
    double[] mean = new double[horizon];
    double[] variance = new double[horizon];
    double[] memberMean = new double[horizon];
    double[] memberVariance = new double[horizon];
    double seen = 0;
    for (int i = 0; i < members.size(); i++) {
      members.get(i).project(memberMean, memberVariance);
      seen += weights[i];
      double share = weights[i] / seen;
      for (int step = 0; step < horizon; step++) {
        // Where the members disagree, the band widens.
        double gap = memberMean[step] - mean[step];
        mean[step] += share * gap;
        variance[step] =
            (1 - share) * (variance[step] + share * gap * gap) + share * memberVariance[step];
      }
    }
    return Band.around(mean, variance, members.get(0).degreesOfFreedom(), scale);
  }

  /** A fit's share of the weight; 0 if it was left out. */
  public double share(Member fit) {
    double total = 0;
    for (double weight : weights) {
      total += weight;
    }
    int index = members.indexOf(fit);
    return index < 0 ? 0 : weights[index] / total;
  }

  /** The best fit's parameters, and its share of the weight. */
  @Override
  public Map<String, Object> parameters() {
    Map<String, Object> parameters = new LinkedHashMap<>();
    members.get(0).describe(parameters);
    parameters.put("weight", share(members.get(0)));
    return parameters;
  }
}
