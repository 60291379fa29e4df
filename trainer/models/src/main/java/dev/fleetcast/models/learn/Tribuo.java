package dev.fleetcast.models.learn;

import dev.fleetcast.models.Description;
import dev.fleetcast.models.Tune;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Any of Tribuo's regression trainers, on lags and drivers. */
public record Tribuo(
    @Description("A Tribuo regression trainer's class, such as CARTRegressionTrainer.")
        String trainer,
    @Description(
            "The trainer's options by Tribuo's names. A part is its class's name, or its own options with that name as class.")
        Map<String, Object> settings,
    @Description(LagModel.LAGS) @Nullable List<Integer> lags,
    @Description(LagModel.ROLLING_MEANS) @Nullable List<Integer> rollingMeans,
    @Description(LagModel.STRATEGY) @Nullable Strategy strategy,
    @Description(LagModel.TRAINING_MODE) TrainingMode trainingMode,
    @Description(LagModel.SCALING) @Tune Scaling scaling,
    @Description(LagModel.MAX_ROWS) int maxRows)
    implements LagModel {
  private static final String USUAL_TRAINER = "LibLinearRegressionTrainer";

  public static final Tribuo DEFAULTS =
      new Tribuo(
          USUAL_TRAINER, Map.of(), null, null, null, TrainingMode.LOCAL, Scaling.LOG, 50_000);

  /** Checks the parameters, by a trial fit. The defaults are known to pass, and load nothing. */
  public Tribuo {
    Limits.shared(lags, rollingMeans, maxRows);
    if (!trainer.equals(USUAL_TRAINER) || !settings.isEmpty()) {
      TribuoLearner.named(trainer, settings).check();
    }
  }

  @Override
  public Learner learner() {
    return TribuoLearner.named(trainer, settings);
  }
}
