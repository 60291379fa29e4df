package dev.fleetcast.models;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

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

    /** Adds all else that {@link #project} needs, in scaled units. */
    default void save(Map<String, Object> state) {}

    /**
     * This fit after the values that a longer history adds; empty if they do not suit it.
     *
     * @param scale that of the fitted history, in which the result stays
     */
    default Optional<Member> advancedTo(Series longer, double scale) {
      return Optional.empty();
    }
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
    return describe(0);
  }

  /** The members keep their weights. One that the new values do not suit drops out. */
  @Override
  public Optional<FittedModel> advancedTo(Series longer) {
    List<Member> advanced = new ArrayList<>(members.size());
    for (Member member : members) {
      member.advancedTo(longer, scale).ifPresent(advanced::add);
    }
    return advanced.isEmpty() ? Optional.empty() : Optional.of(new Mixture(advanced, scale));
  }

  @Override
  public Map<String, Object> state() {
    List<Map<String, Object>> saved = new ArrayList<>(members.size());
    for (int i = 0; i < members.size(); i++) {
      saved.add(describe(i));
      members.get(i).save(saved.get(i));
    }
    Map<String, Object> state = new LinkedHashMap<>();
    state.put("scale", scale);
    state.put("degrees_of_freedom", members.get(0).degreesOfFreedom());
    state.put("members", saved);
    return state;
  }

  private Map<String, Object> describe(int member) {
    Map<String, Object> parameters = new LinkedHashMap<>();
    members.get(member).describe(parameters);
    parameters.put("weight", share(members.get(member)));
    return parameters;
  }
}
