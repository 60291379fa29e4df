package dev.fleetcast.automl.vertex;

import dev.fleetcast.engine.InputException;
import dev.fleetcast.engine.Text;
import dev.fleetcast.engine.calendar.Frequency;
import dev.fleetcast.engine.config.AutoMlSettings;
import dev.fleetcast.engine.config.RunConfig;
import dev.fleetcast.pipeline.Place;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The options that Vertex AI would refuse, or ignore, for one model. */
record AutoMlRules(String model, AutoMlSettings settings) {
  private static final int LONGEST_HORIZON = 1_000;
  private static final int LEAST_MANAGED_BUDGET = 1_000;

  void check(RunConfig config) {
    Place.of(config.cloud()).checkKey(config.cloud().kmsKey());
    int horizon = Workload.of(settings, config).horizon();
    require(
        horizon <= LONGEST_HORIZON,
        "forecasts at most %,d periods, but needs %,d. Lower data.horizon, backtest.horizon or backtest.gap",
        LONGEST_HORIZON,
        horizon);
    require(
        settings.wantedQuantiles().isEmpty() || Architecture.of(model).givesQuantiles(),
        "gives no quantiles. Remove minimize-quantile-loss and enable_probabilistic_inference from its parameters, or use vertex_tide or vertex_l2l");
    if (settings.modeUnder(config.compute()) == AutoMlSettings.Mode.TRAINING_JOB) {
      checkManaged();
    }
  }

  void check(Frequency frequency) {
    require(
        Granularity.of(model, frequency).equals(Granularity.DAY)
            || settings.holidayRegions().isEmpty(),
        "takes holiday_regions only for daily data, but the frequency is %s. Remove them",
        frequency.code());
  }

  private void checkManaged() {
    require(
        settings.trainBudgetMilliNodeHours() >= LEAST_MANAGED_BUDGET,
        "needs a whole node hour as a training_job. Raise train_budget_milli_node_hours to %d",
        LEAST_MANAGED_BUDGET);
    Map<String, @Nullable Object> given = new LinkedHashMap<>();
    given.put("max_num_trials", settings.maxNumTrials());
    given.put("max_parallel_trial_count", settings.maxParallelTrialCount());
    given.put("trainer_machine_type", settings.trainerMachineType());
    given.put("trainer_replica_count", settings.trainerReplicaCount());
    given.put("dataflow_machine_type", settings.dataflowMachineType());
    given.put("dataflow_max_num_workers", settings.dataflowMaxNumWorkers());
    given.put("reuse_tuning_from_run_id", settings.reuseTuningFromRunId());
    given.put("stage_1_tuning_result_artifact_uri", settings.tuningResultUri());
    given.values().removeIf(Objects::isNull);
    require(
        given.isEmpty(),
        "cannot take %s as a training_job. Remove each, or set compute.automl_mode=tabular_workflow",
        String.join(", ", given.keySet()));
  }

  private void require(boolean holds, String otherwise, Object... values) {
    if (!holds) {
      throw new InputException(model + " " + Text.format(otherwise, values) + ".");
    }
  }
}
