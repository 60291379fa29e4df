package dev.fleetcast.automl.staging;

import dev.fleetcast.automl.BranchRun;
import dev.fleetcast.engine.Json;
import dev.fleetcast.engine.Text;
import dev.fleetcast.engine.config.BacktestConfig.Scheme;
import dev.fleetcast.engine.config.FeaturesConfig;
import dev.fleetcast.engine.config.RunConfig;
import java.util.ArrayList;
import java.util.List;

/** The settings that shape our own models' inputs, but not what a cloud service is given. */
public final class Caveats {
  private Caveats() {}

  /** A sentence for each way in which this model departs from the config. */
  public static List<String> of(RunConfig config, String model) {
    FeaturesConfig features = config.features();
    List<String> unused = new ArrayList<>();
    if (features.transform() != FeaturesConfig.Transform.NONE) {
      unused.add("features.transform");
    }
    if (features.outlierPolicy() != FeaturesConfig.OutlierPolicy.NONE) {
      unused.add("features.outlier_policy");
    }
    List<String> sentences = new ArrayList<>();
    if (!unused.isEmpty()) {
      sentences.add(
          Text.format(
              "%s gets the target and covariates as they are, without %s.",
              model, String.join(", ", unused)));
    }
    Scheme scheme = config.backtest().scheme();
    if (config.backtest().enabled() && scheme != Scheme.EXPANDING && scheme != Scheme.SLIDING) {
      sentences.add(
          Text.format(
              "%s cannot follow backtest.scheme=%s: each of its folds uses all history before the cutoff.",
              model, Json.name(scheme)));
    }
    return sentences;
  }

  /** Says them on the run's progress. */
  public static void tell(BranchRun run) {
    of(run.config(), run.model()).forEach(run.progress()::note);
  }
}
