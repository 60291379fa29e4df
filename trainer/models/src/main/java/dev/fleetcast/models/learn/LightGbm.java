package dev.fleetcast.models.learn;

import dev.fleetcast.models.Description;
import dev.fleetcast.models.Ranges;
import dev.fleetcast.models.Tune;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Gradient-boosted trees on lags and drivers, grown leaf by leaf by LightGBM. */
public record LightGbm(
    @Description("The number of trees.") @Tune(min = 50, max = 600, log = true) int nEstimators,
    @Description("The share of each tree's correction that is kept.")
        @Tune(min = 0.005, max = 0.2, log = true)
        double learningRate,
    @Description("The most leaves in a tree.") @Tune(min = 4, max = 64, log = true) int numLeaves,
    @Description("The most splits above a leaf; -1 for no limit.") int maxDepth,
    @Description("The fewest rows in a leaf.") @Tune(min = 5, max = 200, log = true)
        int minChildSamples,
    @Description("The share of rows that each tree sees.") double subsample,
    @Description("The share of inputs that each tree sees.") @Tune(min = 0.4, max = 1)
        double colsampleBytree,
    @Description("Shrinks a leaf as this many rows with nothing to correct would.")
        @Tune(min = 1, max = 3000, log = true)
        double regLambda,
    @Description("The most values at which an input can be split.") int maxBin,
    @Description(LagModel.LOSS) @Nullable Loss objective,
    @Description(LagModel.LAGS) @Nullable List<Integer> lags,
    @Description(LagModel.ROLLING_MEANS) @Nullable List<Integer> rollingMeans,
    @Description(LagModel.STRATEGY) @Nullable Strategy strategy,
    @Description(LagModel.TRAINING_MODE) TrainingMode trainingMode,
    @Description(LagModel.SCALING) @Tune Scaling scaling,
    @Description(LagModel.MAX_ROWS) int maxRows)
    implements LagModel {
  public static final LightGbm DEFAULTS =
      new LightGbm(
          300,
          0.05,
          15,
          -1,
          20,
          1,
          0.7,
          0,
          63,
          null,
          null,
          null,
          null,
          TrainingMode.LOCAL,
          Scaling.LOG,
          DEFAULT_MAX_ROWS);

  /** Checks the parameters. */
  public LightGbm {
    Limits.shared(lags, rollingMeans, maxRows);
    Ranges.between("n_estimators", nEstimators, 1, Limits.MOST_TREES);
    Ranges.share("learning_rate", learningRate);
    Ranges.between("num_leaves", numLeaves, 2, LightGbmLearner.MOST_LEAVES);
    Ranges.between("max_depth", maxDepth, -1, 64);
    Ranges.between("min_child_samples", minChildSamples, 1, 1_000_000);
    Ranges.share("subsample", subsample);
    Ranges.share("colsample_bytree", colsampleBytree);
    Limits.penalty("reg_lambda", regLambda);
    Ranges.between("max_bin", maxBin, 3, 1023);
  }

  @Override
  public Learner learner() {
    return learner(false);
  }

  @Override
  public Learner learner(boolean sparse) {
    boolean huber = objective == null ? !sparse : objective == Loss.HUBER;
    return new LightGbmLearner(
        new Rounds(nEstimators, learningRate),
        false,
        (huber ? "objective=huber alpha=0.5" : "objective=regression")
            + " num_leaves="
            + numLeaves
            + " max_depth="
            + maxDepth
            + " min_data_in_leaf="
            + minChildSamples
            + " feature_fraction="
            + colsampleBytree
            + " lambda_l2="
            + regLambda
            + " max_bin="
            + maxBin,
        subsample);
  }
}
