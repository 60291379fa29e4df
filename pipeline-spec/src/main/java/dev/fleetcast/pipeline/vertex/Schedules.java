package dev.fleetcast.pipeline.vertex;

import com.google.api.gax.rpc.StatusCode.Code;
import com.google.cloud.aiplatform.v1.CreatePipelineJobRequest;
import com.google.cloud.aiplatform.v1.DeleteScheduleRequest;
import com.google.cloud.aiplatform.v1.PauseScheduleRequest;
import com.google.cloud.aiplatform.v1.ResumeScheduleRequest;
import com.google.cloud.aiplatform.v1.Schedule;
import com.google.cloud.aiplatform.v1.ScheduleServiceClient;
import com.google.common.collect.Streams;
import com.google.longrunning.Operation;
import com.google.protobuf.FieldMask;
import dev.fleetcast.engine.InputException;
import dev.fleetcast.engine.RunException;
import dev.fleetcast.engine.Text;
import dev.fleetcast.pipeline.Deployment;
import dev.fleetcast.pipeline.Labels;
import dev.fleetcast.pipeline.Place;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The schedules that Fleetcast keeps: at most one for each run name. */
public final class Schedules {
  /**
   * A schedule as a person sees it.
   *
   * @param nextRun null unless it is active
   */
  public record Entry(
      String name, String state, String cron, @Nullable Instant nextRun, String link) {}

  private final Place place;
  private final ScheduleServiceClient client;

  Schedules(Place place, ScheduleServiceClient client) {
    this.place = place;
    this.client = client;
  }

  public Entry create(Deployment deployment, Cron cron) {
    String name = deployment.name();
    Schedule schedule = of(deployment).setCron(cron.expression()).build();
    if (find(name).isPresent()) {
      throw new InputException(
          "The schedule "
              + name
              + " exists already. Change it with fleetcast schedule update, or use another run_name.");
    }
    return entry(
        Calls.createOnce(
            "create the schedule " + name,
            () -> client.createSchedule(place.parent(), schedule),
            () -> find(name)));
  }

  /** Gives the schedule today's config, and a new time if there is one. */
  public Entry update(Deployment deployment, @Nullable Cron cron) {
    Schedule.Builder schedule = of(deployment).setName(require(deployment.name()).getName());
    FieldMask.Builder changed = FieldMask.newBuilder().addPaths("create_pipeline_job_request");
    if (cron != null) {
      schedule.setCron(cron.expression());
      changed.addPaths("cron");
    }
    return entry(
        Calls.explained(
            "update the schedule " + deployment.name(),
            () -> client.updateSchedule(schedule.build(), changed.build())));
  }

  private Schedule.Builder of(Deployment deployment) {
    return Schedule.newBuilder()
        .setDisplayName(deployment.name())
        .setMaxConcurrentRunCount(1)
        // The limit above is on launches only. This one keeps runs from overlapping.
        .setMaxConcurrentActiveRunCount(1)
        .setCreatePipelineJobRequest(
            CreatePipelineJobRequest.newBuilder()
                .setParent(place.parent())
                .setPipelineJob(new Requests(deployment).scheduledPipeline()));
  }

  public List<Entry> list() {
    return all().stream()
        .filter(schedule -> schedule.getDisplayName().startsWith(Labels.OURS + "-"))
        .map(this::entry)
        .toList();
  }

  public Entry pause(String name) {
    return move(
        name,
        Schedule.State.PAUSED,
        resource ->
            client
                .pauseScheduleCallable()
                .call(PauseScheduleRequest.newBuilder().setName(resource).build()));
  }

  /** The firings that were missed are not made up. */
  public Entry resume(String name) {
    return move(
        name,
        Schedule.State.ACTIVE,
        resource ->
            client
                .resumeScheduleCallable()
                .call(ResumeScheduleRequest.newBuilder().setName(resource).build()));
  }

  private Entry move(String name, Schedule.State wanted, Function<String, Object> request) {
    String resource = require(name).getName();
    // The service refuses a schedule that is in that state already, as after a lost reply.
    Schedule now =
        Calls.explained(
            "change the schedule " + name,
            () -> {
              Calls.unless(Code.FAILED_PRECONDITION, () -> request.apply(resource));
              return client.getSchedule(resource);
            });
    if (now.getState() != wanted) {
      throw new InputException(
          Text.format(
              "The schedule %s is %s, and cannot become %s. Delete it, and create it again.",
              name, now.getState(), wanted));
    }
    return entry(now);
  }

  /** Its runs, and one that is under way, are left as they are. */
  public Entry delete(String name) {
    Schedule schedule = require(name);
    var request = DeleteScheduleRequest.newBuilder().setName(schedule.getName()).build();
    Optional<Operation> deletion =
        Calls.explained(
            "delete the schedule " + name,
            () ->
                Calls.unless(Code.NOT_FOUND, () -> client.deleteScheduleCallable().call(request)));
    if (deletion.filter(Operation::hasError).isPresent()) {
      throw new RunException(
          Text.format(
              "Cannot delete the schedule %s: %s. Pause it, and try again.",
              name, deletion.get().getError().getMessage()));
    }
    String state = deletion.map(Operation::getDone).orElse(true) ? "DELETED" : "DELETING";
    return new Entry(name, state, schedule.getCron(), null, "-");
  }

  private Schedule require(String name) {
    return find(name)
        .orElseThrow(
            () ->
                new InputException(
                    Text.format(
                        "There is no schedule %s in %s. See fleetcast schedule list, or create it.",
                        name, place.parent())));
  }

  private Optional<Schedule> find(String name) {
    return all().stream().filter(schedule -> schedule.getDisplayName().equals(name)).findFirst();
  }

  private List<Schedule> all() {
    return Calls.explained(
        "list schedules",
        () -> Streams.stream(client.listSchedules(place.parent()).iterateAll()).toList());
  }

  private Entry entry(Schedule schedule) {
    boolean due = schedule.getState() == Schedule.State.ACTIVE && schedule.hasNextRunTime();
    return new Entry(
        schedule.getDisplayName(),
        schedule.getState().name(),
        schedule.getCron(),
        due ? VertexRun.instant(schedule.getNextRunTime()) : null,
        place.console("pipelines/schedules/" + VertexRun.idOf(schedule.getName())));
  }
}
