package dev.fleetcast.doubles.vertex;

import com.google.cloud.aiplatform.v1.BatchPredictionJob;
import com.google.cloud.aiplatform.v1.Dataset;
import com.google.cloud.aiplatform.v1.HyperparameterTuningJob;
import com.google.cloud.aiplatform.v1.Model;
import com.google.cloud.aiplatform.v1.PipelineJob;
import com.google.cloud.aiplatform.v1.TrainingPipeline;
import com.google.protobuf.Message;
import com.google.protobuf.Timestamp;
import dev.fleetcast.doubles.CloudDouble;
import io.grpc.Status;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * AutoML forecasting, and a test's hold over it. Its models repeat a series' last value, so their
 * errors say nothing of Google's. Thread-safe.
 */
public final class AutoMl {
  private static final int USUAL_QUOTA = 5;

  /** The work that a job does. */
  public enum Work {
    /** A TrainingPipeline, or a workflow's pipeline run. */
    TRAINING,
    /** A workflow's search, of which {@link #TRIALS_WHILE_HELD} trials succeed while it is held. */
    TUNING,
    PREDICTION
  }

  public static final int TRIALS_WHILE_HELD = 3;

  /**
   * What a model has learnt.
   *
   * @param schema the training table's types
   * @param step see {@link Panel#steps}
   */
  record Trained(Recipe recipe, Map<String, String> schema, String step) {}

  final CloudDouble cloud;
  final Executor threads;
  final Resources<Dataset> datasets = new Resources<>("datasets", "display_name", "labels");
  final Resources<Model> models = new Resources<>("models", "display_name", "labels");
  final Map<String, Trained> trained = new ConcurrentHashMap<>();
  final Map<String, String> omitted = new ConcurrentHashMap<>();
  final Set<String> outOfStock = ConcurrentHashMap.newKeySet();
  final SimulatedJobs<TrainingPipeline> trainings = jobs("trainingPipelines");
  final SimulatedJobs<HyperparameterTuningJob> tunings = jobs("hyperparameterTuningJobs");
  final SimulatedJobs<BatchPredictionJob> predictions = jobs("batchPredictionJobs");
  final SimulatedJobs<PipelineJob> workflows;

  private final List<Message> requests = new CopyOnWriteArrayList<>();
  private final Set<Work> held = EnumSet.noneOf(Work.class);
  private final List<Work> failures = new ArrayList<>();
  private final Set<Work> refused = EnumSet.noneOf(Work.class);
  private int quota = USUAL_QUOTA;

  AutoMl(CloudDouble cloud, Resources<PipelineJob> pipelineJobs, Executor threads) {
    this.cloud = cloud;
    this.threads = threads;
    workflows = new SimulatedJobs<>(pipelineJobs, this);
  }

  private <T extends Message> SimulatedJobs<T> jobs(String collection) {
    return new SimulatedJobs<>(
        new Resources<>(collection, "display_name", "state", "create_time", "labels"), this);
  }

  /** Such jobs keep running until released or cancelled. */
  public synchronized void hold(Work work) {
    held.add(work);
  }

  public synchronized void release() {
    held.clear();
    notifyAll();
  }

  /** The next job of this kind is accepted, and then fails. */
  public synchronized void fail(Work work) {
    failures.add(work);
  }

  /** Predictions on this machine type are accepted, and then fail for lack of machines. */
  public void stockOut(String machineType) {
    outOfStock.add(machineType);
  }

  /** Predictions list this series in their table of errors. */
  public void omit(String series, String reason) {
    omitted.put(series, reason);
  }

  /** The most trainings, and the most predictions, at once. A further one is refused. */
  public synchronized void quota(int jobs) {
    quota = jobs;
  }

  /** Returns once this many such jobs are running. */
  public void awaitRunning(Work work, int count, Duration limit) {
    await(
        () -> jobsOf(work).stream().filter(SimulatedJobs::isLive).count() >= count,
        limit,
        "" + work);
  }

  /** Returns once the quota has refused such a job. */
  public void awaitRefusal(Work work, Duration limit) {
    await(() -> refused.contains(work), limit, "a refusal of " + work);
  }

  /** Every job that was accepted, as it is now, oldest first. */
  public List<Message> jobsOf(Work work) {
    Stream<? extends Message> jobs =
        switch (work) {
          case TRAINING ->
              Stream.concat(
                  trainings.stored.all().stream(),
                  workflows.stored.all().stream().filter(Workflows::isWorkflow));
          case TUNING -> tunings.stored.all().stream();
          case PREDICTION -> predictions.stored.all().stream();
        };
    return jobs.map(Message.class::cast).toList();
  }

  /** The datasets and jobs that were accepted, as the client sent them. */
  public List<Message> requests() {
    return List.copyOf(requests);
  }

  public List<Model> models() {
    return models.all();
  }

  /** The names of the datasets, models and unfinished jobs. */
  public List<String> census() {
    return Stream.of(
            datasets.all().stream(),
            models.all().stream(),
            Stream.of(Work.values())
                .flatMap(work -> jobsOf(work).stream())
                .filter(SimulatedJobs::isLive))
        .flatMap(resources -> resources.map(resource -> Protos.text(resource, "name")))
        .toList();
  }

  void received(Message request) {
    requests.add(request);
  }

  /** Starts a job unless the quota is full. */
  synchronized <T extends Message> T admit(Work work, T request, Supplier<T> start) {
    if (jobsOf(work).stream().filter(SimulatedJobs::isLive).count() >= quota) {
      refused.add(work);
      notifyAll();
      throw Refusal.of(
          Status.RESOURCE_EXHAUSTED,
          "The following quota metrics exceed quota limits: concurrent AutoML tabular jobs");
    }
    T job = start.get();
    received(request);
    notifyAll();
    return job;
  }

  /** Where a job's work meets the test's holds and failures. */
  <T extends Message> void proceed(Work work, SimulatedJobs<T> jobs, T job) {
    jobs.pauseWhile(job, () -> held.contains(work));
    synchronized (this) {
      if (failures.remove(work)) {
        throw Refusal.of(Status.INTERNAL, "Internal error encountered.");
      }
    }
  }

  Model upload(Model given, Trained learnt, Location location) {
    Model model =
        given.toBuilder().setName(models.name(location.name(), Resources.newId())).build();
    trained.put(model.getName(), learnt);
    return models.add(model);
  }

  synchronized void await(BooleanSupplier condition, Duration limit, String what) {
    Waiting.until(this, condition, limit, what);
  }

  synchronized void changed() {
    notifyAll();
  }

  Timestamp now() {
    return Protos.timestamp(cloud.clock().instant());
  }
}
