package dev.fleetcast.doubles.vertex;

import static dev.fleetcast.doubles.vertex.Refusal.require;
import static dev.fleetcast.doubles.vertex.Refusal.requireState;

import com.google.api.FieldBehavior;
import com.google.cloud.aiplatform.v1.CreatePipelineJobRequest;
import com.google.cloud.aiplatform.v1.PipelineJob;
import com.google.cloud.aiplatform.v1.Schedule;
import com.google.common.collect.Comparators;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.FieldMask;
import com.google.protobuf.Timestamp;
import com.google.protobuf.util.FieldMaskUtil;
import com.google.protobuf.util.Timestamps;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** The schedules, which fire only when a test says so. */
final class Schedules {
  final Resources<Schedule> stored =
      new Resources<>(
          "schedules",
          "display_name",
          "state",
          "create_pipeline_job_request",
          "create_time",
          "start_time",
          "end_time",
          "next_run_time");

  private final Multiset<String> queued = HashMultiset.create();
  private final PipelineJobs pipelineJobs;
  private final InstantSource clock;

  Schedules(PipelineJobs pipelineJobs, InstantSource clock) {
    this.pipelineJobs = pipelineJobs;
    this.clock = clock;
  }

  Schedule create(String parent, Schedule given) {
    var schedule =
        Protos.withoutOutputFields(given.toBuilder())
            .setName(stored.name(parent, Resources.newId()))
            .setState(Schedule.State.ACTIVE)
            .setCreateTime(now());
    return stored.add(checked(given.hasStartTime() ? schedule : schedule.setStartTime(now())));
  }

  synchronized Schedule update(Schedule given, FieldMask mask) {
    require(mask.getPathsCount() > 0, "Required field is not set: update_mask");
    require(
        FieldMaskUtil.isValid(Schedule.class, mask), "Invalid update_mask: " + mask.getPathsList());
    return stored.update(
        given.getName(),
        old -> {
          requireState(old.getState() != Schedule.State.COMPLETED, "The schedule has completed.");
          var changed = old.toBuilder();
          var replacing =
              new FieldMaskUtil.MergeOptions()
                  .setReplaceMessageFields(true)
                  .setReplaceRepeatedFields(true);
          FieldMaskUtil.merge(mask, given, changed, replacing);
          for (FieldDescriptor field : Schedule.getDescriptor().getFields()) {
            if (Protos.has(field, FieldBehavior.OUTPUT_ONLY)
                || Protos.has(field, FieldBehavior.IMMUTABLE)) {
              changed.clearField(field);
              Optional.ofNullable(old.getAllFields().get(field))
                  .ifPresent(kept -> changed.setField(field, kept));
            }
            require(
                changed.hasField(field) || !old.hasField(field),
                field.getName() + " cannot be unset.");
          }
          return checked(changed);
        });
  }

  synchronized void pause(String name) {
    move(
        name,
        Schedule.State.ACTIVE,
        schedule -> schedule.setState(Schedule.State.PAUSED).setLastPauseTime(now()));
  }

  synchronized void resume(String name, boolean catchUp) {
    move(
        name,
        Schedule.State.PAUSED,
        schedule ->
            schedule.setState(Schedule.State.ACTIVE).setLastResumeTime(now()).setCatchUp(catchUp));
  }

  synchronized void delete(String name) {
    stored.delete(name, schedule -> true);
    queued.setCount(Location.canonical(name), 0);
  }

  /** Only the limit on active runs can bite: the other bounds launches, which are instant. */
  synchronized Optional<PipelineJob> fire(String given) {
    Schedule schedule = stored.get(given);
    String name = schedule.getName();
    if (schedule.hasEndTime() && Timestamps.compare(now(), schedule.getEndTime()) >= 0) {
      schedule =
          stored.update(name, old -> old.toBuilder().setState(Schedule.State.COMPLETED).build());
    }
    if (schedule.getState() != Schedule.State.ACTIVE
        || Timestamps.compare(now(), schedule.getStartTime()) < 0) {
      return Optional.empty();
    }
    long limit = schedule.getMaxConcurrentActiveRunCount();
    long active =
        pipelineJobs.stored.all().stream()
            .filter(job -> job.getScheduleName().equals(name) && !job.hasEndTime())
            .count();
    if (limit > 0 && active >= limit) {
      queued.add(name, schedule.getAllowQueueing() ? 1 : 0);
      return Optional.empty();
    }
    PipelineJob job =
        pipelineJobs.create(schedule.getCreatePipelineJobRequest(), name, () -> fireQueued(name));
    move(name, Schedule.State.ACTIVE, this::counted);
    return Optional.of(job);
  }

  synchronized void dropQueued() {
    queued.clear();
  }

  private synchronized void fireQueued(String name) {
    if (queued.remove(name)) {
      fire(name);
    }
  }

  private Schedule.Builder counted(Schedule.Builder schedule) {
    schedule.setStartedRunCount(schedule.getStartedRunCount() + 1);
    schedule.getLastScheduledRunResponseBuilder().setScheduledRunTime(now()).setRunResponse("OK");
    return schedule.getStartedRunCount() == schedule.getMaxRunCount()
        ? schedule.setState(Schedule.State.COMPLETED)
        : schedule;
  }

  private void move(String name, Schedule.State from, UnaryOperator<Schedule.Builder> change) {
    stored.update(
        name,
        old -> {
          requireState(old.getState() == from, name + " is " + old.getState() + ", not " + from);
          return checked(change.apply(old.toBuilder()));
        });
  }

  private Schedule checked(Schedule.Builder schedule) {
    Protos.checkFields(schedule.build());
    JobRules.checkDisplayName(schedule.getDisplayName());
    require(schedule.getMaxConcurrentRunCount() > 0, "max_concurrent_run_count must be positive.");
    CreatePipelineJobRequest request = schedule.getCreatePipelineJobRequest();
    Location location = Location.of(schedule.getName());
    require(
        Location.of(request.getParent()).equals(location),
        "The job's parent is not the schedule's.");
    require(request.getPipelineJobId().isEmpty(), "A scheduled job cannot have a pipeline_job_id.");
    PipelineRules.check(request.getPipelineJob(), location);
    Instant from = Comparators.max(clock.instant(), Protos.instant(schedule.getStartTime()));
    return schedule
        .setNextRunTime(Protos.timestamp(Cron.next(schedule.getCron(), from)))
        .setUpdateTime(now())
        .build();
  }

  private Timestamp now() {
    return Protos.timestamp(clock.instant());
  }
}
