package dev.fleetcast.doubles;

import static java.util.Objects.requireNonNullElse;

import com.google.api.services.bigquery.model.ErrorProto;
import com.google.api.services.bigquery.model.Job;
import com.google.api.services.bigquery.model.JobConfiguration;
import com.google.api.services.bigquery.model.JobReference;
import com.google.api.services.bigquery.model.JobStatistics;
import com.google.api.services.bigquery.model.JobStatus;
import com.google.protobuf.ByteString;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The life of jobs: admission, a spell of RUNNING, then the work, done once. */
final class Jobs {
  private static final Duration LONGEST_WAIT = Duration.ofMinutes(1);

  private static final class Entry {
    final Job job;
    final JobWork work;
    int pollsLeft;
    @Nullable ServiceError error;

    Entry(Job job, JobWork work, int pollsLeft) {
      this.job = job;
      this.work = work;
      this.pollsLeft = pollsLeft;
    }
  }

  private final Environment environment;
  private final Warehouse warehouse;
  private final Buckets buckets;
  private final Map<String, Entry> jobs = new HashMap<>();
  private final List<Entry> running = new ArrayList<>();

  Jobs(Environment environment, Warehouse warehouse, Buckets buckets) {
    this.environment = environment;
    this.warehouse = warehouse;
    this.buckets = buckets;
  }

  Job insert(String project, Job job) {
    return insert(project, job, null);
  }

  synchronized Job insert(String project, Job job, @Nullable ByteString upload) {
    environment.permissions().checkProject("bigquery.jobs.create", project);
    JobConfiguration configuration = ServiceError.required(job.getConfiguration(), "configuration");
    TableRules.checkLabels(configuration.getLabels());
    JobReference reference =
        requireNonNullElse(job.getJobReference(), new JobReference()).setProjectId(project);
    reference.setJobId(requireNonNullElse(reference.getJobId(), "job_" + UUID.randomUUID()));
    if (!reference.getJobId().matches("[\\w-]{1,1024}")) {
      throw ServiceError.invalid(
          "Invalid job ID \""
              + reference.getJobId()
              + "\". Job IDs must be alphanumeric (plus underscores and dashes) and must be at most 1024 characters long.");
    }
    if (reference.getLocation() != null) {
      reference.setLocation(Warehouse.canonicalLocation(reference.getLocation()));
    }
    JobWork work = work(job.setJobReference(reference), upload);
    reference.setLocation(work.admit());
    long now = environment.clock().millis();
    job.setKind("bigquery#job")
        .setUserEmail(CloudDouble.USER)
        .setStatistics(new JobStatistics().setCreationTime(now).setStartTime(now));
    if (Boolean.TRUE.equals(configuration.getDryRun())) {
      work.run(job);
      reference.setJobId(null);
      return job.setStatus(new JobStatus().setState("DONE"));
    }
    job.setId(id(project, reference.getLocation(), reference.getJobId()))
        .setStatus(new JobStatus().setState("RUNNING"));
    var entry = new Entry(job, work, environment.faults().runningPolls());
    if (jobs.putIfAbsent(job.getId(), entry) != null) {
      throw ServiceError.duplicate("Job " + job.getId());
    }
    running.add(entry);
    Job accepted = job.clone();
    if (entry.pollsLeft == 0) {
      finish(entry);
    }
    // The service never answers a load's insertion with its outcome.
    return configuration.getLoad() != null ? accepted : job.clone();
  }

  synchronized Job poll(String project, String location, String jobId) {
    Entry entry = find(project, location, jobId);
    if (running.contains(entry) && entry.pollsLeft-- <= 0) {
      finish(entry);
    }
    return entry.job.clone();
  }

  synchronized Job cancel(String project, String location, String jobId) {
    Entry entry = find(project, location, jobId);
    if (running.contains(entry)) {
      end(
          entry,
          new ServiceError(
              400, "stopped", "Job execution was cancelled: User requested cancellation"));
    }
    return entry.job.clone();
  }

  synchronized void throwIfFailed(Job job) {
    Entry entry = jobs.get(job.getId());
    if (entry != null && entry.error != null && job.getStatus().getErrorResult() != null) {
      throw entry.error;
    }
  }

  /** A job does not need its client: one that nobody polls still ends. */
  synchronized void finishOverdue() {
    long cutoff = environment.clock().millis() - LONGEST_WAIT.toMillis();
    List.copyOf(running).stream()
        .filter(entry -> entry.job.getStatistics().getCreationTime() <= cutoff)
        .forEach(this::finish);
  }

  private JobWork work(Job job, @Nullable ByteString upload) {
    JobConfiguration configuration = job.getConfiguration();
    if (configuration.getQuery() != null) {
      return new QueryWork(
          environment, warehouse, job.setConfiguration(configuration.setJobType("QUERY")));
    }
    if (configuration.getLoad() == null || Boolean.TRUE.equals(configuration.getDryRun())) {
      throw ServiceError.unsupported("copy jobs, extract jobs or dry runs of loads");
    }
    return new LoadWork(
        environment,
        warehouse,
        buckets,
        job.setConfiguration(configuration.setJobType("LOAD")),
        upload);
  }

  private Entry find(String project, String location, String jobId) {
    // Only jobs in the two multi-regions can be found without their location.
    return (location.isEmpty()
            ? Stream.of("US", "EU")
            : Stream.of(Warehouse.canonicalLocation(location)))
        .map(place -> jobs.get(id(project, place, jobId)))
        .filter(Objects::nonNull)
        .findFirst()
        .orElseThrow(() -> ServiceError.notFound("Job " + project + ":" + jobId));
  }

  private static String id(String project, String location, String jobId) {
    return project + ":" + location + "." + jobId;
  }

  private void finish(Entry entry) {
    try {
      entry.work.run(entry.job);
      end(entry, null);
    } catch (ServiceError e) {
      end(entry, e);
    }
  }

  private void end(Entry entry, @Nullable ServiceError error) {
    running.remove(entry);
    entry.error = error;
    entry.job.getStatistics().setEndTime(environment.clock().millis());
    JobStatus status = entry.job.getStatus().setState("DONE");
    if (error != null) {
      var proto = new ErrorProto().setReason(error.reason()).setMessage(error.text());
      status.setErrorResult(proto).setErrors(new ArrayList<>(List.of(proto)));
    }
  }
}
