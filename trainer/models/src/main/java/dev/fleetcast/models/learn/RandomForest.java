package dev.fleetcast.models.learn;

import dev.fleetcast.models.Description;
import dev.fleetcast.models.Ranges;
import dev.fleetcast.models.Tune;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The mean of many deep trees on lags and drivers, each grown by LightGBM on a part of the rows.
 */
public record RandomForest(
    @Description("The number of trees.") int nEstimators,
    @Description("The most splits above a leaf.") @Tune(min = 3, max = 12) int maxDepth,
    @Description("The fewest rows in a leaf.") @Tune(min = 1, max = 50, log = true)
        int minSamplesLeaf,
    @Description("The share of inputs that each split chooses from.") @Tune(min = 0.2, max = 1)
        double maxFeatures,
    @Description(LagModel.LAGS) @Nullable List<Integer> lags,
    @Description(LagModel.ROLLING_MEANS) @Nullable List<Integer> rollingMeans,
    @Description(LagModel.STRATEGY) @Nullable Strategy strategy,
    @Description(LagModel.TRAINING_MODE) TrainingMode trainingMode,
    @Description(LagModel.SCALING) @Tune Scaling scaling,
    @Description(LagModel.MAX_ROWS) int maxRows)
    implements LagModel {
  public static final RandomForest DEFAULTS =
      new RandomForest(
          200, 10, 2, 0.33, null, null, null, TrainingMode.LOCAL, Scaling.LOG, DEFAULT_MAX_ROWS);

  /** The share of the rows that a bootstrap sample holds. */
  private static final double BOOTSTRAP = 0.632;

  /** Checks the parameters. */
  public RandomForest {
    Limits.shared(lags, rollingMeans, maxRows);
    Ranges.between("n_estimators", nEstimators, 1, Limits.MOST_TREES);
    Ranges.between("max_depth", maxDepth, 1, 30);
    Ranges.between("min_samples_leaf", minSamplesLeaf, 1, 1_000_000);
    Ranges.share("max_features", maxFeatures);
  }

  @Override
  public Learner learner() {
    return new LightGbmLearner(
        new Rounds(nEstimators, 1),
        true,
        "objective=regression num_leaves="
            + Math.min(1 << maxDepth, LightGbmLearner.MOST_LEAVES)
            + " max_depth="
            + maxDepth
            + " min_data_in_leaf="
            + minSamplesLeaf
            + " feature_fraction_bynode="
            + maxFeatures
            + " max_bin=63",
        BOOTSTRAP);
  }
}
