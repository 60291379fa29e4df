package dev.fleetcast.automl.vertex;

import static java.util.Objects.requireNonNullElse;

import dev.fleetcast.automl.staging.Cut;
import dev.fleetcast.engine.config.AutoMlSettings;
import dev.fleetcast.engine.config.RunConfig;
import dev.fleetcast.engine.plan.Quote;

/** What Vertex AI charges, roughly. A training is taken to use its whole budget. */
final class Prices {
  private static final String MANAGED =
      "list prices of 2025: $21.25 a node hour of training; $0.20 for 1,000 forecast points, half of that past a million";
  private static final String WORKFLOW =
      "Google's example of August 2025: $24 an hour for 35 trials at once, and $5 of Dataflow a training; $0.55 a node hour of prediction";

  private static final double MANAGED_HOUR = 21.25;
  private static final double WORKFLOW_HOUR = 24;
  private static final double DATAFLOW = 5;
  private static final double PREDICTION_HOUR = 0.55;
  private static final double USUAL_TRIALS = 35;
  private static final double USUAL_CPUS = 8;

  /** Assumed, not measured. */
  private static final double PREDICTION_START_HOURS = 0.5;

  private static final double POINTS_PER_NODE_HOUR = 100_000;
  private static final double EXPLAINED_POINTS_PER_NODE_HOUR = 1_000;

  private Prices() {}

  static Quote quote(AutoMlSettings settings, RunConfig config, long series) {
    Workload work = Workload.of(settings, config);
    int trainings = work.trained().size();
    double hours = trainings * settings.trainBudgetMilliNodeHours() / 1_000.0;
    if (settings.modeUnder(config.compute()) == AutoMlSettings.Mode.TRAINING_JOB) {
      double points = (double) series * work.predicted().stream().mapToInt(Cut::steps).sum();
      return new Quote(trainings, hours, hours * MANAGED_HOUR + byThePoint(points), MANAGED);
    }
    double predicting =
        work.predicted().stream()
            .mapToDouble(cut -> PREDICTION_START_HOURS + predictionHours(settings, cut, series))
            .sum();
    return new Quote(
        trainings,
        hours + predicting,
        hours * WORKFLOW_HOUR * hardware(settings)
            + trainings * DATAFLOW
            + predicting * PREDICTION_HOUR,
        WORKFLOW);
  }

  /** The node hours of one prediction, once its machines have started. */
  static double predictionHours(AutoMlSettings settings, Cut cut, long series) {
    boolean explained = cut.isFuture() && settings.enableExplainability();
    return (double) series
        * cut.steps()
        / (explained ? EXPLAINED_POINTS_PER_NODE_HOUR : POINTS_PER_NODE_HOUR);
  }

  private static double byThePoint(double points) {
    double thousands = points / 1_000;
    return 0.20 * Math.min(thousands, 1_000)
        + 0.10 * Math.max(0, Math.min(thousands, 50_000) - 1_000)
        + 0.02 * Math.max(0, thousands - 50_000);
  }

  /** As a multiple of the template's own. */
  private static double hardware(AutoMlSettings settings) {
    String machine = settings.trainerMachineType();
    Integer trials = settings.maxParallelTrialCount();
    return (trials == null ? 1 : trials / USUAL_TRIALS)
        * (machine == null ? 1 : Integer.parseInt(machine.replaceAll(".*-|g$", "")) / USUAL_CPUS)
        * requireNonNullElse(settings.trainerReplicaCount(), 1);
  }
}
