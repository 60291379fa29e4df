package dev.fleetcast.models.learn;

import dev.fleetcast.models.Description;
import dev.fleetcast.models.Tune;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Ridge regression on lags and drivers. */
public record RegressionLags(
    @Description("The penalty on standardised inputs. Default: chosen by cross-validation.")
        @Tune(min = 0.1, max = 10_000, log = true)
        @Nullable Double alpha,
    @Description(LagModel.LAGS) @Nullable List<Integer> lags,
    @Description(LagModel.ROLLING_MEANS) @Nullable List<Integer> rollingMeans,
    @Description(LagModel.STRATEGY) @Nullable Strategy strategy,
    @Description(LagModel.TRAINING_MODE) TrainingMode trainingMode,
    @Description(LagModel.SCALING) @Tune Scaling scaling,
    @Description(LagModel.MAX_ROWS) int maxRows)
    implements LagModel {
  public static final RegressionLags DEFAULTS =
      new RegressionLags(null, null, null, null, TrainingMode.LOCAL, Scaling.LOG, DEFAULT_MAX_ROWS);

  /** Checks the parameters. */
  public RegressionLags {
    Limits.shared(lags, rollingMeans, maxRows);
    Limits.penalty("alpha", alpha == null ? 0 : alpha);
  }

  @Override
  public Learner learner() {
    return new Ridge(alpha);
  }
}
