package dev.fleetcast.models.learn;

import dev.fleetcast.models.Description;
import dev.fleetcast.models.Ranges;
import dev.fleetcast.models.Tune;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Gradient-boosted trees on lags and drivers, grown level by level by XGBoost. */
public record XgBoost(
    @Description("The number of trees.") @Tune(min = 50, max = 600, log = true) int nEstimators,
    @Description("The share of each tree's correction that is kept.")
        @Tune(min = 0.005, max = 0.2, log = true)
        double learningRate,
    @Description("The most splits above a leaf.") @Tune(min = 2, max = 8) int maxDepth,
    @Description("The least weight in a leaf; a row weighs 1, or less if it is an outlier.")
        @Tune(min = 1, max = 200, log = true)
        int minChildWeight,
    @Description("The share of rows that each tree sees.") @Tune(min = 0.5, max = 1)
        double subsample,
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
  public static final XgBoost DEFAULTS =
      new XgBoost(
          300,
          0.03,
          4,
          10,
          0.9,
          0.7,
          1,
          63,
          null,
          null,
          null,
          null,
          TrainingMode.LOCAL,
          Scaling.LOG,
          DEFAULT_MAX_ROWS);

  /** Far from the fit the loss is almost straight, and a Newton step would overshoot. */
  private static final int LONGEST_HUBER_STEP = 3;

  /** Checks the parameters. */
  public XgBoost {
    Limits.shared(lags, rollingMeans, maxRows);
    Ranges.between("n_estimators", nEstimators, 1, Limits.MOST_TREES);
    Ranges.share("learning_rate", learningRate);
    Ranges.between("max_depth", maxDepth, 1, 16);
    Ranges.between("min_child_weight", minChildWeight, 1, 1_000_000);
    Ranges.share("subsample", subsample);
    Ranges.share("colsample_bytree", colsampleBytree);
    Limits.penalty("reg_lambda", regLambda);
    Ranges.between("max_bin", maxBin, 3, 1023);
  }

  /** Small, slow trees for correcting other models' forecasts, whose errors are mostly noise. */
  public static Learner stacker() {
    return new XgBoostLearner(
        new Rounds(200, 0.02),
        Map.of("max_depth", 3, "min_child_weight", 200, "lambda", 1_000, "max_bin", 31));
  }

  @Override
  public Learner learner() {
    return learner(false);
  }

  @Override
  public Learner learner(boolean sparse) {
    boolean huber = objective == null ? !sparse : objective == Loss.HUBER;
    return new XgBoostLearner(
        new Rounds(nEstimators, learningRate),
        Map.of(
            "objective",
            huber ? "reg:pseudohubererror" : "reg:squarederror",
            "max_delta_step",
            huber ? LONGEST_HUBER_STEP : 0,
            "max_depth",
            maxDepth,
            "min_child_weight",
            minChildWeight,
            "subsample",
            subsample,
            "colsample_bytree",
            colsampleBytree,
            "lambda",
            regLambda,
            "max_bin",
            maxBin));
  }
}
