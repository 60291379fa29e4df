package dev.fleetcast.automl.vertex;

import dev.fleetcast.automl.Branch;
import dev.fleetcast.automl.BranchRun;
import dev.fleetcast.automl.collect.Collector;
import dev.fleetcast.automl.staging.Covariate;
import dev.fleetcast.automl.staging.Cut;
import dev.fleetcast.engine.branch.BranchReport;
import dev.fleetcast.engine.calendar.Times;
import dev.fleetcast.engine.config.AutoMlSettings;
import dev.fleetcast.engine.config.RunConfig;
import dev.fleetcast.engine.plan.PanelSize;
import dev.fleetcast.engine.plan.Quote;
import java.time.Instant;
import java.time.temporal.ChronoUnit;

/** The branch of a model that Vertex AI trains. */
public record AutoMlBranch(String model, AutoMlSettings settings) implements Branch {
  @Override
  public void checkConfig(RunConfig config) {
    new AutoMlRules(model, settings).check(config);
  }

  @Override
  public Quote estimate(RunConfig config, PanelSize size) {
    return Prices.quote(settings, config, size.series());
  }

  @Override
  public void check(BranchRun run) {
    new AutoMlRules(model, settings).check(run.manifest().profile().frequency());
    try (Training training = new Training(run, settings)) {
      training.tables.checkRegion(training.vertex.place().region());
      trainer(training).check();
    }
  }

  @Override
  public void stage(BranchRun run) {
    try (Training training = new Training(run, settings)) {
      training.work.trained().forEach(training.tables::training);
      training.work.predicted().forEach(training.tables::prediction);
      trainer(training).prepare();
    }
  }

  /** One job at a time, so that a branch takes one place in the project's quota. */
  @Override
  public void train(BranchRun run) {
    try (Training training = new Training(run, settings)) {
      training.work.trained().forEach(trainer(training)::train);
    }
  }

  @Override
  public void predict(BranchRun run) {
    try (Training training = new Training(run, settings)) {
      training.work.predicted().forEach(new Predictions(training)::predict);
    }
  }

  @Override
  public BranchReport collect(BranchRun run) {
    try (Training training = new Training(run, settings)) {
      Predictions predictions = new Predictions(training);
      Workload work = training.work;
      new Collector(training.stage)
          .collectBatches(work.predicted().stream().map(predictions::output).toList());
      Instant began = training.jobs.succeeded(Training.jobName(work.trained().get(0))).created();
      return new BranchReport(
          "automl",
          "vertex_automl",
          predictions.job(Cut.future(run.manifest())).resourceName(),
          run.config().compute().persistModels() ? training.model(work.last()) : null,
          work.trained().size(),
          training.stage.covariates().stream().map(Covariate::name).toList(),
          ChronoUnit.MICROS.between(Instant.EPOCH, began),
          Times.now());
    }
  }

  @Override
  public void cleanUp(BranchRun run, Keep keep) {
    try (Training training = new Training(run, settings)) {
      new Leftovers(training).remove(keep);
    }
  }

  private Trainer trainer(Training training) {
    return settings.modeUnder(training.run.config().compute()) == AutoMlSettings.Mode.TRAINING_JOB
        ? new ManagedTrainer(training)
        : new WorkflowTrainer(training);
  }
}
