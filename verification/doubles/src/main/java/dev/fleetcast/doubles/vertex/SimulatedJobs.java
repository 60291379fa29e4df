package dev.fleetcast.doubles.vertex;

import static dev.fleetcast.doubles.vertex.Refusal.requireState;

import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Message;
import com.google.rpc.Code;
import io.grpc.Status;
import java.time.Duration;
import java.util.function.BooleanSupplier;
import java.util.function.UnaryOperator;

/** The life of jobs that run no container, but whose work the double does itself. */
final class SimulatedJobs<T extends Message> {
  private static final Duration LONGEST_HOLD = Duration.ofHours(1);

  final Resources<T> stored;
  private final AutoMl service;

  SimulatedJobs(Resources<T> stored, AutoMl service) {
    this.stored = stored;
    this.service = service;
  }

  /**
   * Accepts a job, and does its work on another thread.
   *
   * @param work takes the job, may {@link #pauseWhile}, and returns it with its outputs
   */
  T start(String name, T given, UnaryOperator<T> work) {
    Message.Builder job = Protos.withoutOutputFields(given.toBuilder());
    set(job, "name", name);
    set(job, "create_time", service.now());
    T accepted = stored.add(in("RUNNING", job));
    service.threads.execute(() -> run(accepted, work));
    return accepted;
  }

  private void run(T job, UnaryOperator<T> work) {
    String name = Protos.text(job, "name");
    Message.Builder ended = job.toBuilder();
    String state = "SUCCEEDED";
    try {
      ended = work.apply(job).toBuilder();
    } catch (RuntimeException e) {
      com.google.rpc.Status error = Refusal.error(e);
      set(ended, "error", error);
      state = error.getCode() == Code.CANCELLED_VALUE ? "CANCELLED" : "FAILED";
    }
    set(ended, "end_time", service.now());
    T last = in(state, ended);
    stored.update(name, old -> last);
    service.changed();
  }

  /** Keeps a job's work waiting, and ends it if the job is cancelled. */
  void pauseWhile(T job, BooleanSupplier condition) {
    String name = Protos.text(job, "name");
    BooleanSupplier cancelled = () -> Protos.text(stored.get(name), "state").endsWith("CANCELLING");
    service.await(() -> cancelled.getAsBoolean() || !condition.getAsBoolean(), LONGEST_HOLD, name);
    if (cancelled.getAsBoolean()) {
      throw Refusal.of(Status.CANCELLED, "The job was cancelled.");
    }
  }

  void cancel(String name) {
    stored.update(
        name,
        job -> {
          requireState(isLive(job), name + " has ended, so it cannot be cancelled.");
          return in("CANCELLING", job.toBuilder());
        });
    service.changed();
  }

  static boolean isLive(Message job) {
    return !job.hasField(field(job, "end_time"));
  }

  @SuppressWarnings("unchecked")
  private T in(String state, Message.Builder job) {
    FieldDescriptor field = job.getDescriptorForType().findFieldByName("state");
    field.getEnumType().getValues().stream()
        .filter(value -> value.getName().endsWith("_STATE_" + state))
        .forEach(value -> job.setField(field, value));
    return (T) job.build();
  }

  private static void set(Message.Builder job, String name, Object value) {
    job.setField(job.getDescriptorForType().findFieldByName(name), value);
  }

  private static FieldDescriptor field(Message job, String name) {
    return job.getDescriptorForType().findFieldByName(name);
  }
}
